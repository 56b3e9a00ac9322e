package grbl

import (
	"strconv"
	"time"
)

// alarmSilence is how long the firmware does nothing after it has named an alarm.
const alarmSilence = 500 * time.Millisecond

// requests are what interrupts leave for the main program. Two of a kind are one.
type requests struct {
	reset, report, start, stopped bool
	hold, cancelJog, door, sleep  bool
	// overrides has a bit for each byte from firstOverride up.
	overrides uint32
}

// takeRealTime acts on a byte that is not part of any line, and reports whether c was one.
func (b *Board) takeRealTime(c byte) bool {
	r := &b.requests
	switch {
	case c == 0x18:
		b.killFromInterrupt()
	case c == '?':
		r.report = true
	case c == '~':
		r.start = true
	case c == '!':
		r.hold = true
	case c == 0x84:
		r.door = true
	case c == 0x85:
		r.cancelJog = r.cancelJog || b.state == jogging
	case c >= firstOverride && c <= toggleFlood:
		r.overrides |= 1 << (c - firstOverride)
	default:
		return c >= 0x80
	}
	return true
}

// kill is the part of a reset that cannot wait: the pins go off, and motion stops dead.
func (b *Board) kill() {
	if b.requests.reset || !b.program.booted {
		return
	}
	b.requests.reset = true
	b.setSpindle(0)
	b.setCoolant(false)
	switch {
	case b.state == homing:
		if b.alarm == 0 {
			b.alarm = alarmResetHoming
		}
	case b.state == running || b.state == jogging || b.slicer.braking:
		b.alarm = alarmResetMoving
	default:
		return
	}
	b.goIdle()
}

// killFromInterrupt sits out the motors' idle delay with interrupts off.
func (b *Board) killFromInterrupt() {
	before := max(b.program.busyUntil, b.clock.Now())
	b.kill()
	if delay := b.program.busyUntil - before; delay > 0 {
		b.blockInterrupts(delay)
	}
}

// checkpoint is a task that serves all requests, and lasts as long as a hold does.
func (b *Board) checkpoint() bool {
	if !b.serve() {
		return false
	}
	if b.suspend.active() {
		b.beginSuspension()
		return false
	}
	return true
}

// serve is a task that serves the requests that are waiting.
func (b *Board) serve() bool {
	switch {
	case b.alarm != 0:
		b.announceAlarm()
		return false
	case b.requests.reset:
		b.do(once(b.abort))
		return false
	}
	if r := b.requests; r != (requests{}) {
		b.requests = requests{}
		if r.report {
			b.reportStatus()
		}
		if r.hold || r.cancelJog || r.door || r.sleep {
			b.interruptMotion(r)
		}
		if r.start && !r.hold && !r.cancelJog && !r.door {
			b.startCycle()
		}
		if r.stopped {
			b.endCycle()
		}
		if r.overrides != 0 {
			b.override(r.overrides)
		}
	}
	if b.state.busy() || b.state == asleep {
		b.slice()
	}
	return true
}

func (b *Board) announceAlarm() {
	b.state, b.homed, b.lastAlarm = locked, false, b.alarm
	b.say("ALARM:" + strconv.Itoa(int(b.alarm)))
	b.spend(alarmSilence)
	dismiss := once(func() { b.alarm = 0 })
	if b.alarm != alarmHardLimit && b.alarm != alarmSoftLimit {
		b.do(dismiss)
		return
	}
	b.do(once(func() {
		b.tell("Reset to continue")
		// This also loses a reset that the host sent during the silence.
		b.requests.reset = false
	}), func() bool { return b.requests.reset }, dismiss)
}

func (b *Board) interruptMotion(r requests) {
	s := &b.suspend
	if b.state != locked && b.state != checking {
		switch b.state {
		case running, jogging:
			b.slicer.braking = true
			s.cancellingJog = b.state == jogging
		case idle:
			*s = suspend{atRest: true}
		}
		if r.hold && b.state != doorOpen && b.state != jogging && b.state != asleep {
			b.state = holding
		}
		if r.door {
			b.openDoor()
		}
	}
	if r.sleep {
		s.atRest = s.atRest || b.state == locked
		b.state = asleep
	}
}

func (b *Board) startCycle() {
	s := &b.suspend
	if b.state == doorOpen && !s.doorAjar {
		if s.restored {
			b.state = idle
		} else if s.switchedOff {
			s.restoring = true
		}
	}
	switch {
	case b.state == holding && s.atRest && s.spindle != spindleRuns:
		s.spindle = spindleRestartsThenCycle
	case b.state == idle || b.state == holding && s.atRest:
		*s = suspend{}
		b.slicer.braking, b.slicer.finished = false, false
		b.state = idle
		if len(b.planner.blocks) > 0 {
			b.state = running
			b.startSteps()
		}
	}
}

func (b *Board) endCycle() {
	s := &b.suspend
	b.slicer.speed = 0
	if (b.state == holding || b.state == doorOpen || b.state == asleep) && !b.softLimit && !s.cancellingJog {
		s.atRest = s.atRest || b.slicer.braking
		b.slicer.braking = false
		return
	}
	if s.cancellingJog {
		b.planner, b.slicer = planner{}, slicer{}
		b.goIdle()
		b.adoptPosition()
	}
	if s.doorAjar {
		s.cancellingJog, s.atRest, b.state = false, true, doorOpen
		return
	}
	*s, b.state = suspend{}, idle
}
