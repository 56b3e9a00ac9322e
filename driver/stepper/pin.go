package stepper

import (
	"fmt"

	"periph.io/x/conn/v3/gpio"

	"hanoibot/driver/host"
)

// outputPin remembers its level, because on a Pi 5 reading an output turns it
// into an input that is pulled up.
type outputPin struct {
	pin   gpio.PinOut
	level gpio.Level
}

// pinOpener opens outputs at their safe levels. It goes on past a failure,
// since the last program may have left any of the others on.
type pinOpener struct {
	ports host.Ports
	err   error // the first
}

func (o *pinOpener) open(number int, safe gpio.Level) outputPin {
	pin, err := o.ports.Pin(number)
	output := outputPin{pin: pin}
	if err == nil {
		err = output.set(safe)
	}
	if o.err == nil {
		o.err = err
	}
	return output
}

func (p *outputPin) set(level gpio.Level) error {
	if err := p.pin.Out(level); err != nil {
		return fmt.Errorf("setting %s: %w; check that no other program or overlay uses the pin", p.pin.Name(), err)
	}
	p.level = level
	return nil
}
