//go:build unix

package cli

import (
	"bufio"
	"os/exec"
	"strings"
	"testing"
)

// The list has no end in sight, so the test finishes only if moves stops.
func TestMovesStopsQuietlyWhenItsPipeCloses(t *testing.T) {
	for _, format := range []string{"text", "csv", "json"} {
		var errs strings.Builder
		moves := exec.CommandContext(t.Context(), "hanoi", "moves", "-n", "64", "--format", format)
		moves.Stderr = &errs
		pipe, err := moves.StdoutPipe()
		if err != nil {
			t.Fatal(err)
		}
		if err := moves.Start(); err != nil {
			t.Fatal(err)
		}
		if _, err := bufio.NewReader(pipe).ReadString('\n'); err != nil {
			t.Fatal(err)
		}
		if err := pipe.Close(); err != nil {
			t.Fatal(err)
		}
		if err := moves.Wait(); err != nil || errs.Len() > 0 {
			t.Errorf("%s: ended with %v and %q, want a quiet exit", format, err, errs.String())
		}
	}
}
