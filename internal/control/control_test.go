package control_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"hanoibot/driver"
	"hanoibot/internal/control"
	"hanoibot/internal/control/assemble"
	"hanoibot/internal/control/journal"
	"hanoibot/internal/rigtest"
	"hanoibot/planner"
	"hanoibot/planner/puzzle"
	"hanoibot/sim"
)

// deskRun prepares three discs. The second move carries its disc from 3.1 to 4.6 s.
func deskRun(stacks [3][]int, changes ...func(*control.Config)) (*control.Controller, *sim.Machine, *sim.Clock) {
	rig := rigtest.Preset("desk")
	s := rigtest.Must(assemble.Simulate(rig, stacks))
	config := control.Simulated(rig, s)
	for _, change := range changes {
		change(&config)
	}
	c := control.New(config)
	plan := rigtest.Must(planner.New(rig, sim.Capabilities(rig), puzzle.Classic(3), planner.Options{}))
	if err := c.Start(context.Background(), plan); err != nil {
		panic(err)
	}
	return c, s.Machine, s.Clock
}

var tower = [3][]int{{3, 2, 1}}

func TestProgressAgreesWithTheSimulator(t *testing.T) {
	c, machine, _ := deskRun(tower)
	totalS, calls := c.Progress().LeftS, 0
	err := c.Play(t.Context(), func(p control.Progress) {
		calls++
		seen := machine.Report()
		if p.Moves != seen.Moves || p.Solve.Seconds() != seen.SolveS || p.Held != 0 || math.Abs(p.Solve.Seconds()+p.LeftS-totalS) > 1e-6 {
			t.Errorf("progress %+v, and the simulator saw %+v", p, seen)
		}
	})
	if err != nil || calls != 7 || c.Progress().Position.String() != "A: B: C:3,2,1" {
		t.Errorf("err %v after %d moves, at %v", err, calls, c.Progress().Position)
	}
}

func TestOneInterruptFinishesTheMoveAndParks(t *testing.T) {
	c, machine, clock := deskRun(tower)
	clock.At(4*time.Second, c.Interrupt)
	err := c.Play(t.Context(), func(control.Progress) {})
	if seen := machine.Report(); !errors.Is(err, control.ErrInterrupted) || seen.Moves != 2 || seen.Held != 0 || seen.Pose.Z != 100 {
		t.Errorf("err %v, and the simulator saw %+v", err, seen)
	}
}

func TestTwoInterruptsStopWithTheDiscHeld(t *testing.T) {
	c, machine, clock := deskRun(tower)
	clock.At(3900*time.Millisecond, c.Interrupt)
	clock.At(4*time.Second, c.Interrupt)
	err := c.Play(t.Context(), func(control.Progress) {})
	if err == nil || err.Error() != "move 2, disc 2 from A to B: the machine was stopped" {
		t.Errorf("err = %v", err)
	}
	if seen := machine.Report(); seen.Held != 2 || c.Progress().Held != 2 || seen.Crash != nil {
		t.Errorf("control holds %d, and the simulator saw %+v", c.Progress().Held, seen)
	}
}

func TestACrashEndsTheRun(t *testing.T) {
	c, _, _ := deskRun([3][]int{{3, 2}, {1}})
	err := c.Play(t.Context(), func(control.Progress) { t.Error("a move was reported") })
	if _, crashed := errors.AsType[*sim.Crash](err); !crashed || !strings.HasPrefix(err.Error(), "move 1, disc 1 from A to C: ") {
		t.Errorf("err = %v, want a crash in move 1", err)
	}
}

func TestAPauseFinishesTheMoveAndWaits(t *testing.T) {
	c, machine, clock := deskRun(tower)
	totalS := c.Progress().LeftS
	clock.At(4*time.Second, func() { c.SetPaused(true) })
	clock.At(time.Minute, func() {
		if seen := machine.Report(); seen.Moves != 2 || seen.Held != 0 {
			t.Errorf("while paused the simulator saw %+v", seen)
		}
		c.SetPaused(false)
	})
	err := c.Play(t.Context(), func(p control.Progress) {
		if p.LeftS > totalS {
			t.Errorf("%g s left after move %d; the pause is no guide to the pace", p.LeftS, p.Moves)
		}
	})
	if err != nil || machine.Report().Moves != 7 || clock.Now() < time.Minute {
		t.Errorf("err %v after %d moves and %v", err, machine.Report().Moves, clock.Now())
	}
}

func TestAStopIsOnTheDiskBeforeTheMachineHasBraked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder := rigtest.Must(journal.Lock(t.TempDir()))
		defer folder.Unlock()
		c, _, clock := deskRun(tower, func(config *control.Config) { config.Folder = folder })
		clock.At(4*time.Second, func() {
			// The controller's own goroutine is in here, in mid-stroke, and so records nothing.
			c.PressStop()
			synctest.Wait()
			if last, err := journal.Peek(folder.Path); !last.Stopped || !last.ByButton || last.Carrying.Disc != 2 {
				t.Errorf("a kill now would leave %+v, %v", last, err)
			}
		})
		if err := errors.Join(c.Play(t.Context(), nil), c.Close()); !errors.Is(err, control.ErrLatched) {
			t.Errorf("err = %v", err)
		}
	})
}

// dithering never arrives, and looks at its clock all the while.
type dithering struct {
	driver.Driver
	wait func()
}

func (d dithering) Move(context.Context, driver.Stroke) error {
	d.wait()
	return errors.New("given up")
}

func TestALoopThatOnlyReadsTheClockMakesNoProgress(t *testing.T) {
	var c *control.Controller
	var fedS []int
	c, _, _ = deskRun(tower, func(config *control.Config) {
		config.Watchdog = true
		config.Wrap = func(d driver.Driver) driver.Driver {
			return dithering{d, func() {
				for second := range 120 {
					if c.Clock().SleepUntil(c.Clock().Now() + time.Second); c.Progressed() {
						fedS = append(fedS, second)
					}
				}
			}}
		}
	})
	if _ = c.Play(t.Context(), nil); len(fedS) < 2 || slices.Max(fedS) > 20 {
		t.Errorf("in a stroke of about one second, the watchdog was fed in the seconds %v", fedS)
	}
}

func TestObserversAreAskedInTurnUntilOneCanTell(t *testing.T) {
	c, _, clock := deskRun(tower)
	clock.At(4*time.Second, c.PressStop)
	_ = c.Play(t.Context(), nil)
	asked, seen := "", rigtest.Must(puzzle.ParsePosition("A:3 B:2 C:1"))
	observer := func(name string, err error) control.Observer {
		return func(context.Context, journal.State) (puzzle.Position, error) { asked += name; return seen, err }
	}
	blind := observer("blind ", control.ErrCannotTell)
	if err := c.Observe(t.Context(), blind); !errors.Is(err, control.ErrCannotTell) || !c.NeedsALook() {
		t.Errorf("err = %v, and the state is %+v", err, c.State())
	}
	err := c.Observe(t.Context(), blind, observer("first", nil), observer("second", nil))
	if err != nil || asked != "blind blind first" || c.State().Position != seen || c.NeedsALook() {
		t.Errorf("err = %v after asking %q, and the state is %+v", err, asked, c.State())
	}
}
