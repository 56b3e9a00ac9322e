package host

import (
	"runtime"
	"time"

	"hanoibot/driver"
)

// spinFor is how early a sleep ends, so that the rest can be spun away. Linux
// wakes a thread about 100 µs late, and 160 µs at the 99th percentile.
const spinFor = 150 * time.Microsecond

// NewClock returns the real clock, exact enough to pace steps, which Go's own
// timers are not: they round short waits up to a millisecond. It locks the
// calling goroutine, which must be the one that sleeps, to its thread for good,
// and raises that thread's priority.
//
// With one core it never spins, since that would starve everything else,
// whoever calls Stop included.
func NewClock(cores int) driver.Clock {
	runtime.LockOSThread()
	c := &clock{priority: newPriority(cores), start: time.Now(), sleep: newSleep()}
	if cores > 1 {
		c.spin = spinFor
	}
	return c
}

type clock struct {
	start    time.Time
	spin     time.Duration
	sleep    func(now, until time.Duration)
	priority *priority
}

func (c *clock) Now() time.Duration { return time.Since(c.start) }

func (c *clock) SleepUntil(t time.Duration) {
	now := c.Now()
	// A thread that has fallen behind never waits, and needs this most.
	c.priority.keep(now)
	for ; now < t; now = c.Now() {
		if wake := t - c.spin; now < wake {
			c.sleep(now, wake)
		}
	}
}
