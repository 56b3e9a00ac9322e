// Package arch times the strokes of a machine whose last joint is a vertical
// lift, and whose other joints move the tool in the plane.
//
// Those other joints may move only while the lift is at or above the clear
// height. Any such stroke has a highest point, its peak, where the lift is at
// rest. For a given peak nothing beats the quickest trapezoid up and the
// quickest one down, since they have the highest speed at every height. So the
// peak is the only thing to choose. A higher one lets the lift cross the clear
// height faster, and keeps it above for longer, which is free until that
// outlasts the traverse. The best peak is thus the highest that the lift can
// reach and return from during the traverse.
package arch

import (
	"slices"
	"time"

	"hanoibot/driver"
)

// Rules is what a stroke has to keep.
type Rules struct {
	Joints []driver.Joint
	// Grid is the unit of every phase's length. With times rounded first, and
	// speeds derived from them, knots are exact and never closer than this.
	Grid time.Duration
	// Settle is how long the machine takes to catch up with its stroke.
	Settle time.Duration
	// StopAtCorners asks for up, across and down, and not for the fastest stroke.
	StopAtCorners bool
}

// Stroke returns the quickest stroke that keeps the rules.
func (r *Rules) Stroke(from, to driver.Joints, clearHeight float64) driver.Stroke {
	lift := len(r.Joints) - 1
	across := r.traverse(from, to)
	// A lagging lift reaches the clear height late by its lag, which is taken
	// to be a third of the time to settle. The traverse has to have settled
	// wholly before the tool goes down.
	settle := r.roundUp(r.Settle.Seconds())
	var before, after time.Duration
	if across[0].duration() > 0 {
		before, after = r.roundUp(r.Settle.Seconds()/3), settle
	}
	above := before + across[0].duration() + after

	peak := max(clearHeight, from[lift], to[lift])
	if !r.StopAtCorners {
		peak = bestPeak(r.Joints[lift], from[lift], to[lift], clearHeight, above.Seconds())
	}
	up, down := r.quickest(from[lift], peak, r.Joints[lift]), r.quickest(peak, to[lift], r.Joints[lift])

	// Both roundings lengthen the time above the clear height.
	clears := r.roundUp(up.secondsToCover(clearHeight - from[lift]))
	down.start = max(up.end(), clears+above-r.roundDown(down.secondsToCover(peak-clearHeight)))
	if r.StopAtCorners {
		clears, down.start = up.end(), up.end()+above
	}
	stroke := knots(up, across, clears+before, down)
	if settle > 0 {
		stroke = append(stroke, driver.Knot{Time: stroke.Duration() + settle, Joints: to})
	}
	return stroke
}

// traverse gives every joint of the plane the time of the slowest. They share
// its ramp where they can, which on a gantry makes the path a straight line.
func (r *Rules) traverse(from, to driver.Joints) []trapezoid {
	joints := r.Joints[:len(r.Joints)-1]
	across := make([]trapezoid, len(joints))
	var slowest trapezoid
	for j, joint := range joints {
		if across[j] = r.quickest(from[j], to[j], joint); across[j].duration() > slowest.duration() {
			slowest = across[j]
		}
	}
	for j, own := range across {
		across[j].ramp, across[j].cruise = slowest.ramp, slowest.cruise
		if own.ramp > 0 && !across[j].keeps(joints[j]) {
			across[j].ramp, across[j].cruise = own.ramp, slowest.duration()-2*own.ramp
		}
	}
	return across
}

func bestPeak(lift driver.Joint, from, to, clearHeight, traverseS float64) float64 {
	// The lift gains nothing from more height than it needs to brake from its
	// top speed, or from the speed that the longer run-up gives it.
	useful := min(lift.SpeedPerS*lift.SpeedPerS/(2*lift.AccelPerS2), clearHeight-min(from, to))
	low := max(clearHeight, from, to)
	high := max(low, min(lift.Max, clearHeight+useful))

	fits := func(peak float64) bool {
		aboveS := 0.0
		for _, distance := range [...]float64{peak - from, peak - to} {
			aboveS += secondsToCover(peak-clearHeight, distance, peakSpeed(distance, lift), lift.AccelPerS2)
		}
		return aboveS <= traverseS
	}
	if fits(high) {
		return high
	}
	for range 40 {
		if middle := (low + high) / 2; fits(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

// knots puts a knot wherever any joint's acceleration changes.
func knots(up trapezoid, across []trapezoid, leave time.Duration, down trapezoid) driver.Stroke {
	times := down.appendCorners(up.appendCorners(make([]time.Duration, 0, 16)))
	for j := range across {
		across[j].start = leave
		times = across[j].appendCorners(times)
	}
	slices.Sort(times)
	times = slices.Compact(times)

	stroke := make(driver.Stroke, len(times))
	for i, when := range times {
		stroke[i].Time = when
	}
	for j := range across {
		across[j].fill(stroke, j)
	}
	risen := slices.Index(times, up.end()) + 1
	up.fill(stroke[:risen], len(across))
	down.fill(stroke[risen:], len(across))
	return stroke
}
