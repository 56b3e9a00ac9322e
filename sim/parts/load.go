package parts

import (
	"fmt"

	"periph.io/x/conn/v3/gpio"

	"hanoibot/sim"
	"hanoibot/sim/pca9685"
	"hanoibot/sim/pins"
)

// Load is a coil behind a transistor: a magnet, a pump or a valve. A pulse that
// takes no time at all, as when a Pi 5 sets up a pin, builds no current in it.
type Load struct {
	clock       *sim.Clock
	apply       func(on bool)
	on, flowing bool
	onTimePass  func()
}

// NewLoad returns a load that is off. It calls apply as its current starts and stops.
func NewLoad(clock *sim.Clock, apply func(on bool)) *Load {
	l := &Load{clock: clock, apply: apply}
	l.onTimePass = l.follow
	return l
}

// LoadOnPin switches a load by a pin's level, which may come from its pull alone.
func LoadOnPin(clock *sim.Clock, pin *pins.Pin, activeLow bool, apply func(on bool)) *Load {
	l := NewLoad(clock, apply)
	follow := func(level gpio.Level) { l.Set(bool(level) != activeLow) }
	pin.Watch(follow)
	follow(pin.Level())
	return l
}

// LoadOnChannel switches a load by a PCA9685's channel. Pulses are too weak to work it.
func LoadOnChannel(clock *sim.Clock, chip *pca9685.Chip, channel int, apply func(on bool), breach func(text string)) *Load {
	l, last := NewLoad(clock, apply), pca9685.Output{}
	chip.Watch(func() {
		output := chip.Output(channel)
		if output.Period != 0 && output != last {
			breach(fmt.Sprintf("the tool's channel %d is pulsed, and needs to be fully on or fully off", channel))
		}
		last = output
		l.Set(output.High)
	})
	return l
}

// On reports whether the transistor is switched on.
func (l *Load) On() bool { return l.on }

// Set switches the transistor.
func (l *Load) Set(on bool) {
	if on == l.on {
		return
	}
	if l.on = on; on {
		l.clock.At(l.clock.Now(), l.onTimePass)
	} else {
		l.follow()
	}
}

func (l *Load) follow() {
	if l.flowing != l.on {
		l.flowing = l.on
		l.apply(l.on)
	}
}
