package maestro

import (
	"math"
	"time"

	"hanoibot/sim/servo"
)

func (b *Board) setTarget(c *channel, target int) {
	if c.wire.Asked != nil && target != 0 {
		c.wire.Asked(float64(target) / 4)
	}
	b.aim(c, target)
}

func (b *Board) aim(c *channel, target int) {
	switch {
	case c.mode == inputMode:
		target = 0
	case c.mode == servoMode && target != 0:
		target = min(max(target, c.min), c.max)
	}
	// With no pulses, the board has no place to start a ramp from.
	atOnce := target == 0 || c.target == 0 || c.speed == 0 && c.accel == 0
	if c.target = target; atOnce {
		c.ramp = servo.Ramp{At: float64(target)}
		c.publish()
	} else if !b.ramping {
		b.ramping = true
		b.clock.At(b.clock.Now().Truncate(rampStep)+rampStep, b.onRamp)
	}
}

func (b *Board) stepRamps() {
	b.ramping = false
	for n := range b.channels {
		if c := &b.channels[n]; c.ramp.At != float64(c.target) {
			more := c.ramp.Step(float64(c.target), limit(c.speed, speedUnit), limit(c.accel, accelUnit), rampStep)
			b.ramping = b.ramping || more
			c.publish()
		}
	}
	if b.ramping {
		b.clock.At(b.clock.Now()+rampStep, b.onRamp)
	}
}

func limit(value int, unit float64) float64 {
	if value == 0 {
		return math.Inf(1)
	}
	return float64(value) * unit
}

func (c *channel) position() int { return int(math.Round(c.ramp.At)) }

func (c *channel) publish() {
	switch {
	case c.wire.Carry == nil:
	case c.mode == servoMode:
		c.wire.Carry(time.Duration(c.position()) * quarter)
	case c.position() >= highFrom:
		c.wire.Carry(servo.Frame)
	default:
		c.wire.Carry(0)
	}
}

// moving is the answer to Get Moving State. A Micro may say 0 at any time, and here it always does.
func (b *Board) moving() byte {
	if b.ramping && len(b.channels) != microChannels {
		return 1
	}
	return 0
}
