// Package rigedit changes values in a rig file, and leaves every other byte of
// it alone: its comments, its order, its line endings and its encoding.
package rigedit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hanoibot/configs"
	"hanoibot/internal/text/words"
	"hanoibot/planner/puzzle"
)

// Change gives a key its new value.
type Change struct {
	// Key is dotted, as in "set.pegs_mm.A".
	Key string
	// Items holds the TOML of the value, or of each item if it is a List.
	Items []string
	List  bool
}

// Number is a change to one number.
func Number(key string, x float64) Change { return Change{Key: key, Items: []string{words.Decimal(x)}} }

// Numbers is a change to a list of at least one number.
func Numbers(key string, xs ...float64) Change {
	c := Change{Key: key, List: true}
	for _, x := range xs {
		c.Items = append(c.Items, words.Decimal(x))
	}
	return c
}

// Pegs is a change to the feet of all three pegs.
func Pegs(key string, pegs configs.Pegs) Change {
	var feet []string
	for peg, foot := range pegs {
		feet = append(feet, Numbers(puzzle.Peg(peg).String(), foot.X, foot.Y, foot.Z).String())
	}
	return Change{Key: key, Items: []string{"{ " + strings.Join(feet, ", ") + " }"}}
}

// Text is a change to a string.
func Text(key, text string) Change {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case r < ' ' || r == 0x7f:
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			b.WriteRune(r)
		}
	}
	return Change{Key: key, Items: []string{`"` + b.String() + `"`}}
}

func (c Change) toml() string {
	if c.List {
		return "[" + strings.Join(c.Items, ", ") + "]"
	}
	return c.Items[0]
}

func (c Change) String() string { return c.Key + " = " + c.toml() }

// Apply returns the file with the changes made. A value is replaced where it
// stands, and a key that is missing is added to its table.
func Apply(file []byte, changes ...Change) ([]byte, error) {
	d := document{encoding: detect(file)}
	d.chars = d.decode(file)
	for _, change := range changes {
		entries, err := scan(d.chars)
		if err != nil {
			return nil, err
		}
		path := strings.Split(change.Key, ".")
		if i := slices.IndexFunc(entries, func(e entry) bool { return !e.header && slices.Equal(e.path, path) }); i >= 0 {
			d.replace(entries[i].value, change)
		} else if err := d.add(entries, path, change.toml()); err != nil {
			return nil, err
		}
	}
	var edited []byte
	for _, c := range d.chars {
		edited = append(edited, c.raw...)
	}
	return edited, nil
}

type document struct {
	encoding
	chars []char
}

func (d *document) put(at span, text string) {
	d.chars = slices.Replace(d.chars, at.start, at.end, d.encode(text)...)
}

func (d *document) insert(at int, text string) { d.put(span{at, at}, text) }

// replace changes a list item by item, from its end, so that the comments in it stay.
func (d *document) replace(old value, change Change) {
	if !change.List || d.chars[old.start].r != '[' || len(old.items) == 0 {
		d.respell(old.span, change.toml())
		return
	}
	kept := min(len(old.items), len(change.Items))
	for i := len(old.items) - 1; i >= kept; i-- {
		d.remove(old.items[i-1].end, old.items[i].span)
	}
	if more := change.Items[kept:]; len(more) > 0 {
		// The loader takes commas that are spaced in two ways for decimal ones.
		comma := ", "
		if kept > 1 && text(d.chars, span{old.items[0].end, old.items[1].start}) == "," {
			comma = ","
		}
		d.insert(old.items[kept-1].end, comma+strings.Join(more, comma))
	}
	for i := kept - 1; i >= 0; i-- {
		d.respell(old.items[i].span, change.Items[i])
	}
}

// respell leaves a number that has not changed as it was typed.
func (d *document) respell(at span, toml string) {
	old, oldErr := strconv.ParseFloat(text(d.chars, at), 64)
	if x, err := strconv.ParseFloat(toml, 64); err != nil || oldErr != nil || x != old {
		d.put(at, toml)
	}
}

// remove takes out an item, and the comma that parts it from the item which ends at after.
func (d *document) remove(after int, item span) {
	if !strings.Contains(text(d.chars, span{after, item.start}), "#") {
		d.put(span{after, item.end}, "")
		return
	}
	d.put(item, "")
	s := scanner{chars: d.chars, at: after}
	if s.skipBlank(); s.peek() == ',' {
		d.put(span{s.at, s.at + 1}, "")
	}
}

// add writes a key after its nearest relative that can have it as a neighbour.
func (d *document) add(entries []entry, path []string, toml string) error {
	line := func(under int) string { return strings.Join(path[under:], ".") + " = " + toml }
	var best *entry
	bestShared := 0
	for i := range entries {
		e := &entries[i]
		shared := 0
		for shared < min(len(e.path), len(path)) && e.path[shared] == path[shared] {
			shared++
		}
		switch {
		case shared == len(path):
			return fmt.Errorf("%s is a table; write it as one value", strings.Join(path, "."))
		case shared == len(e.path) && !e.header && d.chars[e.start].r != '{':
			return fmt.Errorf("%s is not a table; write it with a name for each value", strings.Join(e.path, "."))
		case shared == len(e.path) && !e.header && len(e.items) == 0:
			d.insert(e.start+1, " "+line(shared)+" ")
			return nil
		case shared < e.under, shared == 0 && len(path) > 1:
		case best == nil || shared > bestShared || shared == bestShared && e.under >= best.under:
			best, bestShared = e, shared
		}
	}
	newline := d.newline()
	switch {
	case best != nil && best.isInline:
		d.insert(best.end, ", "+line(best.under))
	case best != nil:
		indent := text(d.chars, span{best.lineStart, best.keyStart})
		d.insert(lineEnd(d.chars, best.end), newline+indent+line(best.under))
	case len(entries) == 0:
		return fmt.Errorf("the file is empty, and has no place for %s", strings.Join(path, "."))
	case len(path) == 1:
		d.insert(entries[0].lineStart, line(0)+newline)
	default:
		header := "[" + strings.Join(path[:len(path)-1], ".") + "]"
		d.insert(lineEnd(d.chars, entries[len(entries)-1].end), newline+newline+header+newline+line(len(path)-1))
	}
	return nil
}

// newline is the file's first line ending.
func (d *document) newline() string {
	at := lineEnd(d.chars, 0)
	rest := text(d.chars, span{at, min(at+3, len(d.chars))})
	for _, ending := range []string{"\r\r\n", "\r\n", "\r"} {
		if strings.HasPrefix(rest, ending) {
			return ending
		}
	}
	return "\n"
}
