// Package pca9685 emulates NXP's 16-channel PWM chip on the virtual clock: its
// registers as an I2C bus sees them, and its outputs as a load does.
package pca9685

import (
	"fmt"
	"time"

	"hanoibot/sim"
)

// Channels is the number of outputs.
const Channels = 16

// Chip is one PCA9685. It is a device for the bus of package pins.
type Chip struct {
	clock   *sim.Clock
	address uint16
	breach  func(text string)

	registers [256]byte
	pointer   byte
	// The transfer under way.
	generalCall, resetting bool
	received               int
	written                [Channels]byte // a bit for each of a channel's four registers

	oscillatorHz int64
	// countingFrom is when the oscillator is steady after waking, and the counter starts at 0.
	countingFrom time.Duration
	disabled     bool // by the OE pin

	channels [Channels]channel
	outputs  [Channels]Output
	watchers []func()
	onDue    func()
	// lastDue is the alarm that was set last. One serves all the channels that are due together.
	lastDue time.Duration
}

// New returns a chip that has just been powered, with an oscillator of 25 MHz.
// It calls breach with the words for each rule of the chip that is broken.
func New(clock *sim.Clock, address uint16, breach func(text string)) *Chip {
	c := &Chip{clock: clock, address: address, breach: breach, oscillatorHz: 25e6}
	c.onDue = c.update
	c.reset()
	return c
}

// SetOscillator sets the true frequency. It panics outside the 23 to 27 MHz that real chips span.
func (c *Chip) SetOscillator(hz int) {
	if hz < 23e6 || hz > 27e6 {
		panic(fmt.Sprintf("pca9685: an oscillator of %d Hz, want 23 to 27 MHz", hz))
	}
	c.oscillatorHz = int64(hz)
	c.publish()
}

// SetOE sets the level on the OE pin, which boards pull low. High disables every output at once.
func (c *Chip) SetOE(high bool) {
	c.disabled = high
	c.publish()
}

// BrownOut dips the supply. The chip goes on answering, asleep. After a clean
// dip every register has its reset value. After a shallow one only MODE1 has:
// PRE_SCALE is as it was, and MODE2 and the channels hold rubbish.
func (c *Chip) BrownOut(clean bool) {
	scale := c.registers[preScale]
	c.reset()
	if clean {
		return
	}
	c.registers[preScale], c.registers[mode2] = scale, changeOnAck
	for n := range c.channels {
		// Every other channel is fully on, and the rest pulse.
		copy(c.registers[firstChannel+4*n:], []byte{0x5A, byte(n%2) * full, 0xA5, 0x07})
		c.commit(n)
	}
	c.update()
}

func (c *Chip) reset() {
	c.registers = [256]byte{mode1: sleep | allCall, mode2: totemPole, 0xE2, 0xE4, 0xE8, allCallAddress: 0xE0, preScale: 0x1E}
	c.pointer, c.written = 0, [Channels]byte{}
	for n := range c.channels {
		c.registers[firstChannel+4*n+3] = full
		c.channels[n] = channel{active: c.setting(n)}
	}
	c.publish()
}

func (c *Chip) breachf(format string, args ...any) {
	c.breach(fmt.Sprintf("the PCA9685 at %#x: ", c.address) + fmt.Sprintf(format, args...))
}
