package bend

import (
	"math"
	"slices"
	"time"

	"hanoibot/driver"
)

// bound is one limit on a span of the path: start·x₀ + end·x₁ ≤ 1, where x₀ and
// x₁ are the squares of the rates at which the span's two knots are played.
type bound struct{ start, end float64 }

// retime plays a path as fast as the joints allow, and at each knot at most
// fastest times its own pace.
//
// A joint that follows q(s) at the rate r has the speed q′·r and the
// acceleration q″·r² + q′·ṙ. With x = r² changing steadily along a span of
// length Δs, ṙ is (x₁ − x₀)/2Δs, so every limit is linear in x₀ and x₁. One pass
// backwards then makes room for braking, and one forwards for speeding up.
func retime(path driver.Stroke, joints []driver.Joint, fastest []float64) driver.Stroke {
	x := make([]float64, len(path))
	for i, knot := range path {
		x[i] = fastest[i] * fastest[i]
		for j, joint := range joints {
			rate := joint.SpeedPerS / knot.SpeedsPerS[j]
			x[i] = min(x[i], rate*rate)
		}
	}
	bounds := make([][]bound, len(path)-1)
	for i := range bounds {
		bounds[i] = spanBounds(&path[i], &path[i+1], joints)
		// With these caps a steady rate is always allowed, so lowering x in one
		// pass never breaks what the other pass has settled.
		for _, b := range bounds[i] {
			if sum := b.start + b.end; sum > 0 {
				x[i], x[i+1] = min(x[i], 1/sum), min(x[i+1], 1/sum)
			}
		}
	}
	for i, span := range slices.Backward(bounds) {
		for _, b := range span {
			if b.start > 0 && b.end < 0 {
				x[i] = min(x[i], (1-b.end*x[i+1])/b.start)
			}
		}
	}
	for i, span := range bounds {
		for _, b := range span {
			if b.end > 0 && b.start < 0 {
				x[i+1] = min(x[i+1], (1-b.start*x[i])/b.end)
			}
		}
	}

	timed := slices.Clone(path)
	for i := range timed {
		rate := math.Sqrt(x[i])
		for j := range joints {
			timed[i].SpeedsPerS[j] *= rate
		}
		if i > 0 {
			meanRate := (math.Sqrt(x[i-1]) + rate) / 2
			timed[i].Time = timed[i-1].Time + time.Duration(math.Round(float64(path[i].Time-path[i-1].Time)/meanRate))
		}
	}
	return timed
}

// spanBounds holds each joint's acceleration, either way, at both ends of a span.
func spanBounds(from, to *driver.Knot, joints []driver.Joint) []bound {
	spanS := (to.Time - from.Time).Seconds()
	bounds := make([]bound, 0, 4*len(joints))
	for j, joint := range joints {
		v0, v1, mean := from.SpeedsPerS[j], to.SpeedsPerS[j], (to.Joints[j]-from.Joints[j])/spanS
		accel0, accel1 := (6*mean-4*v0-2*v1)/spanS, (2*v0+4*v1-6*mean)/spanS
		for _, b := range [...]bound{
			{accel0 - v0/(2*spanS), v0 / (2 * spanS)},
			{-v1 / (2 * spanS), accel1 + v1/(2*spanS)},
		} {
			b = bound{b.start / joint.AccelPerS2, b.end / joint.AccelPerS2}
			bounds = append(bounds, b, bound{-b.start, -b.end})
		}
	}
	return bounds
}

// fit slows a whole stroke until it passes the driver's own check. Retiming
// looks only at the knots, and between them a cubic can go a little further.
func fit(stroke driver.Stroke, caps driver.Capabilities) (driver.Stroke, error) {
	err := caps.Check(stroke)
	for extra := 0.002; err != nil && extra < 1; extra *= 1.6 {
		slower := slices.Clone(stroke)
		for i := range slower {
			slower[i].Time = time.Duration(math.Round(float64(slower[i].Time) * (1 + extra)))
			for j := range caps.Joints {
				slower[i].SpeedsPerS[j] /= 1 + extra
			}
		}
		if err = caps.Check(slower); err == nil {
			stroke = slower
		}
	}
	return stroke, err
}
