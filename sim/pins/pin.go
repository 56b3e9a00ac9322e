package pins

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"periph.io/x/conn/v3/gpio"
	"periph.io/x/conn/v3/physic"
	"periph.io/x/conn/v3/pin"
)

const (
	// edgeQueue is how many edges Linux keeps for a line until they are read.
	edgeQueue = 16
	// edgeLatency is how late a program may hear of an edge.
	edgeLatency = 100 * time.Microsecond
	// forEver is where a wait without end gives up, so that a test fails and does not hang.
	forEver = 5 * time.Minute
)

// claim is what periph has made of a pin in this process. The pin itself may
// still be as an earlier process left it.
type claim int

const (
	unclaimed claim = iota
	asInput
	asOutput
)

// Pin is one GPIO pin. It is a [gpio.PinIO].
type Pin struct {
	// Fault, if set, is the error from In and Out, which then change nothing.
	Fault error

	header *Header
	number int

	claim claim
	edge  gpio.Edge
	edges int // not yet waited for

	driven, shorted bool
	output, level   gpio.Level
	pull            gpio.Pull
	contacts        []func() bool
	watchers        []func(gpio.Level)
}

// reclaim also ends the watch for edges, and forgets those that were seen.
func (p *Pin) reclaim(c claim) { p.claim, p.edge, p.edges = c, gpio.NoEdge, 0 }

// Name is such as "GPIO17".
func (p *Pin) Name() string { return "GPIO" + strconv.Itoa(p.number) }

func (p *Pin) String() string { return p.Name() }

// Number is the BCM number.
func (p *Pin) Number() int { return p.number }

// Halt leaves an output driven.
func (p *Pin) Halt() error { return nil }

// Out drives the pin. Through ioctls, a pin that was not yet this process's
// output goes low first, whatever the level.
func (p *Pin) Out(level gpio.Level) error {
	if p.Fault != nil {
		return p.Fault
	}
	if p.claim != asOutput {
		p.reclaim(asOutput)
		if !p.header.MemoryMapped {
			p.drive(gpio.Low)
		}
	}
	p.drive(level)
	return nil
}

// In makes the pin an input. Through ioctls, [gpio.Float] leaves the pull as it
// was, since periph sends no flag for it.
func (p *Pin) In(pull gpio.Pull, edge gpio.Edge) error {
	if p.Fault != nil {
		return p.Fault
	}
	if pull == gpio.PullUp || pull == gpio.PullDown || pull == gpio.Float && p.header.MemoryMapped {
		p.pull = pull
	}
	p.claim, p.driven, p.edge = asInput, false, gpio.NoEdge
	p.Refresh()
	p.edge, p.edges = edge, 0
	return nil
}

// Read returns the level. Through ioctls, it first makes an input with a pull-up
// of any pin that is not an input yet.
func (p *Pin) Read() gpio.Level {
	if p.claim != asInput && !p.header.MemoryMapped {
		if p.driven {
			p.header.breachf("%s was read while it was an output, which made it an input with a pull-up", p.Name())
		}
		if p.In(gpio.PullUp, gpio.NoEdge) != nil {
			return gpio.Low
		}
	}
	if len(p.contacts) > 0 && p.pull != gpio.PullUp {
		p.header.breachf("%s was read without the pull-up that its switch needs", p.Name())
	}
	return p.Level()
}

// WaitForEdge has periph's timeouts, which are the reverse of those that
// [gpio.PinIn] promises: 0 waits for ever, and a negative one not at all.
func (p *Pin) WaitForEdge(timeout time.Duration) bool {
	if p.edge == gpio.NoEdge || timeout < 0 {
		return false
	}
	clock := p.header.clock
	giveUp := clock.Now() + timeout
	if timeout == 0 {
		giveUp += forEver
	}
	for p.Refresh(); p.edges == 0; p.Refresh() {
		if clock.Now() >= giveUp {
			if timeout == 0 {
				p.header.breachf("WaitForEdge(0) on %s would block for ever", p.Name())
			}
			return false
		}
		clock.SleepUntil(min(giveUp, clock.Now()+edgeLatency))
	}
	p.edges--
	return true
}

// Pull is the resistor that is switched on.
func (p *Pin) Pull() gpio.Pull { return p.pull }

// DefaultPull is the pull at boot, which periph does not know through ioctls.
func (p *Pin) DefaultPull() gpio.Pull {
	if !p.header.MemoryMapped {
		return gpio.PullNoChange
	}
	return bootPull(p.number)
}

// PWM fails: a Pi 5 has none through periph, and older ones need root.
func (p *Pin) PWM(gpio.Duty, physic.Frequency) error {
	if p.header.MemoryMapped {
		return fmt.Errorf("bcm283x-gpio (%s): PWM needs root", p.Name())
	}
	return errors.New("PWM() not implemented")
}

// Function calls Read, and so does the same harm to an output.
func (p *Pin) Function() string {
	if p.claim == unclaimed && !p.header.MemoryMapped {
		return string(pin.FuncNone)
	}
	low, high := gpio.IN_LOW, gpio.IN_HIGH
	if p.driven {
		low, high = gpio.OUT_LOW, gpio.OUT_HIGH
	}
	if p.Read() {
		return string(high)
	}
	return string(low)
}
