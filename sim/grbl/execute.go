package grbl

import "math"

// executeGCode checks a line, and leaves the program the tasks that carry it out.
func (b *Board) executeGCode(line string, jog bool) status {
	c := new(command)
	if result := b.interpret(c, line, jog); result != ok {
		return result
	}
	if jog {
		return b.jog(c)
	}
	before, after := b.gcode, c.after
	wanted := after.outputs
	if b.isSet(laserMode) && !after.cuts() {
		wanted.rpm = 0
	}
	// The pins' own state changes only when they do.
	b.gcode = after
	b.gcode.spindle, b.gcode.coolant = before.spindle, before.coolant

	// The order is the firmware's, whatever the order of the words.
	tasks := b.switchOutputs(c, &before, wanted)
	if c.codes[nonModalGroup] == g4 && b.state != checking {
		steps := math.Ceil(float64(c.dwellS * 20))
		tasks = append(tasks, b.synchronise, b.dwell(int(min(steps, math.MaxUint16)), b.checkpoint))
	}
	if c.stores {
		tasks = append(tasks, b.synchronise, once(func() { b.storePlace(c.placeIndex, c.place) }))
	}
	if nonModal := c.codes[nonModalGroup]; nonModal == g92 || nonModal == g921 || nonModal == g10 && c.placeIndex == after.system ||
		after.system != before.system || after.toolLength != before.toolLength {
		tasks = append(tasks, b.atRest(func() { b.untilOffset = 0 }))
	}
	for _, target := range c.path {
		m := move{target: target, feed: after.feed, rapid: c.rapid, inverseTime: after.inverseTime, outputs: wanted}
		if m.inverseTime {
			m.feed *= float32(len(c.path))
		}
		tasks = append(tasks, b.queue(m))
		b.gcode.position = target
	}
	switch c.codes[flowGroup] {
	case absent, m1:
	case m0:
		tasks = append(tasks, b.atRest(func() { b.requests.hold = true }), b.checkpoint)
	default:
		tasks = append(tasks, b.synchronise, once(b.endProgram))
	}
	b.do(tasks...)
	return ok
}

// atRest is a task that acts once motion has ended, unless the program is only being checked.
func (b *Board) atRest(act func()) task {
	return func() bool {
		if b.state == checking {
			return true
		}
		if !b.synchronise() {
			return false
		}
		act()
		return true
	}
}

func (b *Board) switchOutputs(c *command, before *gcodeState, wanted outputs) (tasks []task) {
	newSpeed := c.after.rpm != before.rpm
	if b.isSet(laserMode) {
		// A move carries its own power, and G0 has none.
		switched := before.spindle == spindleForward && before.cuts() != c.after.cuts()
		newSpeed = (newSpeed || switched) && (!c.moves() || !c.hasAxes())
	}
	if newSpeed && before.spindle != spindleOff {
		tasks = append(tasks, b.atRest(func() { b.commandSpindle(outputs{spindle: before.spindle, rpm: wanted.rpm}) }))
	}
	if wanted.spindle != before.spindle {
		tasks = append(tasks, b.atRest(func() { b.commandSpindle(wanted) }), once(func() { b.gcode.spindle = wanted.spindle }))
	}
	if wanted.coolant != before.coolant {
		tasks = append(tasks, b.atRest(func() { b.commandCoolant(wanted.coolant) }), once(func() { b.gcode.coolant = wanted.coolant }))
	}
	return tasks
}

// endProgram keeps the units, the feed, the speed and G92.
func (b *Board) endProgram() {
	g := &b.gcode
	g.motion, g.plane, g.system, g.relative, g.inverseTime = lineMotion, 0, 0, false, false
	g.spindle, g.coolant, g.origin = spindleOff, false, b.eeprom.places[0]
	b.overrides, b.untilOffset = noOverrides, 0
	if b.state != checking {
		b.commandSpindle(outputs{})
		b.commandCoolant(false)
	}
	b.tell("Pgm End")
}

// jog moves without changing any mode, and starts at once.
func (b *Board) jog(c *command) status {
	if !c.has('F') {
		return errNoFeed
	}
	for g, given := range c.codes {
		if given != absent && group(g) != distanceGroup && group(g) != unitsGroup && given != g53 {
			return errBadJog
		}
	}
	m := move{target: c.target(), feed: c.after.feed, fixedFeed: true, outputs: b.gcode.outputs}
	if b.keepsSoftLimits() && b.outOfTravel(m.target) {
		return errJogTooFar
	}
	b.do(b.queue(m), once(func() {
		b.gcode.position = m.target
		if b.state == idle && len(b.planner.blocks) > 0 {
			b.state = jogging
			b.startSteps()
		}
	}))
	return ok
}
