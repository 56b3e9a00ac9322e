package pins

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"periph.io/x/conn/v3/i2c"
	"periph.io/x/conn/v3/physic"

	"hanoibot/sim"
)

// Device is a chip on the bus. Each method is called at the moment when that
// part of a transfer ends, and must not sleep.
type Device interface {
	// Start offers an address after a START, and reports whether the chip answers to it.
	Start(address uint16) bool
	// Receive takes a byte from the host.
	Receive(b byte)
	// Send gives the host a byte.
	Send() byte
	// Stop ends a transfer that the chip answered.
	Stop()
}

// Bus is an I2C bus with the host as its only master.
type Bus struct {
	// Fault, if set, sees each transfer first. If it returns an error, the
	// transfer fails with that error's text, and reaches no chip.
	Fault func(address uint16, write []byte) error
	// Overhead is the time that the kernel adds to each transfer. It starts at 0.
	Overhead time.Duration
	// Writes counts the transfers that were answered and read nothing.
	Writes int
	// Handles counts the times that the bus has been opened and not closed.
	Handles int

	clock              *sim.Clock
	number, hz         int
	devices, answering []Device
}

// NewBus returns a bus that was set to hz at boot.
func NewBus(clock *sim.Clock, number, hz int) *Bus {
	return &Bus{clock: clock, number: number, hz: hz}
}

// Attach puts a chip on the bus.
func (b *Bus) Attach(device Device) { b.devices = append(b.devices, device) }

// Detach cuts a chip's wires to the bus. The chip keeps its power.
func (b *Bus) Detach(device Device) {
	b.devices = slices.DeleteFunc(b.devices, func(d Device) bool { return d == device })
}

// Open fails unless this is the bus of that number, and runs at hz or faster.
func (b *Bus) Open(number, hz int) (i2c.BusCloser, error) {
	if number != b.number {
		return nil, fmt.Errorf("there is no I2C bus %d; set driver.i2c_bus to %d", number, b.number)
	}
	if hz > b.hz {
		return nil, fmt.Errorf("I2C bus %d runs at %d Hz, and the rig needs %d; put dtparam=i2c_arm_baudrate=%[3]d "+
			"in config.txt and reboot, or set driver.i2c_hz to %[2]d", number, b.hz, hz)
	}
	b.Handles++
	return &handle{bus: b}, nil
}

// A byte takes eight clocks and one more for its acknowledgement. START and STOP take about one each.
const byteClocks = 9

var errNoAcknowledgement = errors.New("remote I/O error")

func (b *Bus) transfer(address uint16, write, read []byte) error {
	began, clocks := b.clock.Now()+b.Overhead, time.Duration(0)
	pass := func(more time.Duration) {
		clocks += more
		b.clock.SleepUntil(began + clocks*time.Second/time.Duration(b.hz))
	}

	pass(1 + byteClocks)
	if err := b.call(address, write); err != nil {
		pass(1)
		return err
	}
	for _, value := range write {
		pass(byteClocks)
		for _, device := range b.answering {
			device.Receive(value)
		}
	}
	if len(write) > 0 && len(read) > 0 {
		pass(1 + byteClocks) // the repeated START, and the address again
	}
	for i := range read {
		pass(byteClocks)
		// The line is low if any chip pulls it low.
		read[i] = 0xFF
		for _, device := range b.answering {
			read[i] &= device.Send()
		}
	}
	pass(1)
	for _, device := range b.answering {
		device.Stop()
	}
	if len(read) == 0 {
		b.Writes++
	}
	return nil
}

// call finds the chips that answer to an address.
func (b *Bus) call(address uint16, write []byte) error {
	if b.Fault != nil {
		if err := b.Fault(address, write); err != nil {
			return err
		}
	}
	b.answering = b.answering[:0]
	for _, device := range b.devices {
		if device.Start(address) {
			b.answering = append(b.answering, device)
		}
	}
	if len(b.answering) == 0 {
		return errNoAcknowledgement
	}
	return nil
}

// handle is an open /dev/i2c-N.
type handle struct {
	bus    *Bus
	closed bool
}

func (h *handle) String() string { return fmt.Sprintf("I2C%d", h.bus.number) }

func (h *handle) Tx(address uint16, write, read []byte) error {
	switch {
	case address >= 0x80:
		return flattened("invalid address")
	case len(write) == 0 && len(read) == 0:
		return nil
	case h.closed:
		return flattened("bad file descriptor")
	}
	if err := h.bus.transfer(address, write, read); err != nil {
		return flattened(err.Error())
	}
	return nil
}

func (h *handle) SetSpeed(physic.Frequency) error { return flattened("not supported") }

func (h *handle) Close() error {
	if h.closed {
		return flattened("file already closed")
	}
	h.closed = true
	h.bus.Handles--
	return nil
}

// flattened is an error as periph reports it: text, with no errno left inside.
func flattened(text string) error { return errors.New("sysfs-i2c: " + text) }
