package grbl_test

import (
	"cmp"
	"fmt"
	"math"
	"testing"
	"time"

	"hanoibot/sim/grbl"
)

// The leg that was timed on the real firmware: from X45 Z30 up to Z75, across,
// and down to Z24. Lengths are in mm and times in seconds.
const (
	legFromX, clearZ = 45.0, 75.0
	xSpeed, xAccel   = 300.0, 3000.0
	zSpeed, zAccel   = 200.0, 1500.0
)

// archChords cuts each corner of the fastest arch into chords of equal duration.
func archChords(toX float64, chords int, ownFeeds bool) []string {
	onStep := func(mm float64) float64 { return math.Round(mm*stepsPerMM) / stepsPerMM }
	each := zSpeed / zAccel / float64(chords)
	corner := make([][2]float64, chords+1)
	for i := range corner {
		s := float64(i) * each
		rising := min(s, xSpeed/xAccel)
		corner[i] = [2]float64{onStep(xAccel*rising*rising/2 + xSpeed*(s-rising)), onStep(zSpeed*s - zAccel*s*s/2)}
	}
	chord := func(x float64, from, to [2]float64) string {
		feed := 30000.0 // past both axes' rates
		if ownFeeds {
			feed = 60 * math.Hypot(to[0]-from[0], to[1]-from[1]) / each
		}
		return fmt.Sprintf("X%.3fZ%.3fF%.0f", x, clearZ+to[1], feed)
	}
	lines := []string{"G1Z75F12000"}
	for i := 1; i <= chords; i++ {
		lines = append(lines, chord(legFromX+corner[i][0], corner[i-1], corner[i]))
	}
	lines = append(lines, fmt.Sprintf("X%.3fF18000", toX-corner[chords][0]))
	for i := chords - 1; i >= 0; i-- {
		lines = append(lines, chord(toX-corner[i][0], corner[i+1], corner[i]))
	}
	return append(lines, "Z24F12000")
}

func straight(format string) func(float64) []string {
	return func(toX float64) (lines []string) {
		for _, move := range []string{"Z75", fmt.Sprint("X", toX), "Z24"} {
			if format == "stop" {
				lines = append(lines, "G1"+move+"F18000", "G4P0")
			} else {
				lines = append(lines, format+move+"F18000")
			}
		}
		return lines
	}
}

func chords(n int, ownFeeds bool) func(float64) []string {
	return func(toX float64) []string { return archChords(toX, n, ownFeeds) }
}

func arcs(radius float64) func(float64) []string {
	return func(toX float64) []string {
		return []string{
			"G18G1Z75F30000", fmt.Sprintf("G3X%gZ%gI%gK0", legFromX+radius, clearZ+radius, radius),
			fmt.Sprintf("G1X%g", toX-radius), fmt.Sprintf("G3X%gZ75I0K%g", toX, -radius), "G1Z24",
		}
	}
}

// timeLeg returns the time from the first step to the last, and the worse
// axis's acceleration over its limit, from positions 20 ms apart.
func (b *bench) timeLeg(room int, lines []string) (took time.Duration, peak float64) {
	var first, last time.Duration
	var path [][2]float64 // a row for each millisecond
	var at [2]float64
	b.onSteps = func() {
		if last = b.clock.Now(); first == 0 {
			first = last
		}
		for time.Duration(len(path))*ms < last-first {
			path = append(path, at)
		}
		at = [2]float64{b.mm(grbl.X), b.mm(grbl.Z)}
	}
	b.stream(room, "G92X45Z30")
	b.stream(room, append(lines, "G4P0")...)
	for i := 40; i < len(path); i++ {
		for axis, limit := range [...]float64{xAccel, zAccel} {
			peak = max(peak, math.Abs(path[i][axis]-2*path[i-20][axis]+path[i-40][axis])/(0.02*0.02)/limit)
		}
	}
	return last - first, peak
}

func TestLegsTakeWhatTheyDoOnTheFirmware(t *testing.T) {
	// Tolerances are shares of the time and of the peak. testdata/README.md
	// says why four rows have wider ones.
	usual := [2]float64{0.002, 0.04}
	wider := map[string][2]float64{
		"arcs r6": {0.02, 0.3}, "arcs r10": {0.02, 0.3}, "arcs r13": {0.02, 0.3}, "24 chords": {0.01, 0.04},
	}
	for _, tc := range []struct {
		name, settings string
		lines          func(toX float64) []string
		wantMS         [2]float64 // to X130 and to X215
		wantPeak       float64
	}{
		{"stopping, motors released", "$1=25", straight("stop"), [2]float64{1185, 1468}, 1.01},
		{"stopping", "", straight("stop"), [2]float64{1135, 1418}, 1.01},
		{"three G1", "", straight("G1"), [2]float64{1115, 1399}, 1.03},
		{"three G0", "", straight("G0"), [2]float64{1115, 1399}, 1.03},
		{"arcs r3", "", arcs(3), [2]float64{1025, 1309}, 1.70},
		{"arcs r6", "", arcs(6), [2]float64{1042, 1332}, 1.92},
		{"arcs r10", "", arcs(10), [2]float64{1065, 1350}, 1.72},
		{"arcs r13", "", arcs(13), [2]float64{1076, 1360}, 1.53},
		{"4 chords", "", chords(4, false), [2]float64{1481, 1765}, 1.01},
		{"8 chords", "", chords(8, false), [2]float64{1385, 1669}, 1.06},
		{"16 chords", "", chords(16, false), [2]float64{1168, 1452}, 1.02},
		{"24 chords", "", chords(24, false), [2]float64{1052, 1336}, 1.11},
		{"32 chords", "", chords(32, false), [2]float64{1007, 1291}, 1.27},
		{"13 chords", "$11=0.1", chords(13, false), [2]float64{965, 1249}, 1.84},
		{"13 chords with their own feeds", "$11=0.1", chords(13, true), [2]float64{1000, 1284}, 1.06},
	} {
		t.Run(tc.name, func(t *testing.T) {
			tolerance := cmp.Or(wider[tc.name], usual)
			var peak float64
			for i, toX := range []float64{130, 215} {
				b := started(t, belts+" "+tc.settings)
				b.Line().Latency = ms
				took, legPeak := b.timeLeg(128, tc.lines(toX))
				peak = max(peak, legPeak)
				t.Logf("to X%g: %v (recorded %g ms), peak %.2f (%g)", toX, took.Round(ms), tc.wantMS[i], legPeak, tc.wantPeak)
				if math.Abs(1000*took.Seconds()/tc.wantMS[i]-1) > tolerance[0] {
					t.Errorf("to X%g took %v, want %g ms", toX, took, tc.wantMS[i])
				}
			}
			if math.Abs(peak/tc.wantPeak-1) > tolerance[1] {
				t.Errorf("peak acceleration is %.2f of the limit, want %g", peak, tc.wantPeak)
			}
		})
	}
}

func TestDeadTimeAtAGrip(t *testing.T) {
	for _, tc := range []struct {
		settings, wait string
		wantMS         [3]float64 // streamed, each ok awaited, and the same at 16 ms
	}{
		{"$1=25", "G4P0.08", [3]float64{130, 134, 168}},
		{"", "G4P0.08", [3]float64{109, 109, 139}},
		{"", "G93G1Y0.5F750", [3]float64{87, 88, 103}},
	} {
		for i, link := range []struct {
			room    int
			latency time.Duration
		}{{128, ms}, {0, ms}, {0, 16 * ms}} {
			b := started(t, belts+" "+tc.settings)
			b.Line().Latency = link.latency
			var down, up time.Duration
			b.onSteps = func() {
				if arrived := b.steps[grbl.Z] == -10*stepsPerMM; arrived && down == 0 {
					down = b.clock.Now()
				} else if !arrived && down != 0 && up == 0 {
					up = b.clock.Now()
				}
			}
			b.stream(link.room, "G0Z-10", "M8", tc.wait, "G94G0Z0", "G4P0")
			if got := (up - down).Seconds() * 1000; math.Abs(got-tc.wantMS[i]) > 6 {
				t.Errorf("%s %s with %+v: %.1f ms, want %g", tc.settings, tc.wait, link, got, tc.wantMS[i])
			}
		}
	}
}

func TestASlowHostStarvesThePlanner(t *testing.T) {
	for _, tc := range []struct {
		name    string
		latency time.Duration
		room    int
		starves bool
	}{
		{"counting characters", 16 * ms, 128, false},
		{"awaiting each ok", 16 * ms, 0, false},
		{"awaiting each ok over a slow link", 40 * ms, 0, true},
	} {
		b := started(t, belts+" $11=0.1")
		b.Line().Latency = tc.latency
		took, _ := b.timeLeg(tc.room, archChords(130, 13, true))
		if took > 1005*ms != tc.starves || b.Dropped() > 0 {
			t.Errorf("%s: took %v, dropped %d bytes", tc.name, took, b.Dropped())
		}
	}
}

func TestBatchesChangeNeitherTimeNorPlace(t *testing.T) {
	single, batched := started(t, belts+" $11=0.1"), started(t, belts+" $11=0.1")
	batched.Batch = ms
	single.timeLeg(128, archChords(130, 13, true))
	batched.timeLeg(128, archChords(130, 13, true))
	if got, want := batched.seen["steps"][1], single.seen["steps"][1]; got.text != want.text || (got.at-want.at).Abs() > ms {
		t.Errorf("in batches %v, one by one %v", got, want)
	}
}
