package servo

import (
	"math"
	"time"
)

// Ramp is a controller's own approach to a target, within a speed and an acceleration.
type Ramp struct {
	At   float64
	perS float64
}

// Step advances by an interval, and reports whether there is further to go. A limit may be infinite.
func (r *Ramp) Step(target, maxPerS, maxPerS2 float64, interval time.Duration) bool {
	left, dt := target-r.At, interval.Seconds()
	if left != 0 {
		wantPerS := math.Copysign(min(maxPerS, math.Sqrt(2*maxPerS2*math.Abs(left))), left)
		r.perS += clamp(wantPerS-r.perS, -maxPerS2*dt, maxPerS2*dt)
		if r.perS*dt/left < 1 {
			r.At += r.perS * dt
			return r.perS != 0 || maxPerS != 0
		}
	}
	*r = Ramp{At: target}
	return false
}
