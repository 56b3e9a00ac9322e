package schema

import (
	"cmp"
	"fmt"
	"slices"

	"hanoibot/configs/internal/document"
	"hanoibot/configs/internal/message"
	"hanoibot/configs/internal/spelling"
)

// table is a table that the file has, or might have.
type table struct {
	spec   *Spec
	node   *document.Node // nil if the file lacks it
	parent *table
	path   string
	kind   string
}

// withInner lists t and every table inside it.
func (t *table) withInner() []*table {
	t.kind = t.spec.kindIn(t.node, t.kind)
	tables := []*table{t}
	add := func(spec *Spec, node *document.Node, path string) {
		if spec.nodeType == document.Table && (node == nil || node.Type == document.Table) {
			tables = append(tables, (&table{spec, node, t, path, t.kind}).withInner()...)
		}
	}
	for _, field := range t.spec.Fields {
		if field = field.forKind(t.kind); !field.allowedFor(t.kind) {
			continue
		}
		node, path := t.node.Get(field.Key), document.KeyPath(t.path, field.Key)
		add(field, node, path)
		if field.item != nil && node != nil && len(node.Items) <= field.maxItems {
			for i, item := range node.Items {
				add(field.item, item, document.ItemPath(path, i))
			}
		}
	}
	return tables
}

func (t *table) set(key string, value *document.Node) {
	if t.node == nil {
		t.node = &document.Node{Type: document.Table}
		t.parent.set(t.spec.Key, t.node)
	}
	t.node.Set(key, value)
}

func (t *table) name() string {
	if t.path == "" {
		return "the top of the file, above the first [table]"
	}
	return "[" + t.path + "]"
}

// placeStrays reports each key that its table does not know, and puts it
// where it was meant to be, so that it is not reported as missing too.
func (r *Report) placeStrays(s *Spec, root *document.Node) {
	for !r.faults.Full() {
		// Placing one table can bring more strays to light, so look afresh.
		tables := (&table{spec: s, node: root}).withInner()
		home, key := firstStray(tables)
		if home == nil {
			return
		}
		node := home.node.Get(key)
		home.node.Remove(key)
		guesses := bestGuesses(tables, home, key, node)
		if node.Type != document.Broken {
			r.faults.Add(node.Line, document.KeyPath(home.path, key), "%s", explainStray(home, key, node, guesses))
		}
		for _, g := range guesses {
			switch {
			case !g.vacant:
			case len(guesses) == 1 && (g.field.Key == key || node.Type == document.Table):
				g.table.set(g.field.Key, node)
			default:
				// Under another name, the value may be in another unit.
				g.table.set(g.field.Key, &document.Node{Type: document.Broken, Line: node.Line})
			}
		}
	}
}

func firstStray(tables []*table) (home *table, key string) {
	for _, t := range tables {
		// A kind that is not known may have any keys of its own.
		stranger := t.spec.ownTypes != nil && t.kind == "" && t.node.Get("kind") != nil
		if t.node == nil || t.spec.open || stranger {
			continue
		}
		for _, key := range t.node.Keys() {
			if t.spec.field(key) == nil {
				return t, key
			}
		}
	}
	return nil, ""
}

// guess is a key that a stray may have been meant as.
type guess struct {
	table  *table
	field  *Spec
	vacant bool
	doubt  int
}

// What counts against a guess, beside its spelling.
const (
	doubtTaken      = 10 // the file already has that key
	doubtTwoSlips   = 20 // it would be both misspelt and misplaced
	doubtNewTable   = 15 // it needs an optional table that the file lacks
	doubtByContents = 8  // only the keys inside it are alike
)

// bestGuesses returns the likeliest meaning of a stray, once for each table
// that is as likely as any to be its place.
func bestGuesses(tables []*table, home *table, key string, node *document.Node) []guess {
	var guesses []guess
	for _, t := range tables {
		for _, field := range t.spec.Fields {
			if g, ok := weigh(t, field, t == home, key, node); ok {
				guesses = append(guesses, g)
			}
		}
	}
	if guesses == nil {
		return nil
	}
	best := slices.MinFunc(guesses, func(a, b guess) int { return cmp.Compare(a.doubt, b.doubt) })
	return slices.DeleteFunc(guesses, func(g guess) bool { return g.doubt > best.doubt || g.field.Key != best.field.Key })
}

func weigh(t *table, field *Spec, atHome bool, key string, node *document.Node) (guess, bool) {
	g := guess{table: t, field: field, vacant: t.node.Get(field.Key) == nil}
	distance, alike := spelling.Distance(key, field.Key)
	if !alike && atHome && g.vacant && sharesKeys(field, node) {
		distance, alike = doubtByContents, true
	}
	// Far from home, or for a table in place of a value, a loose likeness is chance.
	mismatched := (node.Type == document.Table) != (field.nodeType == document.Table) && node.Type != document.Broken
	loose := distance > spelling.Close || distance > 0 && len(field.Key) == 1
	if !alike || !field.allowedFor(t.kind) || loose && (!atHome || mismatched) {
		return g, false
	}
	g.doubt = distance
	if !g.vacant {
		g.doubt += doubtTaken
	}
	if !atHome && distance > 0 {
		g.doubt += doubtTwoSlips
	}
	if t.node == nil && t.spec.Optional {
		g.doubt += doubtNewTable
	}
	return g, true
}

// sharesKeys reports whether most of a table's keys are those of s.
func sharesKeys(s *Spec, node *document.Node) bool {
	shared := 0
	for _, field := range s.Fields {
		if node.Get(field.Key) != nil {
			shared++
		}
	}
	return 2*shared > len(node.Keys()) && !s.Optional
}

func explainStray(home *table, key string, node *document.Node, guesses []guess) string {
	unknown := "unknown key"
	if node.Type == document.Table {
		unknown = "unknown table"
	}
	if guesses == nil {
		return fmt.Sprintf("%s; remove it, or use %s", unknown, message.Choices(home.spec.keysThatAre((*Spec).allowedFor, home.kind)))
	}
	var names []string
	for _, g := range guesses {
		names = append(names, g.table.name())
	}
	meant, places, taken := guesses[0].field.Key, message.Choices(names), ""
	if !guesses[0].vacant {
		taken = " (it is already set, so keep only one)"
	}
	typedStem, typedUnit := spelling.SplitUnit(key)
	stem, unit := spelling.SplitUnit(meant)
	switch {
	case meant == key:
		return fmt.Sprintf("misplaced; move it to %s%s", places, taken)
	case guesses[0].table != home:
		return fmt.Sprintf("%s; did you mean %s? That belongs in %s%s", unknown, meant, places, taken)
	case typedStem == stem && typedUnit == "" && unit != "":
		return fmt.Sprintf("%s, which lacks its unit; write %s%s", unknown, meant, taken)
	case typedStem == stem && typedUnit != unit && unit != "":
		return fmt.Sprintf("%s, with the wrong unit; write %s, and give the value in that unit%s", unknown, meant, taken)
	}
	return fmt.Sprintf("%s; did you mean %s?%s", unknown, meant, taken)
}
