package marlin

import (
	"slices"
	"time"
)

// This file is the firmware's main loop, and the two ways of stopping it.

const (
	// cleaningTime is how long the firmware stands still after M410.
	cleaningTime = time.Second
	// droppingTime is how long version 1.1.6 drops moves instead: 5,000 interrupts at 10 kHz.
	droppingTime = 500 * time.Millisecond
	// A kill leaves the interrupts on for a while, so that its message gets
	// out, and the planner runs on. The motors are released later still.
	killRunOn   = 600 * time.Millisecond
	killRelease = killRunOn + 250*time.Millisecond
)

// A stage is a part of a command. It is called until it reports that it is done.
type stage func() (done bool)

type loop struct {
	running *command // nil between commands
	stages  []stage
	// deaf is set during a wait in which the firmware does not read its port.
	deaf bool

	keepalive, busyAt time.Duration

	cleaning  bool
	cleanAt   time.Duration
	linesOwed int
	// dropping says that each move is thrown away until cleanAt, and releaseOwed that an M84 waits its turn.
	dropping, releaseOwed bool

	haltedAt      time.Duration
	releaseOnHalt bool
}

func (b *Board) runLoop() {
	for {
		b.readLines()
		if b.haltedAt != never || !b.finishCleaning() {
			return
		}
		if b.dropping && b.due(b.cleanAt) {
			b.dropping, b.releaseOwed = false, true
			b.say(`echo:enqueueing "M84 X Y Z E"`)
		}
		if b.running == nil && b.releaseOwed {
			// A command of the firmware's own draws no ok, and this one waits for the moves.
			if len(b.blocks) > 0 {
				return
			}
			b.releaseOwed = false
			b.setMotors(allAxes, false)
		}
		if b.running == nil {
			if len(b.queue) == 0 {
				return
			}
			b.running, b.busyAt = parse(b.queue[0]), b.millis()+b.keepalive
			b.record(b.running.text)
			b.execute(b.running)
		}
		for len(b.stages) > 0 {
			if !b.stages[0]() || b.haltedAt != never {
				return
			}
			b.stages = b.stages[1:]
		}
		if b.haltedAt != never || !b.finishCleaning() {
			return
		}
		b.acknowledge(b.running)
		b.running, b.queue, b.activeAt = nil, slices.Delete(b.queue, 0, 1), b.clock.Now()
	}
}

func (b *Board) acknowledge(c *command) {
	switch {
	case c.code == "M105":
		b.send("ok" + temperatures)
	case !b.config.AdvancedOK:
		b.send("ok\n")
	case c.number == "":
		b.say("ok P%d B%d", plannerMoves-len(b.blocks), queueLines-len(b.queue))
	default:
		b.say("ok %s P%d B%d", c.number, plannerMoves-len(b.blocks), queueLines-len(b.queue))
	}
}

// await adds a stage to the running command.
func (b *Board) await(s stage) { b.stages = append(b.stages, s) }

// then adds a stage that takes no time.
func (b *Board) then(f func()) { b.await(func() bool { f(); return true }) }

func (b *Board) awaitMoves() { b.await(func() bool { return len(b.blocks) == 0 }) }

func (b *Board) awaitTime(d time.Duration) {
	var end time.Duration
	b.then(func() { end = b.millis() + d })
	b.await(func() bool { return b.due(end) })
}

// quickStop is M410. It drops the planner's moves with no braking, and nothing
// else: a command that was waiting, for room or for the moves, goes on afterwards.
func (b *Board) quickStop() {
	b.dropMoves()
	if b.config.Creality116 {
		b.dropping, b.cleanAt = true, b.millis()+droppingTime
		b.plannedSteps, b.atMM = b.countedSteps, b.countedMM()
		return
	}
	b.cleaning, b.cleanAt = true, b.millis()+cleaningTime
}

func (b *Board) finishCleaning() bool {
	if !b.cleaning {
		return true
	}
	if !b.due(b.cleanAt) {
		return false
	}
	b.cleaning = false
	b.plannedSteps, b.atMM = b.countedSteps, b.countedMM()
	for ; b.linesOwed > 0; b.linesOwed-- {
		b.enqueueLine()
	}
	return true
}

func (b *Board) kill(cause string, releaseMotors bool) {
	b.say("echo:%s\nError:Printer halted. kill() called!", cause)
	b.haltedAt, b.releaseOnHalt = b.clock.Now(), releaseMotors
}

// runDown is what a killed board still does. Its fan and pins stay as they are.
func (b *Board) runDown() {
	if !b.due(b.haltedAt + killRunOn) {
		return
	}
	b.dropMoves()
	b.setServo(0)
	if b.releaseOnHalt && b.due(b.haltedAt+killRelease) {
		b.setMotors(allAxes, false)
	}
}
