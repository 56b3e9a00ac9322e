package schema

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
)

// ownField names the field, of type any, that points to the struct of a kind's own keys.
const ownField = "Own"

// Table returns the table with a key. It panics if there is none.
func (s *Spec) Table(key string) *Spec {
	if s.field(key) == nil {
		panic("schema: there is no table " + key)
	}
	return s.field(key)
}

// Offer adds a kind to a table. The kind takes the named keys of those that are
// tagged as offered, here or in a table inside. It also has the keys of the
// struct own, unless that is nil.
func (s *Spec) Offer(kind string, takes []string, own any) {
	if kinds := s.field("kind"); !slices.Contains(kinds.OneOf, kind) {
		kinds.OneOf = append(kinds.OneOf, kind)
	}
	s.eachOffered(func(field *Spec) {
		if slices.Contains(takes, field.Key) && !slices.Contains(field.kinds, kind) {
			field.kinds = append(field.kinds, kind)
		}
	})
	if own == nil {
		return
	}
	if s.ownTypes == nil {
		s.ownTypes = map[string]reflect.Type{}
	}
	s.ownTypes[kind] = reflect.TypeOf(own)
	for _, field := range newSpec(reflect.TypeOf(own), "", "").Fields {
		field.owner, field.kinds, field.variants = reflect.TypeOf(own), []string{kind}, map[string]*Spec{}
		switch first := s.field(field.Key); {
		case first == nil:
			s.Fields = append(s.Fields, field)
		case first.owner == nil:
			panic(fmt.Sprintf("schema: %s has a key %q of its own, and the table has one already", kind, field.Key))
		default:
			first.kinds, first.variants[kind] = append(first.kinds, kind), field
		}
	}
}

// Open has a table take any kind. It then needs no offered key, and passes over the keys that it does not know.
func (s *Spec) Open() {
	s.open, s.field("kind").OneOf = true, nil
	s.eachOffered(func(field *Spec) { field.Optional, field.fallback, field.kinds = true, "", nil })
}

// eachOffered stops at a table that has a kind of its own.
func (s *Spec) eachOffered(visit func(*Spec)) {
	for _, field := range s.Fields {
		if field.offered {
			visit(field)
		}
		if field.field("kind") == nil {
			field.eachOffered(visit)
		}
	}
}

// forKind returns the key as one kind has it.
func (s *Spec) forKind(kind string) *Spec { return cmp.Or(s.variants[kind], s) }
