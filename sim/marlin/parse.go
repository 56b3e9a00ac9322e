package marlin

import (
	"math"
	"strconv"
	"strings"
	"time"
)

const digits = "0123456789"

// command is a line taken apart. Only capital letters mean anything.
type command struct {
	// number is the line's "N12", text the rest without its checksum, and
	// argument what follows the code.
	number, text, argument string
	// code is such as "G1", and empty if the line starts with none.
	code         string
	seen, valued [26]bool
	values       [26]float64
}

func parse(line string) *command {
	c := new(command)
	line = strings.TrimLeft(line, " ")
	if len(line) > 1 && line[0] == 'N' && strings.ContainsAny(line[1:2], digits+"-") {
		rest := strings.TrimLeft(line[2:], digits)
		c.number, line = line[:len(line)-len(rest)], strings.TrimLeft(rest, " ")
	}
	if before, _, found := strings.Cut(line, "*"); found {
		line = strings.TrimRight(before, " ")
	}
	c.text = line
	if line == "" {
		return c
	}
	code := strings.TrimLeft(line[1:], " ")
	rest := strings.TrimLeft(code, digits)
	if rest == code {
		return c
	}
	c.code = line[:1] + strconv.Itoa(leadingInt(code))
	c.argument = strings.TrimLeft(rest, " ")
	for i := range len(rest) {
		if letter := rest[i] - 'A'; letter < 26 {
			c.seen[letter] = true
			c.values[letter], c.valued[letter] = leadingFloat(rest[i+1:])
		}
	}
	return c
}

func (c *command) has(letter byte) bool { return c.seen[letter-'A'] }

func (c *command) value(letter byte) (float64, bool) {
	return c.values[letter-'A'], c.valued[letter-'A']
}

func (c *command) valueOr(letter byte, fallback float64) float64 {
	if v, ok := c.value(letter); ok {
		return v
	}
	return fallback
}

// whole reads a letter's value as an integer.
func (c *command) whole(letter byte) int {
	return leadingInt(c.argument[strings.LastIndexByte(c.argument, letter)+1:])
}

// flag is true for a letter that stands alone, or has any value but 0.
func (c *command) flag(letter byte) bool { return c.has(letter) && c.valueOr(letter, 1) != 0 }

// duration reads a whole number of units.
func (c *command) duration(letter byte, unit time.Duration) time.Duration {
	return time.Duration(max(0, c.valueOr(letter, 0))) * unit
}

// axes lists the axes that are named, or all if none is.
func (c *command) axes() [3]bool {
	named := [3]bool{c.has('X'), c.has('Y'), c.has('Z')}
	if named == [3]bool{} {
		return allAxes
	}
	return named
}

// leadingFloat reads a decimal with no exponent, in single precision. Like the
// firmware's own integers, it goes no further than 32 bits.
func leadingFloat(s string) (float64, bool) {
	s = strings.TrimLeft(s, " ")
	rest := strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(unsigned(s), digits), "."), digits)
	number := s[:len(s)-len(rest)]
	if !strings.ContainsAny(number, digits) {
		return 0, false
	}
	v, _ := strconv.ParseFloat(number, 32) // on overflow, an infinity
	return within32Bits(v), true
}

// leadingInt reads as C's strtol does, and gives 0 if there is no number.
func leadingInt(s string) int {
	s = strings.TrimLeft(s, " ")
	n, _ := strconv.ParseInt(s[:len(s)-len(strings.TrimLeft(unsigned(s), digits))], 10, 32)
	return int(n)
}

func unsigned(s string) string {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[1:]
	}
	return s
}

func within32Bits(v float64) float64 { return min(max(v, -math.MaxInt32), math.MaxInt32) }
