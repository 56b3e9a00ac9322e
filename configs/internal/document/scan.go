package document

import (
	"bytes"
	"iter"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"
)

// statement is one table header, or one key with its value, without comments.
type statement struct {
	line int
	text []byte
	// source has an offset in the file for each byte of text. It is exact for
	// the first and the last byte of a word, a string or a bracket.
	source []int
	// bare holds the offsets in text of the Bare values, which are put in
	// quotes there so that the parser reads past them.
	bare map[int]bool
	// depth is how deeply its brackets nest.
	depth int
	// These say what the scanner saw to be wrong, should the parser refuse it.
	openQuote, openBracket, badEscape bool
}

// scanner cuts a file into statements. The TOML parser stops at its first
// error, so it is given one statement at a time.
type scanner struct {
	rest   string
	offset int // of rest in the file
	line   int
	parser unstable.Parser

	statement statement
	open      []rune // the brackets not yet closed
	wantValue bool
	last      rune // the last character other than a space
}

// lineEnds makes every line end in LF, and moves no byte.
var lineEnds = strings.NewReplacer("\r\r\n", " \r\n", "\r\n", "\r\n", "\r", "\n")

// statements yields those of a text that are not blank.
func statements(text string) iter.Seq[statement] {
	return func(yield func(statement) bool) {
		// The Windows command "copy" ends a file with Ctrl-Z.
		s := scanner{rest: lineEnds.Replace(strings.TrimSuffix(text, "\x1a")), line: 1}
		for s.rest != "" {
			s.next()
			s.statement.openBracket = len(s.open) > 0
			if len(bytes.TrimSpace(s.statement.text)) > 0 && !yield(s.statement) {
				return
			}
		}
	}
}

// next reads the next statement, which is blank for a line with none.
func (s *scanner) next() {
	s.statement, s.open, s.wantValue = statement{line: s.line}, s.open[:0], false
	for s.rest != "" {
		r, size := utf8.DecodeRuneInString(s.rest)
		switch seen := asSeen(r); {
		case r == '\n':
			s.take(size)
			if !s.continues() {
				return
			}
			s.write("\n", size)
		case seen == ' ':
			s.take(size)
			s.write(" ", size)
		case seen < 0:
			s.take(size)
		case r == '#':
			s.take(len(firstLine(s.rest)))
		case r == '"' || r == '\'':
			s.quoted()
		case s.wantValue && !strings.ContainsRune("[]{},", r):
			s.unquoted()
		default:
			s.write(s.take(size), size)
			s.follow(r)
		}
	}
}

func (s *scanner) take(size int) string {
	taken := s.rest[:size]
	s.rest, s.offset = s.rest[size:], s.offset+size
	s.line += strings.Count(taken, "\n")
	return taken
}

// write adds text to the statement, in place of the last size bytes that were taken.
func (s *scanner) write(text string, size int) {
	s.statement.text = append(s.statement.text, text...)
	for range len(text) - 1 {
		s.statement.source = append(s.statement.source, s.offset-size)
	}
	s.statement.source = append(s.statement.source, s.offset-1)
}

func (s *scanner) isValue(text string) bool {
	s.parser.Reset([]byte("v=" + text))
	return s.parser.NextExpression()
}

func (s *scanner) inside(bracket rune) bool {
	return len(s.open) > 0 && s.open[len(s.open)-1] == bracket
}

// follow keeps track of where keys and values are due.
func (s *scanner) follow(r rune) {
	s.last = r
	switch {
	case r == '=':
		s.wantValue = true
	case r == ',':
		s.wantValue = s.inside('[')
	case s.wantValue && (r == '[' || r == '{'):
		s.open = append(s.open, r)
		s.statement.depth = max(s.statement.depth, len(s.open))
		s.wantValue = r == '['
	case len(s.open) > 0 && (r == ']' || r == '}'):
		s.open = s.open[:len(s.open)-1]
		s.wantValue = false
	default:
		s.wantValue = false
	}
}

var (
	headerLine = regexp.MustCompile(`^\[\[? *[A-Za-z_][\w. -]*\]\]? *(#|$)`)
	keyLine    = regexp.MustCompile(`^[\w.-]+ *=`)
)

// continues reports whether the next line belongs to this statement. A
// bracket that is never closed must not swallow the rest of the file.
func (s *scanner) continues() bool {
	if len(s.open) == 0 {
		return false
	}
	line := AsSeen(firstLine(s.rest))
	keyIsDue := s.inside('{') && (s.last == ',' || s.last == '{')
	return !headerLine.MatchString(line) && (keyIsDue || !keyLine.MatchString(line))
}

// quoted copies a string as it is, or the rest of the line if it never ends.
func (s *scanner) quoted() {
	s.follow('"')
	quote := s.rest[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(s.rest, triple) {
		quote = triple
	}
	end := len(quote)
	for ; end < len(s.rest) && (len(quote) == 3 || s.rest[end] != '\n'); end++ {
		if quote[0] == '"' && s.rest[end] == '\\' && !strings.HasPrefix(s.rest[end+1:], "\n") {
			end++
		} else if strings.HasPrefix(s.rest[end:], quote) {
			// The content of a triple-quoted string may itself end in quotes.
			text := s.take(len(s.rest) - len(strings.TrimLeft(s.rest[end:], quote[:1])))
			s.write(text, len(text))
			s.statement.badEscape = s.statement.badEscape || quote[0] == '"' && strings.Contains(text, `\`) && !s.isValue(text)
			return
		}
	}
	text := s.take(len(firstLine(s.rest)))
	s.write(text, len(text))
	s.open, s.statement.openQuote = s.open[:0], true
}

var escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// unquoted copies a number or a truth value, and marks anything else as Bare.
func (s *scanner) unquoted() {
	end := 1
	for end < len(s.rest) && !s.endsValue(end) {
		end++
	}
	typed := s.take(len(strings.TrimRightFunc(s.rest[:end], func(r rune) bool { return asSeen(r) == ' ' || asSeen(r) < 0 })))
	value := AsSeen(typed)
	s.follow('0')
	if !utf8.ValidString(typed) {
		s.write(typed, len(typed)) // It is refused for those bytes.
		return
	}
	// With "=" in it, it is a value and the next key, and the parser's to refuse.
	if s.isValue(value) || strings.Contains(value, "=") {
		s.write(value, len(typed))
		return
	}
	if s.statement.bare == nil {
		s.statement.bare = map[int]bool{}
	}
	s.statement.bare[len(s.statement.text)] = true
	s.write(`"`+escapes.Replace(value)+`"`, len(typed))
}

func (s *scanner) endsValue(at int) bool {
	switch s.rest[at] {
	case '\n', '#':
		return true
	case ']', '}':
		return len(s.open) > 0
	case ',':
		// No key starts with a digit, so in a table that is a decimal comma.
		return s.inside('[') || s.inside('{') && !startsWithDigit(strings.TrimLeft(s.rest[at+1:], " "))
	}
	return false
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimSuffix(line, "\r")
}

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }
