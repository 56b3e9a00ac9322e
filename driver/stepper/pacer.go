package stepper

import (
	"fmt"
	"math"
	"time"

	"hanoibot/driver"
)

const (
	// lateMemory is how long a rotor takes to get over a late step. Delays
	// that come closer together than this act on it as one.
	lateMemory = 8 * time.Millisecond
	// slipFullSteps is how far a rotor can overrun its field before the next
	// tooth is the nearer one.
	slipFullSteps = 2
)

// pacer ties the slices to the clock. Steps are due at absolute times, so the
// time that they take does not add up. A late step puts off all that follow it.
type pacer struct {
	clock driver.Clock
	// ordinary is the delay up to which a step is not late.
	ordinary   time.Duration
	sliceStart time.Duration
	// lost is the time that was lost lately, as of lostAt.
	lost, lostAt time.Duration
}

// start begins a slice now. The motors must be at rest.
func (p *pacer) start() { p.sliceStart, p.lost = p.clock.Now(), 0 }

// waitFor sleeps until so far into the slice, and returns that time.
func (p *pacer) waitFor(offset time.Duration) (due time.Duration) {
	due = p.sliceStart + offset
	p.clock.SleepUntil(due)
	return due
}

// stepped is called after a step and not before, since the host may as well
// stall in the middle of one. If it was late, it returns the time lost lately.
func (p *pacer) stepped(due time.Duration) time.Duration {
	now := p.clock.Now()
	late := now - due
	if late <= p.ordinary {
		return 0
	}
	p.sliceStart += late
	remembered := math.Exp(-float64(due-p.lostAt) / float64(lateMemory))
	p.lost, p.lostAt = late+time.Duration(float64(p.lost)*remembered), now
	return p.lost
}

// endSlice waits out an idle slice. After one with steps, the next is worked
// out at once, so that its first step finds the arithmetic done.
func (p *pacer) endSlice(span time.Duration, idle bool) {
	if idle {
		p.waitFor(span)
	}
	p.sliceStart += span
}

// checkFollowed fails if some rotor, braking as hard as it can while its field
// stood still for the lost time, ran on far enough to slip.
func (e *engine) checkFollowed(lost, span time.Duration) error {
	for i, m := range e.motors {
		speed := math.Abs(m.to-m.from) / span.Seconds() / m.stepsPerFullStep
		brakingS := min(lost.Seconds(), speed/m.fullStepsPerS2)
		if brakingS*(speed-m.fullStepsPerS2*brakingS/2) > slipFullSteps {
			return fmt.Errorf("the host fell %.1f ms behind with motor %s at speed, so it may have lost steps and the position is unknown; "+
				"close other programs or lower driver.max_steps_s, then home again", lost.Seconds()*1e3, e.limits[i].Name)
		}
	}
	return nil
}
