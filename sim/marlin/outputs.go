package marlin

import (
	"slices"
	"time"
)

const (
	maxFans    = 8
	maxPin     = 255
	servoDelay = 300 * time.Millisecond
	// The servo's pulses at 0 and 180 degrees.
	servoMinUS, servoMaxUS = 544, 2400
)

var allAxes = [3]bool{true, true, true}

// outputs is how the pins stand, so that the machine hears only of changes.
type outputs struct {
	motorOn    [3]bool
	fanOn      [maxFans]bool
	pinHigh    [maxPin + 1]bool
	servoPulse time.Duration
}

func (b *Board) dropOutputs() {
	b.setMotors(allAxes, false)
	for fan := range maxFans {
		b.setFan(fan, false)
	}
	for pin := range b.pinHigh {
		b.setPin(pin, false)
	}
	b.setServo(0)
}

func (b *Board) setMotors(axes [3]bool, on bool) {
	for axis, named := range axes {
		if named && b.motorOn[axis] != on {
			b.motorOn[axis] = on
			b.machine.Enable(axis, on)
		}
	}
}

func (b *Board) setFan(fan int, on bool) {
	if b.fanOn[fan] != on {
		b.fanOn[fan] = on
		b.machine.Fan(fan, on)
	}
}

func (b *Board) setPin(pin int, high bool) {
	if b.pinHigh[pin] != high {
		b.pinHigh[pin] = high
		b.machine.Pin(pin, high)
	}
}

func (b *Board) setServo(pulse time.Duration) {
	if b.servoPulse != pulse {
		b.servoPulse = pulse
		b.machine.Servo(pulse)
	}
}

func (b *Board) pressed(axis int) bool {
	return b.switches[axis] == Stuck || b.switches[axis] == Working && b.machine.Pressed(axis)
}

// commandFan is M106 and M107. A fan that is not there draws no complaint.
func (b *Board) commandFan(c *command, speed float64) {
	if fan := c.valueOr('P', 0); fan >= 0 && fan < float64(min(b.config.Fans, maxFans)) {
		b.fanSpeeds[int(fan)] = uint8(min(max(speed, 0), 255))
	}
}

// commandPin is M42. S is a duty cycle, which a pin without a timer rounds.
func (b *Board) commandPin(c *command) {
	pin, named := c.value('P')
	duty, given := c.value('S')
	switch {
	case !named || pin < 0 || pin > maxPin:
	case slices.Contains(b.config.ProtectedPins, int(pin)) && !c.flag('I'):
		b.say("Error:Protected Pin")
	case given:
		b.setPin(int(pin), duty >= 128)
	}
}

// commandServo is M280.
func (b *Board) commandServo(c *command) {
	servo, named := c.value('P')
	angle, given := c.value('S')
	switch {
	case !named:
	case int(servo) != 0:
		b.say("Error:Servo %d out of range", int(servo))
	case !given:
		b.say("echo: Servo 0: %d", b.servoDeg)
	case angle < 0:
		b.setServo(0)
	default:
		b.servoDeg = int(min(angle, 180))
		us := servoMinUS + b.servoDeg*(servoMaxUS-servoMinUS)/180
		if angle >= servoMinUS { // too large for an angle, so it is a width
			us = int(min(angle, servoMaxUS))
			b.servoDeg = (us + 1 - servoMinUS) * 180 / (servoMaxUS - servoMinUS)
		}
		b.setServo(time.Duration(us) * time.Microsecond)
		b.deaf = true
		b.awaitTime(servoDelay)
		b.then(func() { b.deaf = false })
	}
}
