package pca9685

import "time"

// The registers.
const (
	mode1          = 0x00
	mode2          = 0x01
	subAddress1    = 0x02
	allCallAddress = 0x05
	firstChannel   = 0x06
	lastChannelEnd = 0x45
	allChannels    = 0xFA
	preScale       = 0xFE
)

// The bits of MODE1.
const (
	restart       = 0x80
	externalClock = 0x40
	autoIncrement = 0x20
	sleep         = 0x10
	sub1          = 0x08
	allCall       = 0x01
)

// The bits of MODE2.
const (
	invert       = 0x10
	changeOnAck  = 0x08
	totemPole    = 0x04
	whenDisabled = 0x03
)

const (
	// full is the bit of ON_H and of OFF_H that overrides the counts.
	full = 0x10
	// softwareReset, sent to address 0, resets every chip on the bus.
	softwareReset = 0x06
	leastPreScale = 3
	wakeTime      = 500 * time.Microsecond
	// wholeChannel marks all four of a channel's registers as written.
	wholeChannel = 0x0F
)

func (c *Chip) mode(bit byte) bool { return c.registers[mode1]&bit != 0 }

// Start reports whether the chip answers: to its own address, to the general
// call, and to the all-call and sub-addresses that MODE1 has on.
func (c *Chip) Start(address uint16) bool {
	c.received, c.generalCall, c.resetting = 0, address == 0, false
	answers := c.generalCall || address == c.address ||
		c.mode(allCall) && address == uint16(c.registers[allCallAddress]>>1)
	for i := range 3 {
		answers = answers || c.mode(sub1>>i) && address == uint16(c.registers[subAddress1+i]>>1)
	}
	return answers
}

// Receive takes a register's number first, and then values.
func (c *Chip) Receive(b byte) {
	c.received++
	switch {
	case c.generalCall:
		c.resetting = c.received == 1 && b == softwareReset
	case c.received == 1:
		c.pointer = b
	default:
		if c.received == 3 && !c.mode(autoIncrement) {
			c.breachf("several bytes all went to register %#02x, since AI is off", c.pointer)
		}
		c.write(c.pointer, b)
		c.advance()
	}
}

// Send reads the register at the pointer.
func (c *Chip) Send() byte {
	value := c.registers[c.pointer]
	c.advance()
	return value
}

// Stop commits the channels that were written, unless MODE2 has them change on acknowledgement.
func (c *Chip) Stop() {
	if c.resetting {
		c.reset()
		return
	}
	if c.registers[mode2]&changeOnAck == 0 {
		c.commitWritten(false)
	}
}

func (c *Chip) advance() {
	switch {
	case !c.mode(autoIncrement):
	case c.pointer == lastChannelEnd || c.pointer == preScale:
		c.pointer = 0
	default:
		c.pointer++
	}
}

func (c *Chip) write(register, value byte) {
	switch {
	case register == mode1:
		c.writeMode1(value)
	case register == mode2:
		c.registers[mode2] = value & 0x1F
		c.publish()
	case register <= allCallAddress:
		c.registers[register] = value &^ 1
	case register <= lastChannelEnd:
		n := int(register-firstChannel) / 4
		c.writeChannels(n, n+1, int(register-firstChannel)%4, value)
	case register >= allChannels && register < preScale:
		c.writeChannels(0, Channels, int(register-allChannels), value)
	case register == preScale && c.mode(sleep):
		c.registers[preScale] = max(value, leastPreScale)
	case register == preScale:
		c.breachf("PRE_SCALE ignored a write, since the chip was not asleep")
	default:
		c.breachf("register %#02x is reserved, and was written", register)
	}
}

// writeChannels sets one of the four registers in each channel from first up to end.
func (c *Chip) writeChannels(first, end, part int, value byte) {
	if c.received == 2 && c.waking() {
		c.breachf("a channel was written within %v of waking, before the oscillator was steady", wakeTime)
	}
	if part%2 == 1 {
		value &= 0x1F
	}
	for n := first; n < end; n++ {
		c.registers[firstChannel+4*n+part] = value
		c.written[n] |= 1 << part
	}
	if c.registers[mode2]&changeOnAck != 0 {
		c.commitWritten(true)
	}
}

func (c *Chip) commitWritten(wholeOnly bool) {
	committed := false
	for n, parts := range c.written {
		if parts == wholeChannel || parts != 0 && !wholeOnly {
			c.commit(n)
			c.written[n], committed = 0, true
		}
	}
	if committed && (c.mode(restart) || !c.counting()) {
		c.registers[mode1] &^= restart
		c.update()
	}
}

func (c *Chip) waking() bool { return !c.mode(sleep) && c.clock.Now() < c.countingFrom }

func (c *Chip) writeMode1(value byte) {
	wasAsleep, asleep := c.mode(sleep), value&sleep != 0
	// Writing 0 clears neither of these, and EXTCLK can be set only during sleep.
	kept := c.registers[mode1] & (restart | externalClock)
	if wasAsleep && asleep && value&externalClock != 0 {
		kept |= externalClock
		c.breachf("EXTCLK was set, and no clock is wired to that pin; only a reset clears it")
	}
	if value&kept&restart != 0 && !asleep {
		if wasAsleep || c.waking() {
			c.breachf("RESTART ignored a write within %v of waking", wakeTime)
		} else {
			kept &^= restart
		}
	}
	switch {
	case asleep && !wasAsleep && c.anyActive():
		kept |= restart
	case wasAsleep && !asleep:
		c.countingFrom = c.clock.Now() + wakeTime
		c.clock.At(c.countingFrom, c.onDue)
	}
	c.registers[mode1] = value&^(restart|externalClock) | kept
	c.update()
}
