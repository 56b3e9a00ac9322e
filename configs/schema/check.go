package schema

import (
	"fmt"
	"reflect"
	"strconv"

	"hanoibot/configs/internal/document"
)

// Check holds the struct that source points to to the rules for a file, and
// leaves it unchanged. It fills target as Decode would from that file.
func (s *Spec) Check(source, target any) *Report {
	r := newReport()
	r.fromGo = true
	r.decode(s, s.describe(reflect.ValueOf(source), ""), reflect.ValueOf(target).Elem(), "", "")
	return r
}

// describe returns a value as a file would state it.
func (s *Spec) describe(value reflect.Value, kind string) *document.Node {
	node := &document.Node{Type: s.nodeType}
	switch value = reflect.Indirect(value); {
	case !value.IsValid():
		return &document.Node{Type: document.Bare, Text: "nil"}
	case s.nodeType == document.Table:
		if field := s.field("kind"); field != nil {
			kind = field.choose(field.in(value).String())
		}
		for _, field := range s.Fields {
			field = field.forKind(kind)
			// Zero stands for a key that is left out, where it may be. With a
			// default it does not: the zero would be used in the default's place.
			mayBeOut := field.Optional && field.fallback == "" || field.kinds != nil && (kind == "" || !field.allowedFor(kind))
			if v := field.in(value); !v.IsZero() || !mayBeOut && v.Kind() != reflect.Pointer {
				node.Set(field.Key, field.describe(v, kind))
			}
		}
	case s.item != nil:
		for i := range value.Len() {
			node.Items = append(node.Items, s.item.describe(value.Index(i), kind))
		}
	case s.nodeType == document.List:
		for _, field := range s.Fields {
			node.Items = append(node.Items, field.describe(field.in(value), kind))
		}
	case s.nodeType == document.String:
		node.Text = value.String()
	case s.whole:
		node.Text = fmt.Sprintf("%d", value.Interface())
	case s.nodeType == document.Number:
		node.Text = strconv.FormatFloat(value.Float(), 'g', -1, 64)
	default:
		node.Text = strconv.FormatBool(value.Bool())
	}
	return node
}
