package grbl

import (
	"slices"
	"time"
)

// The firmware has one main program, which blocks, and interrupts that leave
// requests for it. Nothing here may sleep, so the main program is a stack of
// the tasks that it has yet to finish. With none left, it reads the next line.

// task reports whether it has finished. One that has not is called again after
// the tasks that it added, or else after the next interrupt.
type task func() (finished bool)

func once(act func()) task {
	return func() bool {
		act()
		return true
	}
}

type program struct {
	tasks     []task // the next one last
	busyUntil time.Duration
	wake      timer
	// booted is false while the board is off or in its bootloader.
	booted bool
	// entered keeps an interrupt that the program causes from running it again.
	entered bool
}

// do puts tasks, in their order, before all that are waiting.
func (b *Board) do(tasks ...task) {
	for _, t := range slices.Backward(tasks) {
		b.program.tasks = append(b.program.tasks, t)
	}
}

// spend keeps the main program from doing anything else for a time.
func (b *Board) spend(d time.Duration) {
	b.program.busyUntil = max(b.program.busyUntil, b.clock.Now()) + d
}

// What the processor's work costs. These are fitted to the pace of the answers
// in the recorded dialogues, and to the times of legs made of very short moves.
const (
	timePerWord      = 330 * time.Microsecond
	timePerMove      = 500 * time.Microsecond
	timePerReplan    = 100 * time.Microsecond // for each block whose speed may rise
	timePerInterrupt = 22 * time.Microsecond
	timePerSegment   = 400 * time.Microsecond
)

// compute spends the time that some work takes, beside the stepper's interrupts.
func (b *Board) compute(work time.Duration) {
	if s := &b.stepper; s.running && len(s.segments) > 0 {
		period := s.segments[0].period
		work = work * period / max(period-timePerInterrupt, period/3)
	}
	b.spend(work)
}

func (b *Board) pause(d time.Duration) task { return once(func() { b.spend(d) }) }

// run lets the main program go as far as it can at this instant.
func (b *Board) run() {
	p := &b.program
	if p.entered || !b.powered {
		return
	}
	p.entered = true
	for b.clock.Now() >= p.busyUntil {
		b.finishRelease()
		// The firmware's waits spin, so one that has changed the state looks again.
		if before := b.state; !b.advance() && b.state == before {
			break
		}
	}
	if p.busyUntil > b.clock.Now() || b.pins.releasing {
		p.wake.set(p.busyUntil)
	}
	p.entered = false
}

// advance reports whether there may be more to do.
func (b *Board) advance() bool {
	p := &b.program
	top := len(p.tasks) - 1
	if top < 0 {
		b.readLine()
		return len(p.tasks) > 0
	}
	current := p.tasks[top]
	p.tasks = p.tasks[:top]
	if current() {
		return true
	}
	p.tasks = slices.Insert(p.tasks, top, current)
	return len(p.tasks) > top+1
}

// synchronise is a task that waits for all queued motion to end.
func (b *Board) synchronise() bool {
	b.startIfQueued()
	return b.checkpoint() && len(b.planner.blocks) == 0 && b.state != running
}

func (b *Board) startIfQueued() {
	if len(b.planner.blocks) > 0 {
		b.requests.start = true
	}
}

// dwell waits in whole steps of 50 ms, and heeds requests only between them.
func (b *Board) dwell(steps int, between task) task {
	return func() bool {
		if steps <= 0 {
			return true
		}
		steps--
		b.do(between, b.pause(dwellStep))
		return false
	}
}

const dwellStep = 50 * time.Millisecond
