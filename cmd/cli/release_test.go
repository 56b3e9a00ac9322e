package cli

import (
	"testing"

	"hanoibot/internal/control/journal"
	"hanoibot/internal/rigtest"
)

func TestReleaseKnowsTheLastRunsBoard(t *testing.T) {
	const id = "usb:2341:0043:A1"
	rig, solution := rigtest.Preset("grbl"), rigtest.Towers(1)
	c := releaseCommand{machineFlags: machineFlags{State: t.TempDir()}}
	if got := c.lastBoard(rig); got != "" {
		t.Errorf("with no journal, the board is %q", got)
	}
	// The folder stays locked, as it is by a run that hangs.
	s := rigtest.Must(c.openStore(rig))
	defer s.close()
	if err := s.journal.Write(journal.State{Rig: s.rig, Position: solution.From(), Goal: solution.To(), Board: id}); err != nil {
		t.Fatal(err)
	}
	if got := c.lastBoard(rig); got != id {
		t.Errorf("the board is %q, want %q", got, id)
	}
	if got := c.lastBoard(rigtest.Preset("ender3")); got != "" {
		t.Errorf("another rig's board is %q", got)
	}
}
