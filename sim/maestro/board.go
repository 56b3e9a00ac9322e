// Package maestro emulates a Pololu Maestro servo controller, as a host meets it over USB.
package maestro

import (
	"time"

	"hanoibot/sim"
	"hanoibot/sim/servo"
)

// Targets and positions are in quarters of a microsecond.
const (
	quarter                = time.Microsecond / 4
	factoryMin, factoryMax = 992 * 4, 2000 * 4
	highFrom               = 6000      // on a digital output
	speedUnit              = 25 * 4    // each second
	accelUnit              = 312.5 * 4 // each second squared
)

const (
	microChannels   = 6
	factoryDevice   = 12
	maxAcceleration = 255
	rampStep        = 10 * time.Millisecond
)

// The error bits that the board raises by itself.
const (
	crcError      = 1 << 3
	protocolError = 1 << 4
)

// Board is a Micro Maestro if it has six channels, and otherwise a Mini. Its
// fields, and the methods that begin with Set, are what Pololu's own program
// changes and no serial command can.
type Board struct {
	// UARTMode is the factory's serial mode, in which commands over USB go unheard.
	// Otherwise the mode is USB Dual Port.
	UARTMode bool
	// OnTTLPort says that the host has opened the wrong one of the two ports,
	// which leads only to the TX and RX pins.
	OnTTLPort bool
	// Device is the board's number in the Pololu protocol. It starts at 12.
	Device byte
	// CRC says that each command must end in a check byte.
	CRC bool
	// OnCommand, if set, sees each command that is obeyed, in its compact form. It must not keep the bytes.
	OnCommand func(command []byte)

	clock    *sim.Clock
	reply    func(bytes string)
	channels []channel
	errors   uint16

	packet  []byte
	notOurs bool // while another device's command goes by
	ramping bool
	onRamp  func()
}

// Wire is what is plugged into a channel. Either function may be nil.
type Wire struct {
	// Asked sees each target in microseconds, before the channel's limits cut it down.
	Asked func(us float64)
	// Carry sees the pin: a width of 0 is low, and one of [servo.Frame] high.
	Carry func(width time.Duration)
}

type mode int

const (
	servoMode mode = iota
	outputMode
	inputMode
)

type channel struct {
	mode                 mode
	min, max             int
	wire                 Wire
	target, speed, accel int
	ramp                 servo.Ramp
}

// New returns a board as it leaves the factory. It sends its answers through reply.
func New(clock *sim.Clock, channels int, reply func(bytes string)) *Board {
	b := &Board{clock: clock, reply: reply, channels: make([]channel, channels)}
	b.onRamp = b.stepRamps
	b.FactoryReset()
	return b
}

// Plug connects something to a channel.
func (b *Board) Plug(channel int, wire Wire) { b.channels[channel].wire = wire }

// FactoryReset puts the factory's settings back, and restarts the board: UART
// mode, and every channel a servo of 992 to 2000 µs whose home is off.
func (b *Board) FactoryReset() {
	b.UARTMode, b.Device, b.CRC = true, factoryDevice, false
	for n := range b.channels {
		c := &b.channels[n]
		c.mode, c.min, c.max = servoMode, factoryMin, factoryMax
	}
	b.Restart()
}

// Restart is a dip in the board's supply. It keeps its settings, and raises no error.
func (b *Board) Restart() {
	b.errors, b.packet, b.notOurs = 0, nil, false
	for n := range b.channels {
		b.channels[n].speed, b.channels[n].accel = 0, 0
	}
	b.goHome()
}

// LimitStepUS is the unit of a channel's Min and Max: 64 quarters of a microsecond.
const LimitStepUS = 16

// SetServo makes a channel a servo's, whose targets are silently held within limits.
// Each is stored as a byte of LimitStepUS, and so rounded down.
func (b *Board) SetServo(channel int, minUS, maxUS float64) {
	c := &b.channels[channel]
	c.min, c.max = 4*LimitStepUS*int(minUS/LimitStepUS), 4*LimitStepUS*int(maxUS/LimitStepUS)
	b.setMode(c, servoMode)
}

// SetOutput makes a channel a digital output.
func (b *Board) SetOutput(channel int) { b.setMode(&b.channels[channel], outputMode) }

// SetInput makes a channel an input, which ignores targets and reads 0.
func (b *Board) SetInput(channel int) { b.setMode(&b.channels[channel], inputMode) }

func (b *Board) setMode(c *channel, m mode) {
	c.mode = m
	b.aim(c, 0)
}

// Ramp gives a channel's limits of speed and acceleration, in the protocol's units.
func (b *Board) Ramp(channel int) (speed, acceleration int) {
	return b.channels[channel].speed, b.channels[channel].accel
}

// SetRamp sets those limits, as an earlier program may have left them.
func (b *Board) SetRamp(channel, speed, acceleration int) {
	b.channels[channel].speed, b.channels[channel].accel = speed, acceleration
}

// Raise sets error bits and, as every error does, sends the outputs home.
func (b *Board) Raise(bits uint16) {
	b.errors |= bits
	b.goHome()
}

// goHome switches every channel off, which is the home that the factory gives it.
func (b *Board) goHome() {
	for n := range b.channels {
		b.aim(&b.channels[n], 0)
	}
}
