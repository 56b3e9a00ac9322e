package pca9685

import "time"

// counts is the length of the counter's cycle.
const counts = 4096

// Output is what a load sees on one channel: a steady level, or pulses.
type Output struct {
	// High is the steady level. It is false while there are pulses.
	High bool
	// Width is how long each pulse is high. Both are 0 on a steady level.
	Width, Period time.Duration
}

// Duty is the share of the time for which the output is high.
func (o Output) Duty() float64 {
	switch {
	case o.Period != 0:
		return float64(o.Width) / float64(o.Period)
	case o.High:
		return 1
	}
	return 0
}

// Output is a channel's output now. A write reaches it only when the channel's
// low phase ends, which may be a whole period later. A pin that floats counts as low.
func (c *Chip) Output(channel int) Output { return c.outputs[channel] }

// Watch calls f after outputs have changed: once for all that changed together. It must not sleep.
func (c *Chip) Watch(f func()) { c.watchers = append(c.watchers, f) }

// setting is a channel's four registers, decoded.
type setting struct {
	// rise is the count at which the low phase ends.
	rise int64
	// highCounts runs from 0, which is fully off, to counts, which is fully on.
	highCounts int64
}

type channel struct {
	active, next setting
	waiting      bool // for due, to make next active
	due          time.Duration
}

func (c *Chip) setting(n int) setting {
	r := c.registers[firstChannel+4*n:][:4]
	switch {
	case r[3]&full != 0:
		return setting{}
	case r[1]&full != 0:
		return setting{highCounts: counts}
	}
	on, off := int64(r[1])<<8|int64(r[0]), int64(r[3])<<8|int64(r[2])
	if on == off {
		c.breachf("channel %d has ON equal to OFF", n)
	}
	return setting{rise: on, highCounts: (off - on + counts) % counts}
}

// commit hands a channel's registers to its output, from the end of its low phase.
func (c *Chip) commit(n int) {
	ch := &c.channels[n]
	ch.next = c.setting(n)
	if ch.waiting || ch.next == ch.active {
		return
	}
	ch.waiting = true
	if !c.counting() {
		return
	}
	period, now := c.span(counts), c.clock.Now()
	sinceRise := (now - c.countingFrom + period - c.span(ch.active.rise)) % period
	ch.due = now + period - sinceRise
	if ch.due != c.lastDue {
		c.lastDue = ch.due
		c.clock.At(ch.due, c.onDue)
	}
}

// span is how long so many counts last.
func (c *Chip) span(n int64) time.Duration {
	return time.Duration(n * (int64(c.registers[preScale]) + 1) * int64(time.Second) / c.oscillatorHz)
}

func (c *Chip) counting() bool {
	return !c.mode(sleep|restart|externalClock) && c.clock.Now() >= c.countingFrom
}

func (c *Chip) anyActive() bool {
	for _, ch := range c.channels {
		if ch.waiting && ch.next.highCounts != 0 || !ch.waiting && ch.active.highCounts != 0 {
			return true
		}
	}
	return false
}

// update makes active what has fallen due. With the counter stopped there is no phase to wait for.
func (c *Chip) update() {
	stopped, now := !c.counting(), c.clock.Now()
	for n := range c.channels {
		if ch := &c.channels[n]; ch.waiting && (stopped || ch.due <= now) {
			ch.active, ch.waiting, ch.due = ch.next, false, 0
		}
	}
	c.publish()
}

func (c *Chip) publish() {
	changed, counting := false, c.counting()
	for n := range c.channels {
		var highCounts int64
		if counting {
			highCounts = c.channels[n].active.highCounts
		}
		if output := c.drive(highCounts); output != c.outputs[n] {
			c.outputs[n], changed = output, true
		}
	}
	if changed {
		for _, watcher := range c.watchers {
			watcher()
		}
	}
}

// drive is the output stage, as MODE2 and the OE pin set it.
func (c *Chip) drive(highCounts int64) Output {
	mode := c.registers[mode2]
	if mode&invert != 0 {
		highCounts = counts - highCounts
	}
	switch {
	case mode&totemPole == 0: // An open drain cannot pull its load up.
		return Output{}
	case c.disabled:
		return Output{High: mode&whenDisabled == 1}
	case highCounts == 0 || highCounts == counts:
		return Output{High: highCounts == counts}
	}
	return Output{Width: c.span(highCounts), Period: c.span(counts)}
}
