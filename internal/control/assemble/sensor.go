package assemble

import (
	"context"
	"fmt"
	"time"

	"periph.io/x/conn/v3/gpio"

	"hanoibot/driver"
)

// sensedTool has a grip sensor: a switch, or an open collector, between a pin and ground.
type sensedTool struct {
	driver.Tool
	pin     gpio.PinIn
	holding gpio.Level
	clock   driver.Clock
}

func (sensedTool) HasSensor() bool { return true }

// Sense waits for a contact to stop bouncing. The machine is at rest, so a stop
// need not cut those milliseconds short.
func (s sensedTool) Sense(context.Context) (bool, error) {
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
