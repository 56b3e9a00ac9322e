package schema

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"hanoibot/configs/internal/document"
	"hanoibot/configs/internal/message"
)

// decodeList returns a problem that leaves the whole list unknown, or nothing.
func (r *Report) decodeList(s *Spec, list *document.Node, target reflect.Value, path, kind string) string {
	items := list.Items
	switch {
	case s.item == nil && len(items) != len(s.Fields):
		if problem := decimalComma(items); problem != "" {
			return problem
		}
		if i := slices.IndexFunc(items, func(item *document.Node) bool { return item.Type == document.Bare }); i >= 0 {
			return explainType(s.Fields[0], items[i], path)
		}
		return fmt.Sprintf("the list has %d values; write %s", len(items), s.wanted(path))
	case s.item == nil:
		// With the right length, it has no comma to spare for a decimal one.
		for i, field := range s.Fields {
			r.decode(field, items[i], field.in(target), document.ItemPath(path, i), kind)
		}
		return ""
	case len(items) > s.maxItems:
		return fmt.Sprintf("the list has %d values and the limit is %d; shorten it", len(items), s.maxItems)
	case len(items) < s.minItems:
		return fmt.Sprintf("the list is empty or too short; give it at least %d", s.minItems)
	case s.growing && commaBreaksOrder(items):
		return "the sizes must grow strictly, smallest first, and " + decimalComma(items)
	case s.item.nodeType == document.Number && pairedOff(items):
		return decimalComma(items)
	}
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	for i, item := range items {
		r.decode(s.item, item, target.Index(i), document.ItemPath(path, i), kind)
	}
	if s.growing {
		r.checkGrowth(items, target, path)
	}
	return ""
}

// commaBreaksOrder spots a decimal comma in [26,5,32].
func commaBreaksOrder(items []*document.Node) bool {
	for i, item := range items {
		if item.Tight && (item.Type == document.Bare || parseNumber(item.Text) < parseNumber(items[i-1].Text)) {
			return true
		}
	}
	return false
}

// pairedOff tells [26,50, 60] from [26,50,60]. TOML reads each as three
// numbers, so the only evidence of a decimal comma is the spacing.
func pairedOff(items []*document.Node) bool {
	var paired, spaced, chained bool
	for i := 1; i < len(items); i++ {
		item, before := items[i], items[i-1]
		paired = paired || item.Tight
		chained = chained || item.Tight && before.Tight
		spaced = spaced || item.Spaced
	}
	return paired && spaced && !chained
}

// decimalComma describes the likeliest pair of items to be one number, if any.
func decimalComma(items []*document.Node) string {
	pair := ""
	for i := len(items) - 1; i > 0; i-- {
		if items[i].Tight && (pair == "" || parseNumber(items[i].Text) < parseNumber(items[i-1].Text)) {
			pair = items[i-1].Text + "," + items[i].Text
		}
	}
	if pair == "" {
		return ""
	}
	return message.Quote(pair) + " may be one number with a decimal comma; " +
		"write a decimal point, or if these are two numbers put a space after the comma"
}

// checkGrowth reports the first number that is out of order, and forgets all such.
func (r *Report) checkGrowth(items []*document.Node, target reflect.Value, path string) {
	var disordered []int
	for i := 1; i < len(items); i++ {
		if target.Index(i).Float() <= target.Index(i-1).Float() {
			disordered = append(disordered, i)
		}
	}
	if disordered == nil {
		return
	}
	first := disordered[0]
	r.faults.Add(items[first].Line, path, "%s follows %s, but the sizes must grow strictly; list the smallest first, and no size twice",
		message.Clip(items[first].Text), message.Clip(items[first-1].Text))
	for _, i := range disordered {
		target.Index(i - 1).SetFloat(math.NaN())
		target.Index(i).SetFloat(math.NaN())
	}
}
