package grbl

// The motion modes, by their G numbers.
const (
	rapidMotion   = 0
	lineMotion    = 1
	clockwise     = 2
	anticlockwise = 3
	noMotion      = 80
)

// gcodeState is what one line leaves for the next. Its zero value is the state after a reset.
type gcodeState struct {
	motion                        int
	plane, system                 int // counted from G17 and G54
	inches, relative, inverseTime bool
	feed                          float32
	tool                          int
	outputs

	// position is where the last move ends, in machine coordinates.
	position point
	// origin is the work system's, and shift is G92's.
	origin, shift point
	toolLength    float32
}

func (g *gcodeState) workOffset() (offset point) {
	for axis := range axes {
		offset[axis] = g.origin[axis] + g.shift[axis]
	}
	offset[Z] += g.toolLength
	return offset
}

func (g *gcodeState) cuts() bool { return g.motion != rapidMotion && g.motion != noMotion }

// command is a line that is being checked. Nothing is changed until all of it has passed.
type command struct {
	words
	// after is the state that the line leaves.
	after gcodeState
	// path is the places that it goes through.
	path  []point
	rapid bool

	dwellS float32
	// place is for the EEPROM's place of that index, if stores is set.
	place      point
	placeIndex int
	stores     bool
}

func (c *command) millimetres(letter byte) (mm float32, given bool) {
	mm, given = c.take(letter)
	if c.after.inches {
		mm *= mmPerInch
	}
	return mm, given
}

func (b *Board) interpret(c *command, line string, jog bool) status {
	if result := c.split(line); result != ok {
		return result
	}
	if number, _ := c.take('N'); number > 1e7 {
		return errLineNumber
	}
	c.after = b.gcode
	if jog {
		c.after.motion, c.after.inverseTime, c.after.feed = lineMotion, false, 0
	}
	c.setModes()
	if c.codes[systemGroup] != absent {
		c.after.origin = b.eeprom.places[c.after.system]
	}
	if result := c.setFeed(b.gcode.inverseTime); result != ok {
		return result
	}
	if !jog {
		if rpm, given := c.take('S'); given {
			c.after.rpm = rpm
		}
		if tool, given := c.take('T'); given {
			c.after.tool = int(tool)
		}
	}
	if result := c.setToolLength(); result != ok {
		return result
	}
	if result := b.interpretNonModal(c); result != ok {
		return result
	}
	if result := b.interpretMotion(c); result != ok {
		return result
	}
	if c.unused != 0 {
		return errUnusedWord
	}
	return ok
}

func (c *command) setModes() {
	a := &c.after
	for g, given := range c.codes {
		if given == absent {
			continue
		}
		switch number := int(given / 100); group(g) {
		case motionGroup:
			a.motion = number
		case planeGroup:
			a.plane = number - 17
		case systemGroup:
			a.system = number - 54
		case distanceGroup:
			a.relative = given == g91
		case feedModeGroup:
			a.inverseTime = given == g93
		case unitsGroup:
			a.inches = given == g20
		case spindleGroup:
			a.spindle = [...]spindleMode{3: spindleForward, 4: spindleReverse, 5: spindleOff}[number]
		case coolantGroup:
			a.coolant = given == m8
		}
	}
}

// setFeed carries a feed over only from one G94 line to another.
func (c *command) setFeed(wasInverse bool) status {
	a := &c.after
	switch {
	case a.inverseTime && c.moves() && a.cuts() && !c.has('F'):
		return errNoFeed
	case a.inverseTime || wasInverse:
		a.feed, _ = c.take('F')
	case c.has('F'):
		a.feed, _ = c.millimetres('F')
	}
	return ok
}

func (c *command) moves() bool { return c.claimed && c.axisUser == motionGroup }

func (c *command) setToolLength() status {
	switch c.codes[toolLengthGroup] {
	case g431:
		if c.has('X') || c.has('Y') || !c.has('Z') {
			return errToolAxis
		}
		c.after.toolLength, _ = c.millimetres('Z')
	case g49:
		c.after.toolLength = 0
		c.target() // G49 uses up any axis words, and ignores them.
	}
	return ok
}

// target is where the axis words point, in machine coordinates.
func (c *command) target() point {
	a := &c.after
	target, offset := a.position, a.workOffset()
	for axis := range axes {
		switch mm, given := c.millimetres('X' + byte(axis)); {
		case !given:
		case c.codes[nonModalGroup] == g53:
			target[axis] = mm
		case a.relative:
			target[axis] += mm
		default:
			target[axis] = mm + offset[axis]
		}
	}
	return target
}

// rezero returns an offset, changed so that each axis named reads as the line
// says. Others is the other offset that is in force.
func (c *command) rezero(offset, others point) point {
	others[Z] += c.after.toolLength
	for axis := range axes {
		if mm, given := c.millimetres('X' + byte(axis)); given {
			offset[axis] = c.after.position[axis] - others[axis] - mm
		}
	}
	return offset
}

func (b *Board) interpretNonModal(c *command) status {
	a, given := &c.after, c.codes[nonModalGroup]
	if (given == g10 || given == g92) && !c.hasAxes() {
		return errNoAxisWords
	}
	index := placeG28
	if given == g30 || given == g301 {
		index = placeG30
	}
	switch given {
	case g4:
		var found bool
		if c.dwellS, found = c.take('P'); !found {
			return errMissingWord
		}
	case g10:
		return b.interpretG10(c)
	case g28, g30:
		via, end := c.target(), b.eeprom.places[index]
		for axis := range axes {
			if c.hasAxes() && !c.has('X'+byte(axis)) {
				end[axis] = via[axis]
			}
		}
		c.path, c.rapid = []point{via, end}, true
	case g281, g301:
		c.place, c.placeIndex, c.stores = a.position, index, true
	case g53:
		if a.motion != rapidMotion && a.motion != lineMotion {
			return errG53NeedsLine
		}
	case g92:
		a.shift = c.rezero(a.shift, a.origin)
	case g921:
		a.shift = point{}
	}
	return ok
}

func (b *Board) interpretG10(c *command) status {
	form, hasForm := c.take('L')
	system, hasSystem := c.take('P')
	switch {
	case !hasForm && !hasSystem:
		return errMissingWord
	case system >= workSystems+1:
		return errNoSuchSystem
	case form != 20 && (form != 2 || c.has('R')):
		return errUnsupported
	}
	c.placeIndex, c.stores = int(system)-1, true
	if c.placeIndex < 0 {
		c.placeIndex = c.after.system
	}
	c.place = b.eeprom.places[c.placeIndex]
	if form == 20 {
		c.place = c.rezero(c.place, c.after.shift)
	} else {
		for axis := range axes {
			if mm, given := c.millimetres('X' + byte(axis)); given {
				c.place[axis] = mm
			}
		}
	}
	if c.placeIndex == c.after.system {
		c.after.origin = c.place
	}
	return ok
}

func (b *Board) interpretMotion(c *command) status {
	a := &c.after
	switch {
	case a.motion == noMotion && c.hasAxes():
		return errStrayAxisWords
	case !c.moves():
	case a.cuts() && a.feed == 0:
		return errNoFeed
	case a.motion == clockwise || a.motion == anticlockwise:
		return c.traceArc(float64(b.value(arcTolerance)))
	case c.hasAxes():
		c.path, c.rapid = []point{c.target()}, a.motion == rapidMotion
	}
	return ok
}
