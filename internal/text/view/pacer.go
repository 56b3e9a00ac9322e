package view

import (
	"sync"
	"time"

	"hanoibot/driver"
	"hanoibot/internal/control"
	"hanoibot/sim"
)

// MachinePace is the pace of real hardware, which a viewer cannot change. A
// pause takes hold after the move.
type MachinePace struct {
	driver.Clock
	*control.Controller
}

// ScaleSpeed changes nothing.
func (MachinePace) ScaleSpeed(float64) float64 { return 1 }

// Pacer holds a virtual clock back to real time, or a multiple of it, so that
// a simulated run can be watched. Its methods may be called from any goroutine.
type Pacer struct {
	mu     sync.Mutex
	now    time.Duration // virtual
	speed  float64
	paused bool
}

const (
	paceEvery                = 5 * time.Millisecond
	slowestPace, fastestPace = 1.0 / 8, 256
)

// NewPacer slows the clock to real time.
func NewPacer(clock *sim.Clock) *Pacer {
	p := &Pacer{now: clock.Now(), speed: 1}
	due := time.Now()
	var hold func()
	hold = func() {
		speed, paused := p.note(clock.Now())
		for ; paused; speed, paused = p.note(clock.Now()) {
			time.Sleep(paceEvery)
		}
		// Time lost to a pause or a busy host is not made up in a rush.
		if time.Since(due) > 10*paceEvery {
			due = time.Now()
		}
		due = due.Add(time.Duration(float64(paceEvery) / speed))
		time.Sleep(time.Until(due))
		clock.At(clock.Now()+paceEvery, hold)
	}
	clock.At(clock.Now()+paceEvery, hold)
	return p
}

func (p *Pacer) note(now time.Duration) (speed float64, paused bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.now = now
	return p.speed, p.paused
}

// Now is the virtual time.
func (p *Pacer) Now() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.now
}

// SetPaused freezes the virtual time, or lets it go on.
func (p *Pacer) SetPaused(paused bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.paused = paused
}

// ScaleSpeed multiplies the pace, within what can be watched, and returns it.
func (p *Pacer) ScaleSpeed(factor float64) float64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.speed = min(max(p.speed*factor, slowestPace), fastestPace)
	return p.speed
}
