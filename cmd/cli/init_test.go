package cli

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"hanoibot/internal/rigtest"
)

// The hints of teach, which needs a terminal, are in its own tests.
func TestEachStepNamesTheGuidesNext(t *testing.T) {
	t.Parallel()
	steps := regexp.MustCompile(`(?m)^hanoi .*`).FindAllString(string(rigtest.Must(os.ReadFile("../../docs/first-solve.md"))), -1)
	folder := t.TempDir()
	for i, name := range []string{"init", "model", "doctor"} {
		args, want := strings.Fields(steps[i])[1:], "Next: "+steps[i+1]
		if args[0] != name {
			t.Fatalf("step %d of the guide is %q, want %s", i+1, steps[i], name)
		}
		if name == "doctor" {
			args, want = append(args, "--sim"), want+" --sim"
		}
		command := exec.CommandContext(t.Context(), "hanoi", args...)
		command.Dir = folder
		if out, err := command.Output(); err != nil || !strings.HasSuffix(string(out), want+"\n") {
			t.Errorf("%s: %v\n%s\nwant it to end with %q", steps[i], err, out, want)
		}
	}
}
