package parts

import (
	"time"

	"periph.io/x/conn/v3/gpio"

	"hanoibot/configs"
	"hanoibot/sim/pins"
)

// chipRules is the least that a chip needs.
type chipRules struct {
	// pulse is STEP's time high, and its time low.
	pulse time.Duration
	// steady is DIR's set-up before STEP rises, and its hold after.
	steady time.Duration
	// wake runs from enabling to the first step. It is the chip's time to leave
	// sleep, which is the worst case: the enable pin may be wired to SLEEP.
	wake time.Duration
	// stepFloats says that the usual carrier has no pull-down on STEP.
	stepFloats bool
}

var chips = map[string]chipRules{
	"a4988":   {pulse: 1000, steady: 200, wake: 1000 * time.Microsecond, stepFloats: true},
	"drv8825": {pulse: 1900, steady: 650, wake: 1700 * time.Microsecond},
	"tmc2209": {pulse: 100, steady: 20},
}

const (
	longAgo = -time.Hour
	// noiseInterval is how often a floating STEP picks up an edge.
	noiseInterval = time.Millisecond
)

// StepDir is an A4988, a DRV8825 or a TMC2209.
type StepDir struct {
	// NoPullDown leaves out the resistor that an A4988's STEP needs. While that
	// chip is enabled and its pin is not an output, noise steps it.
	NoPullDown bool
	// Steps counts the pulses that the chip took, in either direction.
	Steps int

	motor     *Motor
	rules     chipRules
	microstep float64 // in full steps
	step      *pins.Pin
	coils     *Load

	rose, fell, turned, enabled time.Duration
	// forward is DIR now, and wasForward is DIR before its last change.
	forward, wasForward bool
	// taken is the step that the last rising edge made: 1, −1, or 0 for none.
	taken float64
	noisy bool
}

// NewStepDir wires a chip between its three pins and its motor.
func NewStepDir(header *pins.Header, table *configs.Driver, wiring *configs.Motor, motor *Motor) *StepDir {
	enableHigh := configs.Key[bool](table.Own, "enable_high")
	c := &StepDir{
		motor: motor, rules: chips[configs.Key[string](table.Own, "chip")], microstep: 1 / float64(wiring.Microsteps),
		step: header.Pin(wiring.StepPin), coils: NewLoad(motor.clock, motor.hold),
		rose: longAgo, fell: longAgo, turned: longAgo,
	}
	dir, enable := header.Pin(wiring.DirPin), header.Pin(configs.Key[int](table.Own, "enable_pin"))
	c.forward = bool(dir.Level())
	c.enable(bool(enable.Level()) == enableHigh)
	c.enabled = longAgo

	enable.Watch(func(level gpio.Level) { c.enable(bool(level) == enableHigh) })
	dir.Watch(c.dirChanged)
	c.step.Watch(func(level gpio.Level) {
		if level {
			c.stepRose()
		} else {
			c.stepFell()
		}
	})
	return c
}

func (c *StepDir) enable(on bool) {
	c.enabled = c.motor.clock.Now()
	c.motor.energised = on
	c.coils.Set(on)
	if !c.noisy {
		c.pickUpNoise()
	}
}

func (c *StepDir) pickUpNoise() {
	c.noisy = c.NoPullDown && c.rules.stepFloats && c.coils.On() && !c.step.Driven()
	if c.noisy {
		c.motor.breachf("noise stepped it, since it was enabled while STEP floated")
		c.motor.turn(sign(c.forward) * c.microstep)
		c.motor.clock.At(c.motor.clock.Now()+noiseInterval, c.pickUpNoise)
	}
}

func (c *StepDir) stepRose() {
	now := c.motor.clock.Now()
	c.rose, c.taken = now, 0
	switch {
	case !c.coils.On():
		c.motor.breachf("a step was lost, since its driver was not enabled")
	case now-c.enabled < c.rules.wake:
		c.motor.breachf("a step was lost %v after enabling, which takes %v", now-c.enabled, c.rules.wake)
	case now-c.fell < c.rules.pulse:
		c.motor.breachf("a step was lost, since STEP was low for %v and needs %v", now-c.fell, c.rules.pulse)
	case now-c.turned < c.rules.steady:
		c.motor.breachf("a step went the old way, since DIR was set up for %v and needs %v", now-c.turned, c.rules.steady)
		c.take(sign(c.wasForward))
	default:
		c.take(sign(c.forward))
	}
}

func (c *StepDir) stepFell() {
	c.fell = c.motor.clock.Now()
	if high := c.fell - c.rose; high < c.rules.pulse && c.taken != 0 {
		c.motor.breachf("a step was lost, since STEP was high for %v and needs %v", high, c.rules.pulse)
		c.take(0)
	}
}

func (c *StepDir) dirChanged(level gpio.Level) {
	now := c.motor.clock.Now()
	if now-c.turned >= c.rules.steady {
		c.wasForward = c.forward
	}
	c.forward, c.turned = bool(level), now
	if held := now - c.rose; held < c.rules.steady && c.taken != 0 {
		c.motor.breachf("a step went the new way, since DIR was held for %v and needs %v", held, c.rules.steady)
		c.take(sign(c.forward))
	}
}

// take makes the step of the last rising edge. Whether it was a sound one shows
// only afterwards, so a later call amends it.
func (c *StepDir) take(step float64) {
	switch {
	case c.taken == 0:
		c.Steps++
	case step == 0:
		c.Steps--
	}
	c.motor.turn((step - c.taken) * c.microstep)
	c.taken = step
}

func sign(forward bool) float64 {
	if forward {
		return 1
	}
	return -1
}
