package control

import (
	"hanoibot/driver"
	"hanoibot/internal/control/journal"
	"hanoibot/planner"
)

// Question is what a person has to answer before a run can go on.
type Question int

const (
	// NoQuestion says that the position is known, or that the machine can feel for the disc in doubt.
	NoQuestion Question = iota
	// WhichPeg asks which of its move's two pegs the disc in doubt is on.
	WhichPeg
	// WholeSet asks where every disc is.
	WholeSet
)

// Resume says what has to be asked before going on from a journal's last state,
// and returns the [Safety.State] to go on with. The plan is to start from the
// answer, if there is a question, and otherwise from the last position.
func Resume(last journal.State, plan *planner.Plan, caps driver.Capabilities) (start journal.State, ask Question) {
	start = journal.State{Rig: last.Rig, Stopped: last.Stopped, Parked: last.Parked, Board: last.Board}
	switch {
	case last.Suspect != "":
		return start, WholeSet
	case last.Carrying.Disc != 0 && !CanProbe(plan, caps):
		return start, WhichPeg
	}
	start.Carrying = last.Carrying
	return start, NoQuestion
}
