package grbl

import (
	"math"
	"regexp"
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
	return !strings.HasPrefix(line, "[") && !strings.HasPrefix(line, "$") && banner.MatchString(line)
}

// A reset may cut another line short, so a banner need not start its line.
var banner = regexp.MustCompile(`^\?*Grbl|Grbl(HAL)? \d|for help\]`)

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

func (f firmwareKind) String() string { return [...]string{"GRBL", "grblHAL", "FluidNC"}[f] }
