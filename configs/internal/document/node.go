// Package document turns a TOML file, as people really save and type it, into
// a tree of values with their lines, or says where its entries stand for an edit.
//
// It reads on after a mistake, so that one fault hides no other.
package document

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"hanoibot/configs/internal/message"
)

// Type says what a Node holds.
type Type int

// The types of node.
const (
	// Broken stands for a value whose fault is already reported.
	Broken Type = iota
	// Bare is a value that TOML does not allow, such as 6 mm or 0,5. Its
	// fault is not yet reported: the remedy depends on what the key wants.
	Bare
	String
	Number
	Bool
	Date
	List
	Table
)

// Node is one value of a file.
type Node struct {
	Type Type
	// Line is 0 when the node is not from a file.
	Line int
	// Text is a String's content, or else a single value as it was typed.
	Text  string
	Items []*Node
	// Tight marks an item that only a comma parts from the whole number before
	// it, so that the two may be one number with a decimal comma.
	Tight bool
	// Spaced marks an item with a space or a line break before it.
	Spaced bool

	keys   []string
	values map[string]*Node
	origin origin
}

// origin is how a table or a list of tables was written, which decides
// whether TOML lets a later line add to it.
type origin int

const (
	implied origin = iota // as a in [a.b]
	dotted                // as a in a.b = 1
	headed                // as a in [a] or [[a]]
	inline                // as a in a = {}
)

// Keys returns a table's keys in the order of the file.
func (n *Node) Keys() []string { return n.keys }

// Get returns a table's value, or nil. It may be called on nil.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	return n.values[key]
}

// Set adds a value to a table, or replaces one.
func (n *Node) Set(key string, value *Node) {
	if n.values == nil {
		n.values = map[string]*Node{}
	}
	if n.values[key] == nil {
		n.keys = append(n.keys, key)
	}
	n.values[key] = value
}

// Remove takes a key out of a table.
func (n *Node) Remove(key string) {
	delete(n.values, key)
	n.keys = slices.DeleteFunc(n.keys, func(k string) bool { return k == key })
}

// isPlain is asked of every key at every check of a rig, which is too often for a regexp.
func isPlain(key string) bool {
	odd := func(r rune) bool {
		return r != '_' && r != '-' && (r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r))
	}
	return key != "" && len(key) <= 40 && !strings.ContainsFunc(key, odd)
}

// KeyPath names a key of the table at path, in a form that is safe to print.
func KeyPath(path, key string) string {
	if !isPlain(key) {
		key = message.Quote(key)
	}
	if path == "" {
		return key
	}
	return path + "." + key
}

// ItemPath names an item of the list at path. People count from 1.
func ItemPath(path string, index int) string {
	return path + "[" + strconv.Itoa(index+1) + "]"
}
