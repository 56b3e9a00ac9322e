package document

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"hanoibot/configs/internal/message"
)

// maxDepth is how deeply brackets, or the parts of a dotted key, may nest.
const maxDepth = 16

// Parse returns the file's top table, with all that could be read of it. It
// returns nil, and adds a fault, if the file is empty or is not text.
func Parse(file []byte, faults *message.List) *Node {
	text := Decode(file)
	if before, _, found := strings.Cut(text, "\x00"); found {
		faults.Add(1+strings.Count(lineEnds.Replace(before), "\n"), "", "this is not a text file, as it has a NUL byte; save it as plain text in UTF-8")
		return nil
	}
	b := builder{faults: faults, root: &Node{Type: Table}}
	b.current = table{node: b.root}
	empty := true
	for s := range statements(text) {
		empty = false
		if b.add(s); faults.Full() {
			break
		}
	}
	if empty {
		faults.Add(1, "", "the file is empty, or has only comments; start from a preset, which \"hanoi rigs desk\" prints")
		return nil
	}
	return b.root
}

// table is a Table with its name for messages.
type table struct {
	node *Node
	path string
}

// builder grows the tree a statement at a time.
type builder struct {
	faults  *message.List
	parser  unstable.Parser
	root    *Node
	current table // the one under the last header

	statement statement
	newlines  []int // their offsets in the statement
}

func (b *builder) add(s statement) {
	b.statement, b.newlines = s, b.newlines[:0]
	for offset, c := range s.text {
		if c == '\n' {
			b.newlines = append(b.newlines, offset)
		}
	}
	if s.depth > maxDepth {
		b.faults.Add(s.line, b.salvage(), "brackets are nested more than %d deep; remove the extra ones", maxDepth)
		return
	}
	// The text has no NUL of its own, so one can mark the place.
	if before, _, found := strings.Cut(strings.ToValidUTF8(string(s.text), "\x00"), "\x00"); found {
		b.faults.Add(b.lineAt(len(before)), b.salvage(), "the byte %#x is not UTF-8, and could stand for several letters; save the file as UTF-8", s.text[len(before)])
		return
	}
	b.parser.Reset(s.text)
	if !b.parser.NextExpression() {
		b.refuseSyntax()
		return
	}
	if expression := b.parser.Expression(); expression.Kind == unstable.KeyValue {
		b.keyValue(b.current, expression)
	} else {
		keys, _ := b.keys(expression)
		b.header(keys, expression.Kind == unstable.ArrayTable)
	}
}

func (b *builder) lineAt(offset int) int {
	before, _ := slices.BinarySearch(b.newlines, offset)
	return b.statement.line + before
}

func (b *builder) keys(expression *unstable.Node) (keys []string, line int) {
	keys, keyEnd := keyParts(expression)
	line = b.lineAt(keyEnd)
	if len(keys) > maxDepth {
		b.faults.Add(line, "", "a key is nested more than %d deep; remove the extra dots", maxDepth)
	}
	return keys[:min(len(keys), maxDepth)], line
}

// descend returns the table that keys lead to, and makes it if need be.
func (b *builder) descend(from table, keys []string, line int, how origin) table {
	for _, key := range keys {
		next, path := from.node.Get(key), KeyPath(from.path, key)
		switch {
		case next == nil || next.Type == Broken:
			next = &Node{Type: Table, Line: line, origin: how}
			from.node.Set(key, next)
		case next.Type == List && next.origin == headed:
			path = ItemPath(path, len(next.Items)-1)
			next = next.Items[len(next.Items)-1]
		case next.Type != Table:
			b.duplicate(line, path, next)
			next = &Node{Type: Table}
		case next.origin == inline:
			b.faults.Add(line, path, "line %d closes this table with }; put all its keys between those braces", next.Line)
		}
		from = table{next, path}
	}
	return from
}

func (b *builder) duplicate(line int, path string, first *Node) {
	b.faults.Add(line, path, "duplicate, already set on line %d; keep one of the two", first.Line)
}

func (b *builder) header(keys []string, ofList bool) {
	line, key := b.statement.line, keys[len(keys)-1]
	parent := b.descend(table{node: b.root}, keys[:len(keys)-1], line, implied)
	old, path := parent.node.Get(key), KeyPath(parent.path, key)
	node := &Node{Type: Table, Line: line, origin: headed}
	isNew := old == nil || old.Type == Broken
	switch {
	case isNew && ofList:
		parent.node.Set(key, &Node{Type: List, Line: line, origin: headed, Items: []*Node{node}})
		path = ItemPath(path, 0)
	case isNew:
		parent.node.Set(key, node)
	case ofList && old.Type == List && old.origin == headed:
		path = ItemPath(path, len(old.Items))
		old.Items = append(old.Items, node)
	case !ofList && old.Type == Table:
		if old.origin != implied {
			b.faults.Add(line, path, "duplicate table, already begun on line %d; put its keys in one place", old.Line)
		}
		node, old.origin = old, headed
	default:
		b.duplicate(line, path, old)
	}
	b.current = table{node, path}
}

func (b *builder) keyValue(into table, expression *unstable.Node) {
	keys, line := b.keys(expression)
	key := keys[len(keys)-1]
	into = b.descend(into, keys[:len(keys)-1], line, dotted)
	path := KeyPath(into.path, key)
	value := b.value(expression.Value(), path, line)
	if old := into.node.Get(key); old != nil && old.Type != Broken {
		b.duplicate(line, path, old)
		// Nobody knows which of two values was meant, so neither is judged.
		if old.Type != value.Type || old.Text != value.Text || old.Type == List || old.Type == Table {
			value = &Node{Type: Broken, Line: old.Line}
		} else {
			value = old
		}
	}
	into.node.Set(key, value)
}

func (b *builder) value(parsed *unstable.Node, path string, line int) *Node {
	node := &Node{Line: line, Text: string(parsed.Data)}
	switch parsed.Kind {
	case unstable.String:
		node.Type = String
		if b.statement.bare[int(parsed.Raw.Offset)] {
			node.Type = Bare
		}
	case unstable.Integer, unstable.Float:
		node.Type = Number
	case unstable.Bool:
		node.Type = Bool
	case unstable.Array:
		node.Type, node.Items = List, b.items(parsed, path, line)
	case unstable.InlineTable:
		node.Type, node.origin = Table, inline
		for entries := parsed.Children(); entries.Next() && !b.faults.Full(); {
			b.keyValue(table{node, path}, entries.Node())
		}
	default:
		node.Type = Date
	}
	return node
}

func (b *builder) items(array *unstable.Node, path string, line int) []*Node {
	var items []*Node
	afterComma := -1 // where an item would start that is tight on a whole number
	for children := array.Children(); children.Next(); {
		child := children.Node()
		start := int(child.Raw.Offset)
		if child.Kind != unstable.Array { // the parser gives an array no place
			line = b.lineAt(start)
		}
		item := b.value(child, ItemPath(path, len(items)), line)
		item.Tight = start == afterComma && item.Type != String && startsWithDigit(item.Text) && !strings.Contains(item.Text, ".")
		item.Spaced = start > 0 && b.statement.text[start-1] <= ' '
		afterComma = -1
		if child.Kind == unstable.Integer {
			afterComma = end(child) + 1
		}
		items = append(items, item)
	}
	return items
}
