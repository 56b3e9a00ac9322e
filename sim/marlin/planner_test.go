package marlin

import (
	"fmt"
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// Speeds at a corner, worked out on paper for 500 mm/s² and a deviation of 0.08 mm.
func TestCornerSpeed(t *testing.T) {
	for _, tc := range []struct {
		name       string
		lines      []string
		wantMMPerS float64
	}{
		{"straight on", []string{"G1 X50 F6000", "G1 X100"}, 100},
		{"the slower of two", []string{"G1 X50 F6000", "G1 X100 F1200"}, 20},
		{"turning back", []string{"G1 X50 F6000", "G1 X0"}, 0.05},
		// The circle's radius is 0.08 × 0.7071 / (1 − 0.7071) = 0.1931.
		{"right angle", []string{"G1 X50 F6000", "G1 Y50"}, 9.827},
		{"smaller deviation", []string{"M205 J0.02", "G1 X50 F6000", "G1 Y50"}, 4.914},
		{"into z, at its 100 mm/s²", []string{"G1 X50 F6000", "G1 Z5"}, 4.395},
		{"out of z, which takes 0.7071 of the change", []string{"M203 Z50", "G1 Z50 F6000", "G1 X50"}, 5.226},
		{"room to stop", []string{"G1 X50 F6000", "G1 X52.5"}, 50},
		// A chord of 0.5 mm that turns by atan(3/4) = 0.6435 lies on a radius of 0.777.
		{"short move", []string{"G1 X50 F6000", "G1 X50.4 Y0.3", "G1 X90.4 Y30.3"}, 19.710},
		{"short move straight on", []string{"G1 X50 F6000", "G1 X50.1", "G1 X100"}, 38.925},
		{"after a move that has begun", []string{"G1 X50 F6000", "M280 P0 S0", "G1 X100"}, 0.05},
	} {
		t.Run(tc.name, func(t *testing.T) {
			b := newBench([3]float64{}, nil)
			b.run(t, tc.lines...)
			b.until(func() bool { return b.stepping })
			if got := math.Sqrt(b.speed2); math.Abs(got-tc.wantMMPerS) > 0.002 {
				t.Errorf("the first move ends at %.3f mm/s, want %.3f", got, tc.wantMMPerS)
			}
		})
	}
}

func TestBriefMovesSlowDownWhileThePlannerIsLow(t *testing.T) {
	b := newBench([3]float64{}, nil)
	b.run(t, "G1 X100 F6000")
	b.sleep(200 * ms)
	for i := range 9 {
		b.run(t, fmt.Sprintf("G1 X%d", 101+i))
	}
	// Each is 10 ms long, and so 10 short of 20. With n ahead of it, it gains 20/n.
	for i, want := range []float64{100, 100, 50, 60, 66.667, 71.429, 75, 77.778, 100} {
		if got := b.blocks[1+i].mmPerS; math.Abs(got-want) > 0.001 {
			t.Errorf("with %d moves waiting: %.3f mm/s, want %g", i, got, want)
		}
	}
}

func TestFeedPercent(t *testing.T) {
	b := newBench([3]float64{}, nil)
	b.run(t, "M220 S50", "G1 X20 F1200", "M400")
	if got, want := b.clock.Now(), 2110*ms; (got - want).Abs() > 10*ms {
		t.Errorf("20 mm at half of 20 mm/s ended at %v, want about %v", got, want)
	}
}

func TestAnyPathEndsOnItsLastStep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := newBench([3]float64{}, nil)
		for range rapid.IntRange(0, 20).Draw(t, "moves") {
			mm := rapid.SliceOfN(rapid.Float64Range(0, 3), 3, 3).Draw(t, "mm")
			b.write(fmt.Sprintf("G1 X%.3f Y%.3f Z%.3f F%d", mm[X], mm[Y], mm[Z]/10, rapid.IntRange(600, 30000).Draw(t, "feed")))
			b.until(func() bool { return b.clock.Now() >= b.wireFree && len(b.queue) == 0 })
		}
		b.write("G1 X5 Y-1 Z1")
		b.sleep(time.Minute)
		if want := [3]int{400, -80, 400}; b.steps != want {
			t.Fatalf("at %v steps, want %v", b.steps, want)
		}
	})
}

func BenchmarkMinuteOfTravel(bm *testing.B) {
	for bm.Loop() {
		b := newBench([3]float64{}, nil)
		b.run(bm, "G1 X6000 Y3000 F6708", "M400")
	}
}
