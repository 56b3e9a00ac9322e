package pintool

import (
	"context"
	"fmt"
	"time"

	"periph.io/x/conn/v3/gpio"

	"hanoibot/driver"
)

// WithSensor gives a tool a grip sensor: a switch, or an open collector,
// between a pin and ground. It is closed while a disc is held, unless opens is true.
func WithSensor(tool driver.Tool, pin gpio.PinIn, opens bool, clock driver.Clock) (driver.Tool, error) {
	if err := pin.In(gpio.PullUp, gpio.NoEdge); err != nil {
		return tool, fmt.Errorf("reading the grip sensor on %s: %w", pin.Name(), err)
	}
	return sensed{tool, pin, gpio.Level(opens), clock}, nil
}

type sensed struct {
	driver.Tool
	pin     gpio.PinIn
	holding gpio.Level
	clock   driver.Clock
}

func (sensed) HasSensor() bool { return true }

// Sense waits for a contact to stop bouncing. The machine is at rest, so a stop
// need not cut those milliseconds short.
func (s sensed) Sense(context.Context) (bool, error) {
	const steadyReads, mostReads = 4, 200
	level, same := s.pin.Read(), 1
	for range mostReads {
		s.clock.SleepUntil(s.clock.Now() + time.Millisecond)
		if now := s.pin.Read(); now != level {
			level, same = now, 0
		}
		if same++; same == steadyReads {
			return level == s.holding, nil
		}
	}
	return false, fmt.Errorf("the grip sensor on %s does not settle; check its wire", s.pin.Name())
}
