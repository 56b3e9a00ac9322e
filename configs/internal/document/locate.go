package document

import (
	"bytes"
	"errors"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
)

// Span is a range of bytes in a file's text.
type Span struct{ Start, End int }

// Entry says where a header, or a key with its value, stands.
type Entry struct {
	// Span is the value, or the whole header.
	Span
	KeyStart int
	Path     []string
	// Under counts the parts of the Path that a header or an inline table supplies.
	Under          int
	Header, Inline bool
	// Items is empty unless the value is a list of single values.
	Items []Span
}

// Locate returns the entries of a text from [Decode], in the order in which they end.
func Locate(text string) ([]Entry, error) {
	var (
		entries []Entry
		table   []string
		parser  unstable.Parser
	)
	for s := range statements(text) {
		if parser.Reset(s.text); s.depth > maxDepth || !parser.NextExpression() {
			return nil, errors.New("it is not TOML; see what hanoi check says")
		}
		expression := parser.Expression()
		if expression.Kind == unstable.KeyValue {
			entries = s.appendEntries(entries, table, expression, false)
			continue
		}
		if table, _ = keyParts(expression); expression.Kind == unstable.ArrayTable {
			table = append(table, "[]") // No key leads into a list of tables.
		}
		at := s.span(bytes.IndexByte(s.text, '['), bytes.LastIndexByte(s.text, ']')+1)
		entries = append(entries, Entry{Span: at, KeyStart: at.Start, Path: table, Under: len(table), Header: true})
	}
	return entries, nil
}

func (s statement) appendEntries(entries []Entry, table []string, keyValue *unstable.Node, inline bool) []Entry {
	keys, keyEnd := keyParts(keyValue)
	// The parser gives a list no place, so the value is taken to be what follows the key.
	valueStart := len(s.text) - len(bytes.TrimLeft(s.text[keyEnd:], " ="))
	e := Entry{
		Span: s.span(valueStart, end(keyValue)), KeyStart: s.source[keyValue.Raw.Offset],
		Path: slices.Concat(table, keys), Under: len(table), Inline: inline,
	}
	for children := keyValue.Value().Children(); children.Next(); {
		switch child := children.Node(); child.Kind {
		case unstable.KeyValue:
			entries = s.appendEntries(entries, e.Path, child, true)
		case unstable.Array, unstable.InlineTable:
			e.Items = nil
			return append(entries, e)
		default:
			e.Items = append(e.Items, s.span(int(child.Raw.Offset), end(child)))
		}
	}
	return append(entries, e)
}

// span turns offsets in the statement into offsets in the file's text.
func (s statement) span(start, end int) Span { return Span{s.source[start], s.source[end-1] + 1} }

func keyParts(expression *unstable.Node) (keys []string, keyEnd int) {
	for parts := expression.Key(); parts.Next(); {
		keys, keyEnd = append(keys, string(parts.Node().Data)), end(parts.Node())
	}
	return keys, keyEnd
}

func end(node *unstable.Node) int { return int(node.Raw.Offset + node.Raw.Length) }
