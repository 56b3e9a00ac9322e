package grbl

// suspend is how far a hold, an open door or a sleep has got. While it is
// active, the program reads no lines.
type suspend struct {
	atRest, cancellingJog bool

	// The door byte switches the outputs off, and a resume brings them back in stages.
	doorAjar, switchedOff, restoring, restored bool

	spindle spindleStop
}

func (s *suspend) active() bool { return s.atRest || s.cancellingJog || s.doorAjar }

// spindleStop follows a spindle that is stopped for the length of a hold.
type spindleStop int

const (
	spindleRuns spindleStop = iota
	spindleStops
	spindleStopped
	spindleRestarts
	spindleRestartsThenCycle
)

// The waits after the door closes, in dwell steps: 4 s and 1 s.
const (
	spindleSpinUp = 80
	coolantFlow   = 20
)

func (b *Board) openDoor() {
	s := &b.suspend
	b.tell("Check Door")
	if !s.cancellingJog && b.state != asleep {
		if b.state == doorOpen && s.restoring {
			s.switchedOff, s.restoring, s.restored = false, false, false
		}
		b.state = doorOpen
	}
	s.doorAjar = true
}

func (b *Board) beginSuspension() {
	before := b.gcode.outputs
	if len(b.planner.blocks) > 0 {
		before = b.planner.blocks[0].outputs
	}
	if b.isSet(laserMode) && b.state == holding {
		b.suspend.spindle = spindleStops
	}
	b.do(func() bool {
		for b.serve() {
			if !b.suspend.active() {
				return true
			}
			if !b.suspend.atRest || !b.advanceSuspension(before) {
				break
			}
		}
		return false
	})
}

// advanceSuspension takes the next step at rest, and reports whether another may follow at once.
func (b *Board) advanceSuspension(before outputs) bool {
	s := &b.suspend
	switch {
	case b.state != doorOpen && b.state != asleep:
		return b.advanceSpindleStop(before)
	case !s.switchedOff:
		s.switchedOff, s.spindle = true, spindleRuns
		b.commandSpindle(outputs{})
		b.commandCoolant(false)
		return true
	case b.state == asleep:
		b.tell("Sleeping")
		b.goIdle()
		b.do(func() bool {
			b.serve()
			return false // only a reset ends it
		})
	case s.doorAjar:
		s.doorAjar = false // there is no door switch to hold it open
		return true
	case s.restoring && !s.restored:
		b.restoreOutputs(before)
	}
	return false
}

func (b *Board) restoreOutputs(before outputs) {
	s := &b.suspend
	var tasks []task
	stage := func(steps int, act func()) {
		wait := b.dwell(steps, b.serve)
		tasks = append(tasks, once(func() {
			if s.restoring {
				act()
			}
		}), func() bool { return !s.restoring || wait() })
	}
	if b.gcode.spindle != spindleOff && !b.isSet(laserMode) {
		stage(spindleSpinUp, func() { b.commandSpindle(before) })
	}
	if b.gcode.coolant {
		stage(coolantFlow, func() { b.commandCoolant(before.coolant) })
	}
	stage(0, func() { s.restored, b.requests.start = true, true })
	b.do(tasks...)
}

func (b *Board) advanceSpindleStop(before outputs) bool {
	s := &b.suspend
	switch s.spindle {
	case spindleStops:
		s.spindle = spindleRuns
		if b.gcode.spindle != spindleOff {
			s.spindle = spindleStopped
			b.commandSpindle(outputs{})
		}
	case spindleRestarts, spindleRestartsThenCycle:
		b.tell("Restoring spindle")
		// A laser waits for the next move to light it.
		if !b.isSet(laserMode) {
			b.commandSpindle(before)
		}
		b.requests.start = s.spindle == spindleRestartsThenCycle
		s.spindle = spindleRuns
	default:
		return false
	}
	return true
}
