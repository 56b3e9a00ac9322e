package grbl

import (
	"time"

	"hanoibot/sim"
)

// timer is an alarm that can be moved or called off, which the clock's cannot.
type timer struct {
	clock *sim.Clock
	check func()
	due   time.Duration
	armed bool
}

func (t *timer) start(clock *sim.Clock, ring func()) {
	t.clock = clock
	t.check = func() {
		if t.armed && clock.Now() >= t.due {
			t.armed = false
			ring()
		}
	}
}

func (t *timer) set(due time.Duration) {
	if !t.armed || t.due != due {
		t.due, t.armed = due, true
		t.clock.At(due, t.check)
	}
}

func (t *timer) stop() { t.armed = false }
