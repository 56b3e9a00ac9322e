package grbl

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

const mmPerInch = 25.4

// decimal rounds halves away from zero in single precision, as the firmware's printing does.
func decimal(value float32, places int) string {
	scaled, left := float32(math.Abs(float64(value))), places
	for ; left >= 2; left -= 2 {
		scaled = float32(scaled * 100)
	}
	if left == 1 {
		scaled = float32(scaled * 10)
	}
	text := strconv.FormatFloat(math.Floor(float64(scaled+0.5))/math.Pow10(places), 'f', places, 64)
	if value < 0 {
		return "-" + text
	}
	return text
}

// inUnits prints a length or a feed, with one more place in inches.
func (b *Board) inUnits(mm float32, places int) string {
	if b.isSet(reportInches) {
		return decimal(mm/mmPerInch, places+1)
	}
	return decimal(mm, places)
}

func (b *Board) coordinates(p point) string {
	return b.inUnits(p[X], 3) + "," + b.inUnits(p[Y], 3) + "," + b.inUnits(p[Z], 3)
}

func (b *Board) stateName() string {
	switch s := &b.suspend; {
	case b.state == holding && s.atRest:
		return "Hold:0"
	case b.state != doorOpen:
		return [...]string{
			idle: "Idle", running: "Run", holding: "Hold:1", jogging: "Jog",
			homing: "Home", locked: "Alarm", checking: "Check", asleep: "Sleep",
		}[b.state]
	case s.restoring:
		return "Door:3"
	case !s.switchedOff:
		return "Door:2"
	case s.doorAjar:
		return "Door:1"
	}
	return "Door:0"
}

func (b *Board) reportStatus() {
	b.catchUp()
	b.senseSwitches()
	at, frame, offset := b.machinePosition(), "|MPos:", b.gcode.workOffset()
	if !b.bit(reportMask, 0) {
		frame = "|WPos:"
		for axis := range axes {
			at[axis] -= offset[axis]
		}
	}
	report := "<" + b.stateName() + frame + b.coordinates(at)
	if b.bit(reportMask, 1) {
		report += fmt.Sprintf("|Bf:%d,%d", b.traits().blocks-len(b.planner.blocks), b.traits().bytes-len(b.uart.received))
	}
	// The feed is that of the last segment cut, and so up to 50 ms ahead of the machine.
	var feed float32
	if b.state.busy() {
		feed = float32(b.slicer.speed * 60)
	}
	report += "|FS:" + b.inUnits(feed, 0) + "," + decimal(b.spindleRPM, 0)
	tripped := b.tripped()
	report += letters("|Pn:", "PXYZRE", b.isSet(invertProbe) != (b.Probe != nil && b.Probe()), tripped[X], tripped[Y], tripped[Z], strings.Contains(b.inputs, "R"), strings.Contains(b.inputs, "E"))

	if b.fallsDue(&b.untilOffset, 30) {
		report += "|WCO:" + b.coordinates(offset)
		b.untilOverrides = max(b.untilOverrides, 1)
	}
	if b.fallsDue(&b.untilOverrides, 20) {
		o, turning := b.overrides, b.pins.spindle != 0
		report += fmt.Sprintf("|Ov:%d,%d,%d", o.feed, o.rapid, o.spindle)
		report += letters("|A:", "SCF", turning && !b.pins.reversed, turning && b.pins.reversed, b.pins.coolant)
	}
	b.say(report + ">")
}

// fallsDue counts a report towards a field that comes in every tenth at rest.
func (b *Board) fallsDue(until *int, everyWhenBusy int) bool {
	if *until > 0 {
		*until--
		return false
	}
	*until = 10 - 1
	if b.state.busy() {
		*until = everyWhenBusy - 1
	}
	return true
}

// letters is a field with the letters that are on, or nothing if none is.
func letters(field, all string, on ...bool) string {
	var shown []byte
	for i := range on {
		if on[i] {
			shown = append(shown, all[i])
		}
	}
	if shown == nil {
		return ""
	}
	return field + string(shown)
}

func (b *Board) reportModes() {
	g := &b.gcode
	either := func(second bool, codes ...string) string {
		if second {
			return codes[1]
		}
		return codes[0]
	}
	b.say("[GC:" + strings.Join([]string{
		"G" + strconv.Itoa(g.motion), placeNames[g.system], "G" + strconv.Itoa(17+g.plane),
		either(g.inches, "G21", "G20"), either(g.relative, "G90", "G91"), either(g.inverseTime, "G94", "G93"),
		[...]string{spindleOff: "M5", spindleForward: "M3", spindleReverse: "M4"}[g.spindle], either(g.coolant, "M9", "M8"),
		"T" + strconv.Itoa(g.tool), "F" + b.inUnits(g.feed, 0), "S" + decimal(g.rpm, 0),
	}, " ") + "]")
}

func (b *Board) reportPlaces() {
	for i, name := range placeNames {
		b.say("[" + name + ":" + b.coordinates(b.eeprom.places[i]) + "]")
	}
	b.say("[G92:"+b.coordinates(b.gcode.shift)+"]", "[TLO:"+b.inUnits(b.gcode.toolLength, 3)+"]",
		"[PRB:"+b.coordinates(point{})+":0]")
}
