package marlin

import (
	"math"
	"slices"
	"time"
)

// minStepsPerS is the rate at which a move starts from rest, and comes to it.
const minStepsPerS = 120

// stepper is the interrupt that turns the oldest move into steps. It times
// every step, and hands them to the machine a tick's worth at a time.
type stepper struct {
	// nextAt is the next step, or the start of the first move. At rest it is [never].
	nextAt   time.Duration
	restedAt time.Duration
	stepping bool
	// countedSteps is where the firmware believes the motors to be.
	countedSteps [3]int64
	unsent       [3]int
	speed2       float64 // the squared speed at which this move ends

	// The switches are watched only during homing, or after M120.
	homing, alwaysWatch bool
	aborting, hitSwitch bool

	ramp
}

// ramp is a move's trapezoid, in steps of its leading axis and in seconds.
type ramp struct {
	done, speedUpUntil, slowDownAfter int64
	first, cruise, last, peak, accel  float64
	spedUpS, slowedS                  float64
	remainders                        [3]int64
}

// wakeStepper is called for each new move. At rest, the interrupt looks for one every tick.
func (b *Board) wakeStepper() {
	if b.stepping {
		return
	}
	look := nextBeat(b.restedAt, tick, b.clock.Now())
	if len(b.blocks) == 1 {
		b.nextAt = look + firstMoveDelay - tick
	} else if len(b.blocks) >= eagerMoves {
		b.nextAt = min(b.nextAt, look)
	}
}

func (b *Board) runStepper() {
	now := b.clock.Now()
	if b.nextAt > now {
		return
	}
	for b.nextAt <= now {
		if b.stepping && !b.aborting {
			b.step()
			if b.done < b.blocks[0].events {
				b.nextAt += interval(b.nextRate())
				continue
			}
		}
		if b.stepping {
			b.blocks = slices.Delete(b.blocks, 0, 1)
		}
		if len(b.blocks) == 0 {
			b.rest(b.nextAt)
		} else {
			b.beginMove()
		}
	}
	for axis, steps := range b.unsent {
		if steps != 0 {
			b.machine.Step(axis, steps)
			b.steppedAt = now
		}
	}
	b.unsent = [3]int{}
	b.watchSwitches()
}

// nextBatch is the tick after the next step. The end of a move is not put off
// until then, since a command may be waiting for it.
func (b *Board) nextBatch() time.Duration {
	if b.nextAt == never || b.stepping && (b.aborting || b.done+1 == b.blocks[0].events) {
		return b.nextAt
	}
	return nextBeat(b.bootAt, tick, b.nextAt-1)
}

func (b *Board) watchSwitches() {
	if !b.stepping || !b.homing && !b.alwaysWatch {
		return
	}
	for axis, steps := range b.blocks[0].steps {
		if steps < 0 && b.pressed(axis) {
			b.aborting, b.hitSwitch = true, true
		}
	}
}

func (b *Board) rest(at time.Duration) {
	b.stepping, b.aborting, b.speed2 = false, false, 0
	b.nextAt, b.restedAt, b.movedAt = never, at, b.millis()
}

func (b *Board) dropMoves() {
	if len(b.blocks) > 0 {
		b.blocks = b.blocks[:0]
		b.rest(b.clock.Now())
	}
}

func (b *Board) beginMove() {
	m := &b.blocks[0]
	entry2 := b.speed2
	b.speed2 = b.exit2(entry2)
	events := float64(m.events)
	perMM := events / m.mm
	rate := func(mmPerS float64) float64 { return math.Ceil(mmPerS*perMM - 1e-6) }
	r := ramp{
		first: max(rate(math.Sqrt(entry2)), minStepsPerS), last: max(rate(math.Sqrt(b.speed2)), minStepsPerS),
		cruise: max(rate(m.mmPerS), 1), accel: max(rate(m.mmPerS2), 1),
	}
	up := (r.cruise*r.cruise - r.first*r.first) / (2 * r.accel)
	down := (r.cruise*r.cruise - r.last*r.last) / (2 * r.accel)
	if math.Ceil(up)+math.Floor(down) > events {
		up = min(max(math.Ceil((events+up-down)/2), 0), events)
		down = events - up
	}
	r.speedUpUntil, r.slowDownAfter = int64(math.Ceil(up)), m.events-int64(math.Floor(down))
	r.peak, r.spedUpS = r.first, 1/r.first
	for axis := range r.remainders {
		r.remainders[axis] = -m.events
	}
	b.ramp, b.stepping, b.aborting = r, true, false
	b.nextAt += interval(r.first)
}

// step moves the leading axis, and the others by Bresenham's rule.
func (b *Board) step() {
	m := &b.blocks[0]
	b.done++
	for axis, steps := range m.steps {
		if b.remainders[axis] += 2 * max(steps, -steps); b.remainders[axis] < 0 {
			continue
		}
		b.remainders[axis] -= 2 * m.events
		way := min(max(steps, -1), 1)
		b.countedSteps[axis] += way
		if b.config.Reversed[axis] {
			way = -way
		}
		b.unsent[axis] += int(way)
	}
}

func (r *ramp) nextRate() float64 {
	switch {
	case r.done <= r.speedUpUntil:
		r.peak = min(r.first+r.accel*r.spedUpS, r.cruise)
		r.spedUpS += 1 / r.peak
		return r.peak
	case r.done > r.slowDownAfter:
		rate := max(r.peak-r.accel*r.slowedS, r.last)
		r.slowedS += 1 / rate
		return rate
	}
	return r.cruise
}

// interval is never under 5 µs, since no board steps faster.
func interval(stepsPerS float64) time.Duration {
	return max(time.Duration(float64(time.Second)/stepsPerS), 5*time.Microsecond)
}

func (b *Board) countedMM() (mm [3]float64) {
	for axis, steps := range b.countedSteps {
		mm[axis] = float64(steps) / max(b.settings.StepsPerMM[axis], least)
	}
	return mm
}
