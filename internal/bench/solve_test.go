package bench

import (
	"math"
	"reflect"
	"testing"
	"time"

	"hanoibot/configs"
	"hanoibot/internal/rigtest"
	"hanoibot/planner"
	"hanoibot/planner/puzzle"
	"hanoibot/sim"
)

// These times are the machine's, on the virtual clock, and so the same everywhere.
func TestEveryPresetMeetsItsTarget(t *testing.T) {
	var rigs []*configs.Rig
	for _, name := range configs.Presets() {
		rig := rigtest.Preset(name)
		rig.Set.DiscDiametersMM = rig.Set.DiscDiametersMM[:min(len(rig.Set.DiscDiametersMM), 4)]
		rigs = append(rigs, rig)
	}
	solves, err := Solves(t.Context(), rigs)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range solves {
		if !s.Met || s.Ratio < 1 || s.Moves != 15 || s.Source == "grbl" && s.PeakAccel < 0.9 {
			t.Errorf("%+v", s)
		}
	}
}

func TestASlowedRigMissesItsTarget(t *testing.T) {
	rig := rigtest.Preset("motorhat")
	rig.Set.DiscDiametersMM, rig.Driver.I2CHz = rig.Set.DiscDiametersMM[:2], 100000
	if solves, err := Solves(t.Context(), []*configs.Rig{rig}); err != nil || solves[0].Met {
		t.Errorf("%+v, %v", solves, err)
	}
}

func TestOnlyASoundRunIsTimed(t *testing.T) {
	for _, seen := range []sim.Report{
		{Stacks: [3][]int{nil, {1}}, Moves: 1},
		{Stacks: [3][]int{2: {1}}, Moves: 2},
		{Stacks: [3][]int{2: {1}}, Moves: 1, Slips: []sim.Slip{{Motor: "x"}}},
	} {
		if _, err := judge(seen, puzzle.Classic(1)); err == nil {
			t.Errorf("%+v was given a time", seen)
		}
	}
}

func TestCostliestLimit(t *testing.T) {
	costliest := func(rig *configs.Rig) Limit {
		return CostliestLimit(rigtest.Must(planner.New(rig, sim.Capabilities(rig), puzzle.Classic(1), planner.Options{})), 4)
	}
	// At 100 mm/s, x takes 1.7 s and a ramp of 1/30 s. At 125 it takes 1.36 s and 1/24.
	rig := rigtest.Preset("desk")
	rig.Machine.X.SpeedMMPerS = 100
	if got, wantS := costliest(rig), 1.7+1.0/30-1.36-1.0/24; got.Key != "machine.x.speed_mm_s" || got.Value != 100 || math.Abs(got.SavedS-wantS) > 1e-4 {
		t.Errorf("%+v, want x's speed and %g s", got, wantS)
	}
	rig = rigtest.Preset("triangle")
	if got := costliest(rig); got.Key != "machine.z.speed_mm_s" || !reflect.DeepEqual(rig, rigtest.Preset("triangle")) {
		t.Errorf("%+v, want z's speed and the rig unchanged", got)
	}
}

// stalling is a clock that oversleeps once.
type stalling struct{ sim.Clock }

func (c *stalling) SleepUntil(t time.Duration) {
	if t == 5*time.Millisecond {
		t += 3 * time.Millisecond
	}
	c.Clock.SleepUntil(t)
}

func TestAStallIsOneLateStep(t *testing.T) {
	if late := lateness(t.Context(), new(stalling), 10, time.Millisecond); late[8] != 0 || late[9] != 3*time.Millisecond {
		t.Errorf("lateness = %v", late)
	}
}
