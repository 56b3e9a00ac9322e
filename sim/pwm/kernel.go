// Package pwm emulates /sys/class/pwm on a Raspberry Pi, with the kernel's own errors.
package pwm

import (
	"fmt"
	"slices"
	"time"

	"hanoibot/sim"
)

// Kernel is the PWM chips, and the files that lead to them. It starts as a Pi 5 on kernel 6.6.
type Kernel struct {
	// UdevDelay is how long after its export a channel's files can be written. It
	// starts at 100 ms. They are missing for the first tenth of it, and then root's.
	UdevDelay time.Duration
	// Forbidden says that the user is not in the gpio group, so that every write fails.
	Forbidden bool
	// Fault, if set, sees each write first. An error from it fails the write.
	Fault func(name, text string) error

	clock  *sim.Clock
	breach func(text string)
	output func(pin int, width, period time.Duration)

	board  board
	routed []int
	chips  []*chip
}

type board int

const (
	pi5Kernel66 board = iota
	pi5Kernel612
	pi4
)

// The devices behind the chips.
const (
	pi4Header = "fe20c000.pwm"
	pi5Header = "1f00098000.pwm"
	pi5Fan    = "1f0009c000.pwm"
	pi5Own    = "107d517a80.pwm" // the processor's, which reaches no pin
	// fanChannel belongs to the fan's own driver.
	fanChannel = 3
)

type chip struct {
	name, device string
	channels     []channel
}

func (c *chip) onHeader() bool { return c.device == pi4Header || c.device == pi5Header }

type channel struct {
	state
	exported             bool
	visibleAt, allowedAt time.Duration
}

// state outlives an unexport, as it does in the kernel.
type state struct {
	period, duty      time.Duration
	enabled, inverted bool
}

// New boots a Pi whose overlay routes PWM to the given pins. It calls output
// with what a pin carries: a width of 0 is low, and one of the whole period high.
func New(clock *sim.Clock, pins []int, output func(pin int, width, period time.Duration), breach func(text string)) *Kernel {
	k := &Kernel{UdevDelay: 100 * time.Millisecond, clock: clock, routed: pins, output: output, breach: breach}
	k.boot(pi5Kernel66)
	return k
}

// BootPi4 starts afresh as a Pi 4, which has one chip of two channels.
func (k *Kernel) BootPi4() { k.boot(pi4) }

// BootPi5Kernel66 starts afresh with the header on pwmchip2, between two other chips.
func (k *Kernel) BootPi5Kernel66() { k.boot(pi5Kernel66) }

// BootPi5Kernel612 starts afresh with the header on pwmchip0, and the fan on pwmchip1.
func (k *Kernel) BootPi5Kernel612() { k.boot(pi5Kernel612) }

// Overlay starts afresh with PWM routed to these pins. With none there is no
// overlay, and on a Pi 5 the fan's chip takes the number of the header's.
func (k *Kernel) Overlay(pins ...int) {
	k.silence()
	k.routed = pins
	k.boot(k.board)
}

func (k *Kernel) silence() {
	for _, pin := range k.routed {
		k.output(pin, 0, 0)
	}
}

func (k *Kernel) boot(b board) {
	k.silence()
	k.board, k.chips = b, nil
	number := 0
	for _, device := range [...][]string{
		pi5Kernel66: {pi5Own, pi5Header, pi5Fan}, pi5Kernel612: {pi5Header, pi5Fan}, pi4: {pi4Header},
	}[b] {
		c := &chip{name: fmt.Sprint("pwmchip", number), device: device, channels: make([]channel, 4)}
		if c.onHeader() && len(k.routed) == 0 {
			continue
		}
		if device == pi4Header || device == pi5Own {
			c.channels = c.channels[:2]
		}
		k.chips = append(k.chips, c)
		// The older kernel numbers a chip by the channels that come before it.
		if number++; b == pi5Kernel66 {
			number += len(c.channels) - 1
		}
	}
}

// channelOf returns the channel that drives a pin, or nil.
func (k *Kernel) channelOf(pin int) *channel {
	n := slices.Index([]int{12, 13, 18, 19}, pin)
	for _, c := range k.chips {
		if c.onHeader() && n >= 0 {
			return &c.channels[n%len(c.channels)]
		}
	}
	return nil
}

// Leave sets a pin's channel as a program that has since crashed left it:
// exported, and perhaps still pulsing. It panics if the pin has no channel.
func (k *Kernel) Leave(pin int, period, duty time.Duration, enabled, inverted bool) {
	ch := k.channelOf(pin)
	*ch = channel{state: state{period, duty, enabled, inverted}, exported: true}
	k.publish(ch)
}

// Exported lists the channels that are exported, as "pwmchip2/pwm3".
func (k *Kernel) Exported() []string {
	var names []string
	for _, c := range k.chips {
		for n, ch := range c.channels {
			if ch.exported {
				names = append(names, fmt.Sprintf("%s/pwm%d", c.name, n))
			}
		}
	}
	return names
}

func (k *Kernel) publish(ch *channel) {
	width := ch.duty
	if ch.inverted {
		width = ch.period - ch.duty
	}
	if !ch.exported || !ch.enabled {
		width = 0
	}
	for _, pin := range k.routed {
		if k.channelOf(pin) == ch {
			k.output(pin, width, ch.period)
		}
	}
}
