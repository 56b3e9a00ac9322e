package document

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"
)

// refuseSyntax reports the statement that the parser could not read.
func (b *builder) refuseSyntax() {
	offset, message := stoppedAt(&b.parser)
	text := string(b.statement.text)
	// An unclosed bracket shows only after the blank lines that follow it.
	line := b.lineAt(min(offset, len(strings.TrimRight(text, " \n"))))
	b.faults.Add(line, b.salvage(), "%s", b.statement.explain(offset, message))
}

func stoppedAt(parser *unstable.Parser) (offset int, message string) {
	if err, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		return int(parser.Range(err.Highlight).Offset), err.Message
	}
	return 0, "it is not TOML"
}

// lacksComma reports whether a comma at the offset would get the parser further.
func lacksComma(text string, offset int) bool {
	var parser unstable.Parser
	if parser.Reset([]byte(text[:offset] + "," + text[offset:])); parser.NextExpression() {
		return true
	}
	next, _ := stoppedAt(&parser)
	return next > offset
}

var foreignComment = regexp.MustCompile(`^ *(;|//)`)

func (s statement) explain(offset int, message string) string {
	text := string(s.text)
	at, _ := utf8.DecodeRuneInString(text[offset:])
	switch {
	case strings.HasPrefix(strings.TrimSpace(text), "```"):
		return "this is a Markdown code fence, pasted with the text; delete the line"
	case foreignComment.MatchString(text), foreignComment.MatchString(text[offset:]):
		return "TOML has no use for ; or //; start a comment with #, and part values with commas"
	case HasCurlyQuotes(text) && (HasCurlyQuotes(string(at)) || strings.Count(text, `"`)%2 == 1):
		return `curly quotes are not TOML; type straight quotes (")`
	case unicode.IsControl(at) && at != '\n':
		return fmt.Sprintf("there is a control character, %U; delete it", at)
	case offset < len(text) && at > unicode.MaxASCII:
		return fmt.Sprintf("the character %#U cannot stand here; delete it, or type the plain one that it looks like", at)
	case s.badEscape:
		return `a backslash in double quotes starts an escape; write it twice (\\), or use single quotes`
	case s.openQuote:
		return "a quote is never closed; close it"
	case s.openBracket:
		return "a bracket is never closed; close each [ with ] and each { with }"
	case strings.HasSuffix(strings.TrimSpace(text), "="):
		return "there is no value after =; write one on the same line"
	case s.depth > 0 && lacksComma(text, offset):
		return "a comma or a closing bracket is missing; put a comma between each entry and the next"
	}
	return message + "; write key = value, a [table] or a # comment"
}

var (
	brokenHeader = regexp.MustCompile(`^ *(?:\[+ *([\w.-]+)|([\w.-]+) *\]+ *$)`)
	brokenKey    = regexp.MustCompile(`^[^\w;/\x60]*(?:(\w[^=:\n]*?)\W*[=:]|([A-Za-z][\w.-]*))`)
)

// salvage takes from an unreadable statement the table or key that it was
// meant to set, so that this is not reported as missing too. It returns its path.
func (b *builder) salvage() string {
	text, line := firstLine(string(b.statement.text)), b.statement.line
	if keys := matchKeys(brokenHeader, text); keys != nil {
		b.current = b.descend(table{node: b.root}, keys, line, implied)
		return b.current.path
	}
	keys := matchKeys(brokenKey, text)
	if keys == nil {
		return ""
	}
	into, key := b.descend(b.current, keys[:len(keys)-1], line, dotted), keys[len(keys)-1]
	if into.node.Get(key) == nil {
		into.node.Set(key, &Node{Type: Broken, Line: line})
	}
	return KeyPath(into.path, key)
}

func matchKeys(pattern *regexp.Regexp, text string) []string {
	match := pattern.FindStringSubmatch(text[:min(len(text), 200)])
	if match == nil {
		return nil
	}
	return strings.SplitN(match[1]+match[2], ".", maxDepth)
}
