// Package schema fills a struct from TOML, strictly, as its tags direct.
//
// A field's toml tag is its key. Its want tag is a list of these, with commas:
//
//	0..3600     the least and the greatest value, which every number must state
//	optional    the key may be left out; all others are required
//	default=16  the same, with the value that it then has
//	oneof=a|b   the words that a string may be, read in any letter case
//	kinds=a|b   the key exists only where the nearest "kind" key, in its own
//	            table or in one round it, is one of these
//	offered     the same, for the kinds that name the key in [Spec.Offer]
//	items=1..8  the least and the greatest length, which every slice must state
//	growing     each number of a list is greater than the one before
//	keys=A|B    a Go array is written as a table with these keys
//
// A struct is a table, and an embedded struct lends it its keys. A struct with
// no toml tags is a list of its fields, such as [x, y, z]. A pointer stays nil
// when its key is left out. A range or oneof on a list holds for its items.
//
// After a fault, a float that is not known is NaN and a slice whose length is
// not known is nil. Every comparison with NaN is false, so the caller's own
// checks can run on what is left and report nothing that follows from a fault.
package schema

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"hanoibot/configs/internal/document"
)

// Spec says what one key, or one item of a list, may hold.
type Spec struct {
	Key      string
	Optional bool
	Min, Max float64
	OneOf    []string
	// Fields holds a table's keys, or the items of a list of fixed length.
	Fields []*Spec

	nodeType document.Type
	whole    bool
	fallback string
	kinds    []string
	// index leads from the parent's Go value to this one.
	index []int

	item               *Spec // of a slice
	minItems, maxItems int
	growing            bool

	// offered says that kinds is filled by [Spec.Offer], and open that a table passes over keys that it does not know.
	offered, open bool
	// ownTypes gives the struct of each kind's own keys, in a table.
	ownTypes map[string]reflect.Type
	// owner is the struct that an own key belongs to, and variants are the keys of its name that other kinds have.
	owner    reflect.Type
	variants map[string]*Spec
}

// Item describes the items of a list whose length is free, and is otherwise nil.
func (s *Spec) Item() *Spec { return s.item }

// IsFlag reports whether the key is true or false.
func (s *Spec) IsFlag() bool { return s.nodeType == document.Bool }

// For reads the tags of T. It panics if they are wrong.
func For[T any]() *Spec { return newSpec(reflect.TypeFor[T](), "", "") }

func newSpec(t reflect.Type, key, want string) *Spec {
	s := &Spec{Key: key}
	var valueRules, arrayKeys []string
	for rule := range strings.FieldsFuncSeq(want, func(r rune) bool { return r == ',' }) {
		switch name, value, _ := strings.Cut(rule, "="); name {
		case "optional":
			s.Optional = true
		case "default":
			s.Optional, s.fallback = true, value
		case "kinds":
			s.kinds = strings.Split(value, "|")
		case "offered":
			s.offered, s.kinds = true, append([]string{}, s.kinds...)
		case "keys":
			arrayKeys = strings.Split(value, "|")
		case "growing":
			s.growing = true
		case "items":
			least, most := mustRange(value)
			s.minItems, s.maxItems = int(least), int(most)
		case "oneof":
			s.OneOf, valueRules = strings.Split(value, "|"), append(valueRules, rule)
		default:
			s.Min, s.Max = mustRange(rule)
			valueRules = append(valueRules, rule)
		}
	}
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	s.readType(t, strings.Join(valueRules, ","), arrayKeys)
	if s.nodeType == document.Number && s.Min == s.Max || s.item != nil && s.maxItems == 0 {
		panic(fmt.Sprintf("schema: the %s at key %q states no limits", t, key))
	}
	return s
}

func (s *Spec) readType(t reflect.Type, valueRules string, arrayKeys []string) {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.String:
		s.nodeType = document.String
	case t.Kind() == reflect.Bool:
		s.nodeType = document.Bool
	case zero.CanFloat():
		s.nodeType = document.Number
	case zero.CanInt(), zero.CanUint():
		s.nodeType, s.whole = document.Number, true
	case t.Kind() == reflect.Slice:
		s.nodeType, s.item = document.List, newSpec(t.Elem(), "", valueRules)
	case t.Kind() == reflect.Array:
		for i := range t.Len() {
			key := ""
			if arrayKeys != nil {
				key = arrayKeys[i]
			}
			s.addField(newSpec(t.Elem(), key, valueRules), i)
		}
	case t.Kind() == reflect.Struct:
		for _, field := range reflect.VisibleFields(t) {
			switch key := field.Tag.Get("toml"); {
			case key == "-" || field.Anonymous || !field.IsExported():
			case key == "":
				s.addField(newSpec(field.Type, "", valueRules), field.Index...)
			default:
				s.addField(newSpec(field.Type, key, field.Tag.Get("want")), field.Index...)
			}
		}
	default:
		panic(fmt.Sprintf("schema: key %q is a %s, which TOML cannot fill", s.Key, t))
	}
}

func (s *Spec) addField(field *Spec, index ...int) {
	field.index = index
	s.Fields = append(s.Fields, field)
	s.nodeType = document.Table
	if field.Key == "" {
		s.nodeType = document.List
	}
}

func mustRange(rule string) (least, most float64) {
	from, to, _ := strings.Cut(rule, "..")
	least, fromErr := strconv.ParseFloat(from, 64)
	most, toErr := strconv.ParseFloat(to, 64)
	if fromErr != nil || toErr != nil {
		panic(fmt.Sprintf("schema: unknown rule %q", rule))
	}
	return least, most
}

// in returns this field of parent, which is a struct or an array.
func (s *Spec) in(parent reflect.Value) reflect.Value {
	if parent.Kind() == reflect.Array {
		return parent.Index(s.index[0])
	}
	if s.owner != nil {
		own := parent.FieldByName(ownField).Elem()
		if !own.IsValid() || own.Type() != reflect.PointerTo(s.owner) {
			own = reflect.New(s.owner) // The table is of another kind, so the value is not kept.
		}
		parent = own.Elem()
	}
	return parent.FieldByIndex(s.index)
}

func (s *Spec) field(key string) *Spec {
	if i := slices.IndexFunc(s.Fields, func(f *Spec) bool { return f.Key == key }); i >= 0 {
		return s.Fields[i]
	}
	return nil
}

// kindIn returns the kind that holds inside a table: its own if it has such a
// key, or else the one round it. It is empty when it is not known.
func (s *Spec) kindIn(table *document.Node, outer string) string {
	field := s.field("kind")
	if field == nil {
		return outer
	}
	if node := table.Get("kind"); node != nil {
		return field.choose(node.Text)
	}
	return field.fallback
}

// choose returns the word of OneOf that text spells, or nothing.
func (s *Spec) choose(text string) string {
	text = width.Fold.String(document.AsSeen(text))
	if i := slices.IndexFunc(s.OneOf, func(word string) bool { return strings.EqualFold(word, text) }); i >= 0 {
		return s.OneOf[i]
	}
	return ""
}

// allowedFor and requiredFor both give an unknown kind the benefit of the doubt.
func (s *Spec) allowedFor(kind string) bool {
	return s.kinds == nil || kind == "" || slices.Contains(s.kinds, kind)
}

func (s *Spec) requiredFor(kind string) bool {
	return !s.Optional && (s.kinds == nil || slices.Contains(s.kinds, kind))
}

func (s *Spec) keysThatAre(test func(*Spec, string) bool, kind string) []string {
	var keys []string
	for _, field := range s.Fields {
		if test(field, kind) {
			keys = append(keys, field.Key)
		}
	}
	return keys
}
