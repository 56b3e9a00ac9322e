package assemble

import (
	"fmt"
	"sync/atomic"
	"time"

	"periph.io/x/conn/v3/gpio"

	"hanoibot/configs"
	"hanoibot/driver/host"
)

// Buttons is a rig's stop and start buttons, either of which it may lack.
type Buttons struct {
	host        host.Host
	stop, start gpio.PinIn
	engaged     atomic.Bool
}

// OpenButtons pulls their pins up. Both buttons lead to ground.
func OpenButtons(rig *configs.Rig, h host.Host) (*Buttons, error) {
	b := &Buttons{host: h}
	if rig.Driver == nil {
		return b, nil
	}
	var err error
	if b.stop, err = pulledUp(h, "driver.stop_pin", rig.Driver.StopPin); err == nil {
		b.start, err = pulledUp(h, "driver.start_pin", rig.Driver.StartPin)
	}
	if b.stop != nil || b.start != nil {
		// A long cable takes a moment to rise.
		h.Clock.SleepUntil(h.Clock.Now() + time.Millisecond)
	}
	return b, err
}

func pulledUp(h host.Host, key string, number *int) (gpio.PinIn, error) {
	if number == nil {
		return nil, nil
	}
	pin, err := h.Ports.Pin(*number)
	if err == nil {
		err = pin.In(gpio.PullUp, gpio.NoEdge)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", key, err)
	}
	return pin, nil
}

// HasStart reports whether there is a start button.
func (b *Buttons) HasStart() bool { return b.start != nil }

// Engaged reports whether the stop circuit was open at the last look.
func (b *Buttons) Engaged() bool { return b.engaged.Load() }

// Read looks at the buttons once. One that the rig lacks is never pressed.
func (b *Buttons) Read() (stopPressed, startPressed bool) {
	return b.stop != nil && b.stop.Read() == gpio.High, b.start != nil && b.start.Read() == gpio.Low
}

// Watch looks at the buttons now and every millisecond, until release is
// called. It calls stop whenever the stop circuit is open, with no debouncing:
// a needless stop is the lesser harm. It calls start once for each firm press.
func (b *Buttons) Watch(stop, start func()) (release func()) {
	if b.stop == nil && b.start == nil {
		return func() {}
	}
	// A button that is down from the start, or jammed, has not been pressed.
	const firmLooks = 20
	downLooks := firmLooks
	look := func() {
		stopPressed, startPressed := b.Read()
		if b.engaged.Store(stopPressed); stopPressed {
			stop()
		}
		switch {
		case !startPressed:
			downLooks = 0
		case downLooks < firmLooks:
			if downLooks++; downLooks == firmLooks {
				start()
			}
		}
	}
	look()
	return b.host.Every(time.Millisecond, look)
}
