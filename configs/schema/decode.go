package schema

import (
	"fmt"
	"math"
	"reflect"
	"strings"

	"hanoibot/configs/internal/document"
	"hanoibot/configs/internal/message"
)

// Report holds the faults found so far, and takes more from the caller's own checks.
type Report struct {
	faults  message.List
	lines   map[string]int // of each key that is stated
	unsound map[string]bool
	keys    []string // of each fault
	// fromGo is set when the values are to be used as they are, and not as decoded.
	fromGo bool
}

func newReport() *Report {
	const usualValues = 200
	return &Report{lines: make(map[string]int, usualValues), unsound: map[string]bool{}}
}

// Decode fills the struct that target points to from a TOML file.
func (s *Spec) Decode(file []byte, target any) *Report {
	r := newReport()
	root := document.Parse(file, &r.faults)
	if root != nil {
		r.placeStrays(s, root)
	}
	if root == nil || r.faults.Full() {
		root = &document.Node{Type: document.Broken}
	}
	r.decode(s, root, reflect.ValueOf(target).Elem(), "", "")
	return r
}

// Stated reports whether the file has a key, such as "set.peg_height_mm".
func (r *Report) Stated(key string) bool {
	_, stated := r.lines[key]
	return stated
}

// Sound reports whether the file has a key, with a value that has no fault.
// Whole numbers and text need this, as they have no NaN.
func (r *Report) Sound(key string) bool { return r.Stated(key) && !r.unsound[key] }

// Add records a fault, worded as "cause; remedy", on the line of its key. It
// prints each float64 with %s.
func (r *Report) Add(key, format string, args ...any) {
	printed := make([]any, len(args))
	for i, arg := range args {
		printed[i] = arg
		if x, ok := arg.(float64); ok {
			printed[i] = message.Number(x)
		}
	}
	r.faults.Add(r.lines[key], key, format, printed...)
	r.keys = append(r.keys, key)
}

// Keys lists the key of each fault that [Report.Add] recorded.
func (r *Report) Keys() []string { return r.keys }

// Err returns every fault, one to a line, or nil.
func (r *Report) Err(source string) error { return r.faults.Err(source) }

func (r *Report) decode(s *Spec, node *document.Node, target reflect.Value, path, kind string) {
	r.lines[path] = node.Line
	if target.Kind() == reflect.Pointer {
		target.Set(reflect.New(target.Type().Elem()))
		target = target.Elem()
	}
	problem := ""
	switch {
	case node.Type == document.Broken:
		forget(s, target)
	case node.Type != s.nodeType:
		problem = explainType(s, node, path)
	case s.nodeType == document.Table:
		r.decodeTable(s, node, target, path, s.kindIn(node, kind))
	case s.nodeType == document.List:
		problem = r.decodeList(s, node, target, path, kind)
	case s.nodeType == document.Number:
		problem = decodeNumber(s, node.Text, target)
	case s.nodeType == document.String:
		problem = r.decodeString(s, node.Text, target)
	default:
		target.SetBool(node.Text == "true")
	}
	if problem != "" || node.Type == document.Broken {
		r.unsound[path] = true
	}
	if problem != "" {
		r.faults.Add(node.Line, path, "%s", problem)
		forget(s, target)
	}
}

func (r *Report) decodeTable(s *Spec, table *document.Node, target reflect.Value, path, kind string) {
	if own := s.ownTypes[kind]; own != nil {
		target.FieldByName(ownField).Set(reflect.New(own))
	}
	for _, field := range s.Fields {
		field = field.forKind(kind)
		node, value, path := table.Get(field.Key), field.in(target), document.KeyPath(path, field.Key)
		switch {
		case !field.allowedFor(kind):
			if node != nil {
				r.faults.Add(node.Line, path, "this key is for the kind %s, and not for %s; remove it, or change the kind",
					message.Choices(field.kinds), kind)
			}
		case node != nil:
			r.decode(field, node, value, path, kind)
		case field.fallback != "":
			r.decode(field, &document.Node{Type: field.nodeType, Text: field.fallback}, value, path, kind)
			delete(r.lines, path)
		case field.requiredFor(kind):
			r.faults.Add(0, path, "missing; add it as %s", field.wanted(path))
			forget(field, value)
		case !field.Optional:
			forget(field, value)
		}
	}
}

// forget marks a value as not known.
func forget(s *Spec, target reflect.Value) {
	if target.Kind() == reflect.Pointer {
		target.Set(reflect.New(target.Type().Elem()))
		target = target.Elem()
	}
	target.SetZero()
	if target.CanFloat() {
		target.SetFloat(math.NaN())
	}
	for _, field := range s.Fields {
		forget(field, field.in(target))
	}
}

// wanted says what to write for the key at path.
func (s *Spec) wanted(path string) string {
	switch {
	case s.nodeType == document.Table:
		keys := s.keysThatAre((*Spec).requiredFor, "")
		if keys == nil {
			return "a table [" + path + "]"
		}
		return fmt.Sprintf("a table [%s] with %s", path, strings.Join(keys, ", "))
	case s.item != nil:
		return "a list in square brackets"
	case s.nodeType == document.List:
		return fmt.Sprintf("a list of %d values in square brackets", len(s.Fields))
	case s.whole:
		return fmt.Sprintf("a whole number from %s to %s", message.Number(s.Min), message.Number(s.Max))
	case s.nodeType == document.Number:
		return fmt.Sprintf("a number from %s to %s", message.Number(s.Min), message.Number(s.Max))
	case s.nodeType == document.Bool:
		return "true or false"
	case s.OneOf != nil:
		quoted := make([]string, len(s.OneOf))
		for i, word := range s.OneOf {
			quoted[i] = message.Quote(word)
		}
		return message.Choices(quoted)
	}
	return "text in straight quotes"
}
