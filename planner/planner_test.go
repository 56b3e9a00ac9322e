package planner_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/internal/rigtest"
	"hanoibot/planner"
	"hanoibot/planner/puzzle"
	"hanoibot/sim"
)

func plan(rig *configs.Rig, solution *puzzle.Solution, options planner.Options) *planner.Plan {
	return rigtest.Must(planner.New(rig, sim.Capabilities(rig), solution, options))
}

// tallRig is the desk gantry, grown to hold so many discs.
func tallRig(discs int) *configs.Rig {
	rig := rigtest.Preset("desk")
	rig.Set.DiscDiametersMM = nil
	for i := range discs {
		rig.Set.DiscDiametersMM = append(rig.Set.DiscDiametersMM, 26+float64(i)*0.8)
	}
	rig.Set.PegHeightMM = float64(discs+1) * rig.Set.DiscThicknessMM
	rig.Machine.Z.MaxMM = rig.Set.PegHeightMM + 34
	return rig
}

// The limits were worked out apart from this planner, and the times with stops
// are those of Ruckig 0.17 driving the same rigs from point to point.
func TestReferenceRigsReachTheirLimits(t *testing.T) {
	for _, tc := range []struct {
		rig              string
		limitS, cornersS float64
	}{
		{"desk", 2422.08, 2694.63},
		{"pocket", 70.07, 79.07},
		{"triangle", 1803.27, 1924.51},
	} {
		t.Run(tc.rig, func(t *testing.T) {
			rig := rigtest.Preset(tc.rig)
			solution := puzzle.Classic(len(rig.Set.DiscDiametersMM))
			// The figures have two decimals, and each phase is rounded up to a microsecond.
			near := func(gotS, wantS float64) bool { return gotS >= wantS-0.005 && gotS <= wantS+0.015 }
			if got := plan(rig, solution, planner.Options{}).SolveS(); !near(got, tc.limitS) {
				t.Errorf("fastest run takes %.4f s, want %.2f", got, tc.limitS)
			}
			if got := plan(rig, solution, planner.Options{StopAtCorners: true}).SolveS(); !near(got, tc.cornersS) {
				t.Errorf("run with stops takes %.4f s, want %.2f", got, tc.cornersS)
			}
		})
	}
}

func TestAMoveIsFourCommands(t *testing.T) {
	rig := rigtest.Preset("desk")
	p := plan(rig, puzzle.Classic(1), planner.Options{})
	commands := slices.Collect(p.Commands())
	var kinds []planner.CommandKind
	for _, c := range commands {
		kinds = append(kinds, c.Kind)
	}
	if want := []planner.CommandKind{planner.Reach, planner.Grip, planner.Carry, planner.Release, planner.Park}; !slices.Equal(kinds, want) {
		t.Fatalf("commands = %v, want %v", kinds, want)
	}
	if got := commands[1].DiscDiameterMM; got != 26 {
		t.Errorf("the grip is told %g mm, want 26", got)
	}
	// 69 mm up to the clear height: a ramp of 2/15 s over 13⅓ mm and the rest at
	// 200 mm/s. The same down, and 170 mm across at 300 mm/s with ramps of 0.1 s.
	wantS := 2*(69.0/200+1.0/15) + 170.0/300 + 0.1
	if got := commands[2].Duration.Seconds(); got < wantS || got > wantS+1e-5 {
		t.Errorf("the carry takes %.6f s, want %.6f", got, wantS)
	}
}

func TestNoMovesNeedNoCommands(t *testing.T) {
	p := plan(rigtest.Preset("desk"), rigtest.Between("B:3,2,1", "B:3,2,1"), planner.Options{})
	if commands := slices.Collect(p.Commands()); len(commands) != 0 || p.SolveS() != 0 {
		t.Errorf("got %d commands and %g s, want none", len(commands), p.SolveS())
	}
}

func TestDiscsAreLetGoOnlyOnThePeg(t *testing.T) {
	for _, tc := range []struct{ maxDropMM, wantZ float64 }{{0, 6}, {10, 16}, {60, 66}, {500, 66}} {
		rig := rigtest.Preset("desk")
		rig.Motion.MaxDropMM = tc.maxDropMM
		p := plan(rig, puzzle.Classic(1), planner.Options{})
		if got := p.Pose(slices.Collect(p.Commands())[2].Stroke.End()).Z; got != tc.wantZ {
			t.Errorf("with max_drop_mm %g the disc is let go at %g, want %g", tc.maxDropMM, got, tc.wantZ)
		}
	}
}

func TestOnPadsOnlyStacksInTheWayAreCleared(t *testing.T) {
	rig := rigtest.Pads()
	for _, tc := range []struct {
		name, from, to string
		wantZ          float64
	}{
		{"past a stack of four", "A:1 B:5,4,3,2", "B:5,4,3,2 C:1", 4*6 + 3 + 6},
		{"with that stack aside", "A:1 C:5,4,3,2", "B:1 C:5,4,3,2", 3 + 6},
	} {
		solution := rigtest.Between(tc.from, tc.to)
		p := plan(rig, solution, planner.Options{StopAtCorners: true})
		peakZ := 0.0
		for _, knot := range slices.Collect(p.Commands())[2].Stroke {
			peakZ = max(peakZ, p.Pose(knot.Joints).Z)
		}
		if peakZ != tc.wantZ {
			t.Errorf("%s: the disc is carried at %g, want %g", tc.name, peakZ, tc.wantZ)
		}
	}
}

// The tool first goes down to the bottom of A at move 2⁶³.
func TestEveryStrokeIsCheckedBeforeTheFirst(t *testing.T) {
	rig := tallRig(64)
	solution := puzzle.Classic(64)
	caps := sim.Capabilities(rig)
	p := rigtest.Must(planner.New(rig, caps, solution, planner.Options{}))
	if perMoveS := p.SolveS() / math.Pow(2, 64); perMoveS < 2 || perMoveS > 10 {
		t.Errorf("a move takes %g s on average", perMoveS)
	}

	// This forbids low poses, the more so the nearer they are to A.
	caps.Couplings = []driver.Coupling{{Name: "the corner", Weights: driver.Joints{0.1, 1}, Min: 11, Max: 1000}}
	_, err := planner.New(rig, caps, solution, planner.Options{})
	if !errors.Is(err, driver.ErrRefused) || !strings.Contains(err.Error(), "the corner") {
		t.Errorf("err = %v, want a refusal that names the corner", err)
	}
}

func TestRefusals(t *testing.T) {
	desk, triangle := rigtest.Preset("desk"), rigtest.Preset("triangle")
	low := *desk
	low.Machine.Z.MaxMM = 74
	for _, tc := range []struct {
		rig   *configs.Rig
		caps  driver.Capabilities
		discs int
		want  string
	}{
		{desk, sim.Capabilities(desk), 11, "the set has 10 discs"},
		{desk, sim.Capabilities(triangle), 3, "the driver has 3"},
		{&low, sim.Capabilities(&low), 3, "machine.z.max_mm"},
	} {
		if _, err := planner.New(tc.rig, tc.caps, puzzle.Classic(tc.discs), planner.Options{}); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("err = %v, want %q in it", err, tc.want)
		}
	}
}

func BenchmarkCommands(b *testing.B) {
	rig, solution := rigtest.Preset("desk"), puzzle.Classic(10)
	for b.Loop() {
		for range plan(rig, solution, planner.Options{}).Commands() {
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/(2*1023), "ns/stroke")
}

func BenchmarkPlan64Discs(b *testing.B) {
	rig, solution := tallRig(64), puzzle.Classic(64)
	b.ReportAllocs()
	for b.Loop() {
		plan(rig, solution, planner.Options{})
	}
}
