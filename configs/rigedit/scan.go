package rigedit

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	// maxDepth is the loader's own limit.
	maxDepth = 16
	// endOfFile is the Ctrl-Z with which the Windows command "copy" ends a file.
	endOfFile = '\x1a'
)

// span is some characters of the file.
type span struct{ start, end int }

// value is where a value stands, and for a list or an inline table, the values in it.
type value struct {
	span
	items []value
}

// entry is a key with its value, or a header.
type entry struct {
	value
	path []string
	// under counts the parts of the path that a header or an inline table supplies.
	under            int
	header, isInline bool
	// lineStart is where its line starts, and keyStart where it does itself.
	lineStart, keyStart int
}

// scanner finds where everything stands. The TOML library cannot: it gives
// lists no place, and does not read all that the loader forgives.
type scanner struct {
	chars   []char
	at      int
	entries []entry
	failed  bool
}

func scan(chars []char) ([]entry, error) {
	s := scanner{chars: chars}
	var table []string
	for s.skipBlank(); s.at < len(chars) && !s.failed; s.skipBlank() {
		if s.peek() != '[' {
			s.keyValue(table, 0)
			continue
		}
		e := s.begin()
		s.at++
		ofList := s.take('[')
		table = s.key()
		if s.need(']'); ofList {
			s.need(']')
			table = append(table, "[]") // No key leads into a list of tables.
		}
		e.path, e.under, e.header, e.span = table, len(table), true, span{e.keyStart, s.at}
		s.entries = append(s.entries, e)
	}
	if s.failed {
		return nil, errors.New("it is not TOML; see what hanoi check says")
	}
	return s.entries, nil
}

func (s *scanner) peek() rune {
	if s.at >= len(s.chars) {
		return endOfFile
	}
	return s.chars[s.at].r
}

func (s *scanner) take(r rune) bool {
	if s.peek() != r {
		return false
	}
	s.at++
	return true
}

func (s *scanner) need(r rune) { s.failed = !s.take(r) || s.failed }

func endsLine(r rune) bool { return r == '\n' || r == '\r' || r == endOfFile }

func unseen(r rune) bool { return unicode.Is(unicode.Cf, r) }

func blank(r rune) bool { return unicode.IsSpace(r) || unseen(r) || r == endOfFile }

// skipBlank passes spaces, line ends and comments.
func (s *scanner) skipBlank() {
	for s.at < len(s.chars) {
		switch r := s.peek(); {
		case r == '#':
			s.at = lineEnd(s.chars, s.at)
		case blank(r):
			s.at++
		default:
			return
		}
	}
}

func lineEnd(chars []char, at int) int {
	for at < len(chars) && !endsLine(chars[at].r) {
		at++
	}
	return at
}

func (s *scanner) begin() entry {
	e := entry{lineStart: s.at, keyStart: s.at}
	for e.lineStart > 0 && (s.chars[e.lineStart-1].r == ' ' || s.chars[e.lineStart-1].r == '\t') {
		e.lineStart--
	}
	return e
}

func (s *scanner) key() (parts []string) {
	for more := true; more && !s.failed; more = s.take('.') {
		s.skipBlank()
		var part string
		if r := s.peek(); r == '"' || r == '\'' {
			part = text(s.chars, s.quoted())
			if plain, err := strconv.Unquote(part); err == nil && r == '"' {
				part = plain
			} else {
				part = strings.Trim(part, string(r))
			}
		} else {
			part = text(s.chars, s.word(".=]"))
		}
		parts = append(parts, part)
		s.skipBlank()
	}
	return parts
}

// word passes a bare key or value, which ends with its last visible character.
func (s *scanner) word(enders string) span {
	found := span{s.at, s.at}
	for ; !endsLine(s.peek()) && s.peek() != '#' && !strings.ContainsRune(enders, s.peek()); s.at++ {
		if !blank(s.peek()) {
			found.end = s.at + 1
		}
	}
	s.failed = s.failed || found.end == found.start
	return found
}

func (s *scanner) quoted() span {
	start, quote := s.at, s.peek()
	run := func() int {
		from := s.at
		for s.peek() == quote {
			s.at++
		}
		return s.at - from
	}
	opening := run()
	if opening == 2 || opening >= 6 {
		return span{start, s.at}
	}
	for s.at < len(s.chars) {
		if run() >= min(opening, 3) {
			return span{start, s.at}
		}
		if s.peek() == '\\' && quote == '"' {
			s.at++
		}
		s.at++
	}
	s.failed, s.at = true, len(s.chars)
	return span{start, s.at}
}

func (s *scanner) keyValue(table []string, depth int) value {
	e := s.begin()
	e.path, e.under, e.isInline = slices.Concat(table, s.key()), len(table), depth > 0
	s.need('=')
	s.skipBlank()
	e.value = s.value(e.path, depth)
	s.entries = append(s.entries, e)
	return e.value
}

func (s *scanner) value(path []string, depth int) value {
	v, closing := value{span: span{start: s.at}}, ']'
	switch s.peek() {
	case '"', '\'':
		return value{span: s.quoted()}
	case '{':
		closing = '}'
	case '[':
	default:
		return value{span: s.word(",]}")}
	}
	s.at++
	s.failed = s.failed || depth > maxDepth
	for s.skipBlank(); !s.failed && !s.take(closing); s.skipBlank() {
		if closing == '}' {
			v.items = append(v.items, s.keyValue(path, depth+1))
		} else {
			v.items = append(v.items, s.value(slices.Concat(path, []string{"[]"}), depth+1))
		}
		s.skipBlank()
		s.take(',')
	}
	v.end = s.at
	return v
}

// text returns characters as a person sees them.
func text(chars []char, at span) string {
	var b strings.Builder
	for _, c := range chars[at.start:at.end] {
		if !unseen(c.r) {
			b.WriteRune(c.r)
		}
	}
	return b.String()
}
