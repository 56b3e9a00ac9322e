package planner

import (
	"iter"
	"math"
	"time"

	"hanoibot/driver"
	"hanoibot/planner/puzzle"
)

// CommandKind says what a command does.
type CommandKind string

// A move is a Reach, a Grip, a Carry and a Release. A run ends with a Park.
// Where the tool has a sensor, TestGrip follows the grip and TestRelease the
// release: short rises, after which it can tell whether the disc came along.
// Where the rig has a camera, a Withdraw ends each move. It is safe whatever became of
// the disc, and stops just short of the next grip, so that only a descent is left to the Reach.
// All but Grip and Release are strokes, and so is any kind that is added later.
const (
	Reach   CommandKind = "reach"
	Grip    CommandKind = "grip"
	Carry   CommandKind = "carry"
	Release CommandKind = "release"
	Park    CommandKind = "park"

	TestGrip    CommandKind = "test-grip"
	TestRelease CommandKind = "test-release"
	Withdraw    CommandKind = "withdraw"
)

// Command is one call of a driver.
type Command struct {
	Kind CommandKind
	// Number counts the moves from 1. It and Move are zero for Park.
	Number uint64
	Move   puzzle.Move
	// Stroke is nil for Grip and Release.
	Stroke driver.Stroke
	// Back is nil but for TestGrip and TestRelease. It leads down again, for another try.
	Back driver.Stroke
	// DiscDiameterMM is the diameter of the move's disc.
	DiscDiameterMM float64
	// Duration is the planned time of the stroke, or of the tool's rest.
	Duration time.Duration
}

// Commands yields the run's commands in constant memory. They start where
// homing leaves the machine. A solution of no moves has none.
func (p *Plan) Commands() iter.Seq[Command] {
	return func(yield func(Command) bool) {
		gripRest, releaseRest := seconds(p.rig.Tool.GripS), seconds(p.rig.Tool.ReleaseS)
		jawTimes := make([]time.Duration, p.solution.From().Discs())
		for i := range jawTimes {
			jawTimes[i] = seconds(p.jawsS(i + 1))
		}
		stacks := heightsOf(p.solution.From())
		var c Command
		send := func(kind CommandKind, stroke driver.Stroke, duration time.Duration) bool {
			c.Kind, c.Stroke, c.Back, c.Duration = kind, stroke, nil, duration
			return yield(c)
		}
		test := func(kind CommandKind, s stackTop) bool {
			if !p.caps.SensesGrip {
				return true
			}
			lift := p.testLifts[s]
			c.Kind, c.Stroke, c.Back, c.Duration = kind, lift.up, lift.down, lift.up.Duration()
			return yield(c)
		}
		for move := range p.solution.Moves() {
			reach := p.approach
			if c.Number > 0 {
				reach = p.strokes[p.route(0, c.Move.To, move.From, stacks)]
			}
			if c.Number > 0 && p.looks() {
				if !send(Withdraw, reach, reach.Duration()) {
					return
				}
				reach = p.descents[stackTop{move.From, stacks.on(move.From), false}]
			}
			carry := p.strokes[p.route(move.Disc, move.From, move.To, stacks)]
			c.Number, c.Move, c.DiscDiameterMM = c.Number+1, move, p.rig.Set.DiscDiametersMM[move.Disc-1]
			jaws := jawTimes[move.Disc-1]
			if !send(Reach, reach, reach.Duration()) || !send(Grip, nil, jaws+gripRest) ||
				!test(TestGrip, stackTop{move.From, stacks.on(move.From), false}) ||
				!send(Carry, carry, carry.Duration()) || !send(Release, nil, jaws+releaseRest) ||
				!test(TestRelease, stackTop{move.To, stacks.on(move.To) + 1, true}) {
				return
			}
			stacks = stacks.after(1, move.From, move.To)
		}
		if c.Number > 0 && (!p.looks() || send(Withdraw, p.lastWithdraw, p.lastWithdraw.Duration())) {
			yield(Command{Kind: Park, Stroke: p.retreat, Duration: p.retreat.Duration()})
		}
	}
}

func seconds(s float64) time.Duration { return time.Duration(math.Round(s * float64(time.Second))) }
