package grbl

import (
	"math"
	"strconv"
	"strings"
)

// group is a set of G or M codes of which a line may have only one.
type group int

const (
	nonModalGroup group = iota
	motionGroup
	planeGroup
	distanceGroup
	arcDistanceGroup
	feedModeGroup
	unitsGroup
	cutterGroup
	toolLengthGroup
	systemGroup
	pathGroup
	flowGroup
	spindleGroup
	coolantGroup
	groups
)

// code is a G or M number in hundredths: G92.1 is 9210.
type code int

const (
	g4   code = 400
	g10  code = 1000
	g20  code = 2000
	g28  code = 2800
	g281 code = 2810
	g30  code = 3000
	g301 code = 3010
	g431 code = 4310
	g49  code = 4900
	g53  code = 5300
	g91  code = 9100
	g92  code = 9200
	g921 code = 9210
	g93  code = 9300

	m0 code = 0
	m1 code = 100
	m8 code = 800

	absent code = -1
)

var gGroups = map[code]group{
	g4: nonModalGroup, g10: nonModalGroup, g28: nonModalGroup, g281: nonModalGroup, g30: nonModalGroup,
	g301: nonModalGroup, g53: nonModalGroup, g92: nonModalGroup, g921: nonModalGroup,
	0: motionGroup, 100: motionGroup, 200: motionGroup, 300: motionGroup, 8000: motionGroup,
	1700: planeGroup, 1800: planeGroup, 1900: planeGroup,
	9000: distanceGroup, g91: distanceGroup, 9110: arcDistanceGroup,
	g93: feedModeGroup, 9400: feedModeGroup, g20: unitsGroup, 2100: unitsGroup,
	4000: cutterGroup, g431: toolLengthGroup, g49: toolLengthGroup, 6100: pathGroup,
	5400: systemGroup, 5500: systemGroup, 5600: systemGroup, 5700: systemGroup, 5800: systemGroup, 5900: systemGroup,
}

var mGroups = map[code]group{
	m0: flowGroup, m1: flowGroup, 200: flowGroup, 3000: flowGroup,
	300: spindleGroup, 400: spindleGroup, 500: spindleGroup, m8: coolantGroup, 900: coolantGroup,
}

// words is a line of G-code, split up.
type words struct {
	codes  [groups]code
	values ['Z' - 'A' + 1]float32
	// given has a bit for each letter with a value, and unused for each that nothing has taken.
	given, unused uint32
	// axisUser is the group of the code that the axis words belong to, if claimed.
	axisUser group
	claimed  bool
}

func (w *words) has(letter byte) bool { return w.given>>(letter-'A')&1 != 0 }
func (w *words) hasAxes() bool        { return w.has('X') || w.has('Y') || w.has('Z') }

// take returns a letter's value, which is 0 if it was not given, and marks it as used.
func (w *words) take(letter byte) (value float32, given bool) {
	w.unused &^= 1 << (letter - 'A')
	return w.values[letter-'A'], w.has(letter)
}

// cutNumber reads a number from the start of text. There are no exponents.
func cutNumber(text string) (value float32, rest string, found bool) {
	end, dotted := 0, false
	if text != "" && (text[0] == '-' || text[0] == '+') {
		end++
	}
	for ; end < len(text) && (text[end] >= '0' && text[end] <= '9' || text[end] == '.' && !dotted); end++ {
		dotted = dotted || text[end] == '.'
	}
	wide, err := strconv.ParseFloat(text[:end], 32)
	return float32(wide), text[end:], err == nil
}

func (w *words) split(line string) status {
	for i := range w.codes {
		w.codes[i] = absent
	}
	for line != "" {
		letter := line[0]
		if letter < 'A' || letter > 'Z' {
			return errNoLetter
		}
		value, rest, found := cutNumber(line[1:])
		if !found {
			return errBadNumber
		}
		if result := w.add(letter, value); result != ok {
			return result
		}
		line = rest
	}
	w.unused = w.given
	if !w.claimed && w.hasAxes() {
		w.axisUser, w.claimed = motionGroup, true
	}
	return ok
}

func (w *words) add(letter byte, value float32) status {
	switch {
	case letter == 'G':
		return w.addCode(gGroups, value)
	case letter == 'M' && value != float32(math.Trunc(float64(value))):
		return errNotWhole
	case letter == 'M':
		return w.addCode(mGroups, value)
	case strings.IndexByte("FIJKLNPRSTXYZ", letter) < 0:
		return errUnsupported
	case letter == 'T' && value > 255:
		return errToolNumber
	case w.has(letter):
		return errRepeatedWord
	case value < 0 && strings.IndexByte("FNPST", letter) >= 0:
		return errNegative
	}
	w.values[letter-'A'] = value
	w.given |= 1 << (letter - 'A')
	return ok
}

func (w *words) addCode(known map[code]group, value float32) status {
	c := code(math.Round(100 * min(max(float64(value), -1), 1000)))
	g, found := known[c]
	if !found {
		// A fraction of a code that has some is unsupported, and of any other is malformed.
		switch whole := c / 100; whole {
		case 28, 30, 61, 90, 91, 92:
		default:
			if _, found := known[whole*100]; found {
				return errNotWhole
			}
		}
		return errUnsupported
	}
	if g == motionGroup && c != 100*noMotion || g == toolLengthGroup ||
		g == nonModalGroup && (c == g10 || c == g28 || c == g30 || c == g92) {
		if w.claimed {
			return errAxisConflict
		}
		w.axisUser, w.claimed = g, true
	}
	if w.codes[g] != absent {
		return errSameGroup
	}
	w.codes[g] = c
	return ok
}
