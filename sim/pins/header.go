// Package pins emulates a Raspberry Pi's GPIO pins and I2C bus as periph
// presents them, traps included, on the virtual clock.
//
// Writing or reading a pin takes no time, so a driver must time its own pulses.
// A transfer on the bus takes as long as its bits do.
package pins

import (
	"fmt"

	"periph.io/x/conn/v3/gpio"

	"hanoibot/sim"
)

// Header is GPIO0 to GPIO27.
type Header struct {
	// MemoryMapped chooses the behaviour of a Pi 4 or older. The default is the
	// Pi 5's, through ioctls, which is the harsher.
	MemoryMapped bool

	clock  *sim.Clock
	breach func(text string)
	pins   [28]Pin
}

// lastPulledUp is the highest pin that boots with its pull-up on. The rest are pulled down.
const lastPulledUp = 8

// NewHeader returns the pins as they are after booting. It calls breach with
// the words for each misuse.
func NewHeader(clock *sim.Clock, breach func(text string)) *Header {
	h := &Header{clock: clock, breach: breach}
	for number := range h.pins {
		h.pins[number] = Pin{header: h, number: number, pull: bootPull(number), level: number <= lastPulledUp}
	}
	return h
}

func bootPull(number int) gpio.Pull {
	if number <= lastPulledUp {
		return gpio.PullUp
	}
	return gpio.PullDown
}

// Pin returns a pin by its BCM number, or nil if the header has no such pin.
func (h *Header) Pin(number int) *Pin {
	if number < 0 || number >= len(h.pins) {
		return nil
	}
	return &h.pins[number]
}

// EndProcess makes periph forget how it set up each pin, as when one program
// ends and another starts. Outputs stay driven, and pulls stay on.
func (h *Header) EndProcess() {
	for i := range h.pins {
		h.pins[i].reclaim(unclaimed)
	}
}

func (h *Header) breachf(format string, args ...any) { h.breach(fmt.Sprintf(format, args...)) }
