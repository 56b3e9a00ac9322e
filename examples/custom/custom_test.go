package main

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"

	"hanoibot/cmd/hanoi/builtin"
	"hanoibot/configs"
	"hanoibot/internal/rigtest"
)

// TestMain lets the test's own program stand in for the command.
func TestMain(m *testing.M) {
	if os.Getenv("CUSTOM_AS_COMMAND") != "" {
		main()
	}
	os.Exit(m.Run())
}

func TestCommands(t *testing.T) {
	for _, tc := range []struct {
		args string
		exit int
		want string
	}{
		{"run --sim -n 3 --json", 0, `"solved":true`},
		{"check", 0, "Closed-loop gantry"},
		{"doctor --sim --yes", 0, "it moved the lift the right way"},
		{"home --sim", 0, "Closed-loop gantry"},
		{"plan -n 2", 0, "3 moves"},
		{"plan --format gcode", 2, "runs no G-code"},
		{"run --sim -n 3 --fault board-reset@2", 1, "the board does not answer"},
		{"run --sim -n 3 --fault brown-out@2", 1, "the board does not answer"},
		{"run --sim -n 3 --fault garbled-byte@2", 1, "the board does not answer"},
		{"run --sim -n 3 --fault lost-steps@2", 2, "cannot happen"},
	} {
		cmd := exec.CommandContext(t.Context(), os.Args[0], append(strings.Fields(tc.args), "-c", "rig.toml")...)
		cmd.Env = append(os.Environ(), "CUSTOM_AS_COMMAND=1", "HOME="+t.TempDir(), "XDG_STATE_HOME="+t.TempDir())
		out, err := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != tc.exit || !strings.Contains(string(out), tc.want) {
			t.Errorf("%s: %v, want status %d and %q:\n%s", tc.args, err, tc.exit, tc.want, out)
		}
	}
}

func TestConforms(t *testing.T) {
	if err := rigtest.Conform(t.Context(), rigtest.Must(configs.Load("rig.toml", backends()...))); err != nil {
		t.Error(err)
	}
}

func TestOwnKeys(t *testing.T) {
	text := rigtest.Must(os.ReadFile("rig.toml"))
	_, err := configs.Parse("r", text, builtin.Backends()...)
	rigtest.WantError(t, err, `"closed-loop" is not known`, `"stepdir"`, `"sts3215"`)
	if strings.Contains(err.Error(), "counts") {
		t.Errorf("a key of the unknown kind is blamed too: %v", err)
	}
	for line, want := range map[string]string{
		"counts_per_mm = 300": "overflows the board's counter on x; set the board to 252 or less",
		"count_per_mm = 200":  "did you mean counts_per_mm?",
		"marked = true":       "this key is for the kind grbl, and not for closed-loop",
	} {
		_, err := configs.Parse("r", bytes.Replace(text, []byte("counts_per_mm = 200"), []byte(line), 1), backends()...)
		rigtest.WantError(t, err, want)
	}
	rig := rigtest.Must(configs.Parse("r", bytes.Replace(text, []byte("counts_per_mm = 200"), nil, 1), backends()...))
	if got := configs.Own[keys](rig.Driver).CountsPerMM; got != 100 {
		t.Errorf("the default is %g, want 100", got)
	}
	configs.Own[keys](rig.Driver).CountsPerMM = 300
	rigtest.WantError(t, rig.Validate(), "overflows")
}
