package grbl

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// report is a status report, such as <Hold:0|MPos:102.000,0.000,0.000|FS:0,0>.
type report struct {
	// state has its number, where it has one: "Hold:0".
	state string
	// axes is in the board's unit for reports, and in work coordinates if work is set.
	axes [3]float64
	work bool
}

func (r report) is(state string) bool { return strings.HasPrefix(r.state, state) }

func (r report) moving() bool {
	switch r.state {
	case "Run", "Jog", "Home", "Hold:1", "Door:2", "Door:3":
		return true
	}
	return r.is("Run:")
}

func parseReport(line string) (r report, ok bool) {
	if !strings.HasPrefix(line, "<") || !strings.HasSuffix(line, ">") {
		return report{}, false
	}
	fields := strings.Split(line[1:len(line)-1], "|")
	r.state = fields[0]
	switch name, _, _ := strings.Cut(r.state, ":"); name {
	case "Idle", "Run", "Hold", "Jog", "Alarm", "Door", "Check", "Home", "Sleep", "Tool":
	default:
		return report{}, false
	}
	for _, field := range fields[1:] {
		name, list, _ := strings.Cut(field, ":")
		values := strings.Split(list, ",")
		if name != "MPos" && name != "WPos" || len(values) < len(r.axes) {
			continue
		}
		for i := range r.axes {
			if r.axes[i], ok = parseNumber(values[i]); !ok {
				return report{}, false
			}
		}
		r.work = name == "WPos"
		return r, true
	}
	return report{}, false
}

func parseNumber(text string) (float64, bool) {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return value, err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
}

// isBanner knows the greetings of GRBL, grblHAL and FluidNC, each of which means a reset.
func isBanner(line string) bool {
	return !strings.HasPrefix(line, "[") && !strings.HasPrefix(line, "$") &&
		(strings.Contains(line, "Grbl") || strings.Contains(line, "for help]"))
}

// firmwareKind matters because the three give the same numbers different meanings.
type firmwareKind int

const (
	plainGRBL firmwareKind = iota
	grblHAL
	fluidNC
)

// firmwareNamedIn reads a banner, or a line of the answer to $I.
func firmwareNamedIn(line string) firmwareKind {
	switch {
	case strings.Contains(line, "FluidNC"):
		return fluidNC
	case strings.Contains(line, "GrblHAL") || strings.Contains(line, "grblHAL"):
		return grblHAL
	}
	return plainGRBL
}

func isMarlin(line string) bool {
	return line == "start" || strings.HasPrefix(line, "echo:") || strings.HasPrefix(line, "Marlin")
}

var (
	errAlarm   = errors.New("GRBL raised an alarm")
	errRefused = errors.New("GRBL refused a line")
	errSilent  = errors.New("the GRBL board has stopped answering, as it does when it resets or loses power; check its cable and its supply")
	errReset   = errors.New("the GRBL board was reset, which loses its position and drops a held disc; " +
		"check its supply, its USB cable and the diode across the tool's coil")
	errLost = errors.New("GRBL left a line unanswered, so bytes were lost on the way; use a short, shielded USB cable, away from the motors' wires")
)

var alarms = map[string]string{
	"1": "a limit switch tripped; move the machine off it, and check the rig's travel, the switches' wires and for lost steps",
	"2": "a move would have passed the soft limits; check $130 to $132 against the rig's travel, or the USB cable in case a line was garbled",
	"3": "it was reset while moving, so steps may be lost; home it again",
	"4": "the probe was already touching",
	"5": "the probe touched nothing",
	"6": "it was reset while homing; home it again",
	"7": "the safety door opened during homing; shut it and home again",
	"9": "a homing switch never closed; check the switches, their wires and $23 (stock GRBL also homes y, even on a machine without one)",
}

// errStillPressed is the alarm of a homing that ended on a switch.
var errStillPressed = fmt.Errorf("%w (ALARM:8): a homing switch did not open when the axis backed off; "+
	"check for a stuck switch, and check $5 and $27", errAlarm)

func alarmError(code string) error {
	if code == "8" {
		return errStillPressed
	}
	words, known := alarms[code]
	if !known {
		words = "look that number up in the firmware's manual"
	}
	return fmt.Errorf("%w (ALARM:%.20s): %s", errAlarm, code, words)
}

const garbled = "; it may have been garbled on the way, so check the USB cable"

var refusals = map[string]string{
	"1":  "a word has no letter" + garbled,
	"2":  "a number is missing or malformed" + garbled,
	"3":  "it does not know that $ command" + garbled,
	"4":  "a value is negative" + garbled,
	"5":  "homing is off; set $22=1, or driver.marked for a machine without switches",
	"6":  "the step pulse is too short" + garbled,
	"7":  "it could not read its settings; check them with $$",
	"8":  "it has to be at rest for that; stop whatever else is driving it",
	"9":  "it is locked by an alarm or a reset, or the line was garbled; home it again",
	"10": "soft limits need homing" + garbled,
	"11": "the line is too long" + garbled,
	"12": "a setting passes its highest step rate" + garbled,
	"13": "the safety door is open; shut it",
	"14": "the text is too long to store" + garbled,
	"15": "the move passes its travel; check $130 to $132",
	"16": "it is not a valid jog" + garbled,
	"17": "laser mode needs a PWM output" + garbled,
	"20": "it does not know a command in it" + garbled,
	"21": "two commands in it conflict" + garbled,
	"22": "it has no feed rate" + garbled,
	"23": "a command's number is not whole" + garbled,
	"24": "two commands in it need the axes" + garbled,
	"25": "a word is repeated" + garbled,
	"26": "it names no axis" + garbled,
	"27": "its line number is out of range" + garbled,
	"28": "a value is missing" + garbled,
	"29": "it has no such work coordinate system" + garbled,
	"30": "G53 needs a straight move" + garbled,
	"31": "no command in it uses the axes" + garbled,
	"32": "it read an arc with no axis in its plane" + garbled,
	"33": "its target cannot be reached" + garbled,
	"34": "it read an arc with an impossible radius" + garbled,
	"35": "it read an arc with no centre" + garbled,
	"36": "a word is left over" + garbled,
	"37": "it read a tool offset on the wrong axis" + garbled,
	"38": "its tool number is too high" + garbled,
}

func refusalError(line, code string) error {
	words, known := refusals[code]
	if !known {
		words = "look that number up in the firmware's manual" + garbled
	}
	return fmt.Errorf("%w, %q (error:%.40s): %s", errRefused, line, code, words)
}

// stateError explains a state that the driver did not put the board in.
func stateError(r report) error {
	switch {
	case r.is("Alarm"):
		return fmt.Errorf("%w and is locked, after a limit switch or a reset; home it again", errAlarm)
	case r.is("Door"):
		return errors.New("GRBL's safety door is open, which drops a held disc; shut it, and start again")
	case r.is("Hold"):
		return errors.New("GRBL went into feed hold, from its own button, noise on that pin or a garbled byte; start again")
	}
	return fmt.Errorf("GRBL is in the state %.20s; reset it, and stop whatever else is driving it", r.state)
}
