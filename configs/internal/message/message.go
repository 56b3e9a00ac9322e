// Package message collects what is wrong with a file, so that a person sees
// everything at once, and makes the file's text safe to print.
package message

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// limit is the most faults that a List keeps. A file with more is not a rig
// with mistakes in it, and reading on would only take time.
const limit = 100

// List holds the faults of one file. Its zero value is empty.
type List struct {
	faults []fault
}

type fault struct {
	line int
	text string
}

// Add records a fault, worded as "cause; remedy". The line is 0 and the key
// is empty where there is none.
func (l *List) Add(line int, key, format string, args ...any) {
	if l.Full() {
		return
	}
	text := fmt.Sprintf(format, args...)
	if key != "" {
		text = key + ": " + text
	}
	l.faults = append(l.faults, fault{line, text})
}

// Full reports whether the list has reached limit.
func (l *List) Full() bool { return len(l.faults) >= limit }

// Err returns the faults one to a line, in the file's order, or nil.
func (l *List) Err(source string) error {
	if len(l.faults) == 0 {
		return nil
	}
	// Unsigned, line 0 wraps round and comes last.
	slices.SortStableFunc(l.faults, func(a, b fault) int { return cmp.Compare(uint(a.line-1), uint(b.line-1)) })
	var lines, unplaced []string
	for _, f := range l.faults {
		unplaced = append(unplaced, f.text)
		where := source
		if f.line > 0 {
			where += ":" + strconv.Itoa(f.line)
		}
		lines = append(lines, where+": "+f.text)
	}
	if l.Full() {
		lines = append(lines, fmt.Sprintf("%s: stopped looking after %d faults; put these right and try again", source, limit))
	}
	return placed{errors.New(strings.Join(lines, "\n")), errors.New(strings.Join(unplaced, "\n"))}
}

type placed struct {
	error
	unplaced error
}

// Unplaced is the same faults without their file and lines.
func (p placed) Unplaced() error { return p.unplaced }

// IsControl reports whether r can break a line, reorder text or command a terminal.
func IsControl(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// Printable returns text as it is, or in quotes with escapes if it is unsafe to print.
func Printable(text string) string {
	if strings.ContainsFunc(text, IsControl) || !utf8.ValidString(text) {
		return strconv.Quote(text)
	}
	return text
}

// Clip shortens text to a length that suits a message.
func Clip(text string) string {
	// A URL's user and its query may hold a password.
	if scheme, rest, isURL := strings.Cut(text, "://"); isURL && strings.ContainsAny(rest, ":?") {
		text = scheme + "://..."
	}
	if short := fmt.Sprintf("%.40s", text); len(short) < len(text) {
		return short + "..."
	}
	return text
}

// Quote returns the start of text in quotes, with escapes.
func Quote(text string) string { return strconv.Quote(Clip(text)) }

// Number prints x with no exponent and none of the noise of binary fractions.
func Number(x float64) string {
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(x, 'f', 9, 64), "0"), ".")
}

// Choices joins words as "a, b or c".
func Choices(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
}
