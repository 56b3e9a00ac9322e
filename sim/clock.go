package sim

import "time"

// Clock is virtual time: it advances only when someone sleeps on it, so a run
// takes no longer than its arithmetic and is the same every time. The zero
// value is ready. It belongs to one goroutine.
type Clock struct {
	now time.Duration
	// The pending alarms lie in a ring from first, the soonest first. Its length is a power of two.
	ring           []alarm
	first, pending int
}

type alarm struct {
	at time.Duration
	f  func()
}

func (c *Clock) nth(n int) *alarm { return &c.ring[(c.first+n)&(len(c.ring)-1)] }

// Now is the time that has been slept so far.
func (c *Clock) Now() time.Duration { return c.now }

// SleepUntil advances to t, and on the way calls the functions that fall due.
func (c *Clock) SleepUntil(t time.Duration) {
	for c.pending > 0 && c.nth(0).at <= t {
		due := *c.nth(0)
		c.first, c.pending = c.first+1, c.pending-1
		c.now = max(c.now, due.at)
		due.f()
	}
	c.now = max(c.now, t)
}

// At calls f when a sleep reaches t. Functions that are due together are
// called in the order in which they were given. They must not sleep.
func (c *Clock) At(t time.Duration, f func()) {
	if c.pending == len(c.ring) {
		wider := make([]alarm, max(16, 2*len(c.ring)))
		for n := range c.pending {
			wider[n] = *c.nth(n)
		}
		c.ring, c.first = wider, 0
	}
	// Room is made from the nearer end: a motor's next tick belongs near the
	// front, and each byte of a long write near the back.
	n := c.pending
	if n > 0 && t < c.nth(n/2).at {
		c.first--
		for n = 0; c.nth(n+1).at <= t; n++ {
			*c.nth(n) = *c.nth(n + 1)
		}
	} else {
		for ; n > 0 && c.nth(n-1).at > t; n-- {
			*c.nth(n) = *c.nth(n - 1)
		}
	}
	*c.nth(n) = alarm{t, f}
	c.pending++
}

// Every calls f once a period, until release is called.
func (c *Clock) Every(period time.Duration, f func()) (release func()) {
	released := false
	var beat func()
	beat = func() {
		if !released {
			c.At(c.now+period, beat)
			f()
		}
	}
	c.At(c.now+period, beat)
	return func() { released = true }
}
