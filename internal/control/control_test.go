package control_test

import (
	"errors"
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"hanoibot/internal/control"
	"hanoibot/internal/control/journal"
	"hanoibot/internal/control/memdisk"
	"hanoibot/internal/rigtest"
	"hanoibot/planner"
	"hanoibot/sim"
)

// deskRun prepares three discs. The second move carries its disc from 3.1 to 4.6 s.
func deskRun(stacks [3][]int) (*control.Loop, *sim.Machine, *sim.Clock) {
	rig := rigtest.Preset("desk")
	machine := rigtest.Must(sim.New(rig, stacks))
	clock := machine.Clock()
	plan := rigtest.Must(planner.New(rig, sim.Capabilities(rig), rigtest.Towers(3), planner.Options{}))
	return control.New(machine.Driver(), clock, plan, control.Safety{}), machine, clock
}

var tower = [3][]int{{3, 2, 1}}

func TestProgressAgreesWithTheSimulator(t *testing.T) {
	loop, machine, _ := deskRun(tower)
	totalS, calls := loop.Progress().LeftS, 0
	err := loop.Run(t.Context(), func(p control.Progress) {
		calls++
		seen := machine.Report()
		if p.Moves != seen.Moves || p.Solve.Seconds() != seen.SolveS || p.Held != 0 || math.Abs(p.Solve.Seconds()+p.LeftS-totalS) > 1e-6 {
			t.Errorf("progress %+v, and the simulator saw %+v", p, seen)
		}
	})
	if err != nil || calls != 7 || loop.Progress().Position.String() != "A: B: C:3,2,1" {
		t.Errorf("err %v after %d moves, at %v", err, calls, loop.Progress().Position)
	}
}

func TestOneInterruptFinishesTheMoveAndParks(t *testing.T) {
	loop, machine, clock := deskRun(tower)
	clock.At(4*time.Second, loop.Interrupt)
	err := loop.Run(t.Context(), func(control.Progress) {})
	if seen := machine.Report(); !errors.Is(err, control.ErrInterrupted) || seen.Moves != 2 || seen.Held != 0 || seen.Pose.Z != 100 {
		t.Errorf("err %v, and the simulator saw %+v", err, seen)
	}
}

func TestTwoInterruptsStopWithTheDiscHeld(t *testing.T) {
	loop, machine, clock := deskRun(tower)
	clock.At(3900*time.Millisecond, loop.Interrupt)
	clock.At(4*time.Second, loop.Interrupt)
	err := loop.Run(t.Context(), func(control.Progress) {})
	if err == nil || err.Error() != "move 2, disc 2 from A to B: the machine was stopped" {
		t.Errorf("err = %v", err)
	}
	if seen := machine.Report(); seen.Held != 2 || loop.Progress().Held != 2 || seen.Crash != nil {
		t.Errorf("control holds %d, and the simulator saw %+v", loop.Progress().Held, seen)
	}
}

func TestACrashEndsTheRun(t *testing.T) {
	loop, _, _ := deskRun([3][]int{{3, 2}, {1}})
	err := loop.Run(t.Context(), func(control.Progress) { t.Error("a move was reported") })
	if _, crashed := errors.AsType[*sim.Crash](err); !crashed || !strings.HasPrefix(err.Error(), "move 1, disc 1 from A to C: ") {
		t.Errorf("err = %v, want a crash in move 1", err)
	}
}

func TestAPauseFinishesTheMoveAndWaits(t *testing.T) {
	loop, machine, clock := deskRun(tower)
	totalS := loop.Progress().LeftS
	clock.At(4*time.Second, func() { loop.SetPaused(true) })
	clock.At(time.Minute, func() {
		if seen := machine.Report(); seen.Moves != 2 || seen.Held != 0 {
			t.Errorf("while paused the simulator saw %+v", seen)
		}
		loop.SetPaused(false)
	})
	err := loop.Run(t.Context(), func(p control.Progress) {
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
		rig, disk := rigtest.Preset("desk"), new(memdisk.Disk)
		machine := rigtest.Must(sim.New(rig, tower))
		clock := machine.Clock()
		plan := rigtest.Must(planner.New(rig, sim.Capabilities(rig), rigtest.Towers(3), planner.Options{}))
		records := journal.New(disk)
		records.Background = true
		loop := control.New(machine.Driver(), clock, plan, control.Safety{Journal: records})
		clock.At(4*time.Second, func() {
			// The run's own goroutine is in here, in mid-stroke, and so records nothing.
			loop.Stop()
			synctest.Wait()
			if last, err := journal.New(disk.Synced()).Read(); !last.Stopped || last.Carrying.Disc != 2 {
				t.Errorf("a kill now would leave %+v, %v", last, err)
			}
		})
		if err := loop.Run(t.Context(), func(control.Progress) {}); !errors.Is(err, control.ErrLatched) {
			t.Errorf("err = %v", err)
		}
	})
}
