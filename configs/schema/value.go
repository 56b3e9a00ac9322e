package schema

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"hanoibot/configs/internal/document"
	"hanoibot/configs/internal/message"
	"hanoibot/configs/internal/spelling"
)

// The functions here return a problem as "cause; remedy", or nothing.

func decodeNumber(s *Spec, text string, target reflect.Value) string {
	x, cause := parseNumber(text), ""
	switch {
	case math.IsNaN(x):
		cause = "is not a number (NaN)"
	case math.IsInf(x, 0):
		cause = "is not finite"
	case x < 0 && s.Min >= 0:
		cause = "is negative"
	case x == 0 && s.Min > 0:
		cause = "is zero, and it must be positive"
	case x < s.Min:
		cause = "is below the limit"
	case x > s.Max:
		cause = "is above the limit"
	case s.whole && x != math.Trunc(x):
		cause = "has a fraction"
	case target.CanInt():
		target.SetInt(int64(x))
	case target.CanUint():
		target.SetUint(uint64(x))
	case x != 0: // -0 stays 0
		target.SetFloat(x)
	}
	if cause == "" {
		return ""
	}
	return fmt.Sprintf("%s %s; write %s", message.Clip(text), cause, s.wanted(""))
}

// parseNumber reads a number whose syntax TOML has passed. One that is too
// large for its type comes back as the largest that there is.
func parseNumber(text string) float64 {
	text = strings.ReplaceAll(text, "_", "")
	if strings.ContainsAny(text, "xob") {
		n, _ := strconv.ParseUint(text, 0, 64)
		return float64(n)
	}
	if strings.HasSuffix(text, "nan") { // TOML gives it a sign, which Go does not
		return math.NaN()
	}
	x, _ := strconv.ParseFloat(text, 64)
	return x
}

func (r *Report) decodeString(s *Spec, text string, target reflect.Value) string {
	if s.OneOf == nil {
		for _, c := range text {
			if message.IsControl(c) {
				return fmt.Sprintf("%s has the control character %U; remove it", message.Quote(text), c)
			}
		}
		target.SetString(strings.Map(plainSpace, text))
		return ""
	}
	word := s.choose(text)
	if word != "" && (word == text || !r.fromGo) {
		target.SetString(word)
		return ""
	}
	if document.HasCurlyQuotes(text) {
		return fmt.Sprintf("%s has curly quotes in it; write %s", message.Quote(text), s.wanted(""))
	}
	if near := spelling.Nearest(text, s.OneOf); near != "" {
		return fmt.Sprintf("%s is not known; did you mean %q? It may be %s", message.Quote(text), near, s.wanted(""))
	}
	return fmt.Sprintf("%s is not known; write %s", message.Quote(text), s.wanted(""))
}

// plainSpace undoes the non-breaking spaces of pasted text.
func plainSpace(r rune) rune {
	if unicode.IsSpace(r) {
		return ' '
	}
	return r
}

// numberSlips are the ways in which people mistype a number. The first match counts.
var numberSlips = []struct {
	pattern *regexp.Regexp
	problem string
}{
	{regexp.MustCompile(`^[−‐‑‒–—﹣－] *[\d.]|\d[eE]−\d`), "has a Unicode minus sign or dash; type a plain hyphen (-)"},
	{regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(,\d{3})+\b`), "has a decimal comma or a thousands separator; write decimals with a point, and thousands with no mark"},
	{regexp.MustCompile(`^[-+]?[\d.]*, ?\d+ *[^\d,; ]*$`), "has a decimal comma; write a decimal point in its place"},
	{regexp.MustCompile(`^[-+]?[\d.]+([ ,;'’]+[-+]?[\d.]+)+$`), "has a gap or a mark between its digits; write each number in one piece, with no decimal comma, and part a list's numbers with commas"},
	{regexp.MustCompile(`^[-+]?[\d.]+ *[,;]$`), "has a stray mark after the number; remove it"},
	{regexp.MustCompile(`^[-+]?[\d.]+ *(;|//)`), "has a comment that does not start with #; start it with #"},
	{regexp.MustCompile(`^[-+]?[\d.]+ *[\pL°%"″][\pL/^²\d ]*$`), "has a unit after the number; write the number alone, in the unit that ends the key's name"},
	{regexp.MustCompile(`^[-+]?(\.\d+|\d+\.)$`), "lacks a digit beside its decimal point; write one on each side, as in 0.5"},
	{regexp.MustCompile(`^[-+]?0\d[\d.]*$`), "has a leading zero; remove it"},
	{regexp.MustCompile(`^[-+]?(?i:nan|inf|infinity|∞)$`), "is not a finite number; write one that is"},
}

var plainNumber = regexp.MustCompile(`^[-+]?[\d.][\d._]*([eE][-+]?\d+)?$`)

// explainType says why a node is not the type that its key wants.
func explainType(s *Spec, node *document.Node, path string) string {
	shown, wanted := message.Quote(node.Text), s.wanted(path)
	isText := node.Type == document.Bare || node.Type == document.String
	switch {
	case node.Type == document.Bare && document.HasCurlyQuotes(fmt.Sprintf("%.1s", node.Text)):
		return fmt.Sprintf("%s is in curly quotes; write %s", message.Printable(message.Clip(node.Text)), wanted)
	case node.Type == document.Bare && s.nodeType == document.String:
		return fmt.Sprintf("%s lacks its quotes; write %s", message.Printable(message.Clip(node.Text)), wanted)
	case isText && s.nodeType == document.Number:
		return shown + " " + explainNumber(node, wanted)
	case node.Type == document.String:
		shown += " is text in quotes"
	case node.Type == document.Bare:
		shown += " cannot be read"
	case node.Type == document.List && s.nodeType == document.Table:
		shown = "this is a list, in [ ] or under [[ ]]"
	default:
		shown = "this is " + typeNames[node.Type]
	}
	return shown + "; write " + wanted
}

var typeNames = map[document.Type]string{
	document.Number: "a number",
	document.Bool:   "a truth value",
	document.Date:   "a date or a time",
	document.List:   "a list",
	document.Table:  "a table",
}

func explainNumber(node *document.Node, wanted string) string {
	text, quoted := document.AsSeen(message.Clip(node.Text)), node.Type == document.String
	if quoted && plainNumber.MatchString(text) {
		return "is a number in quotes; remove the quotes"
	}
	for _, slip := range numberSlips {
		if !slip.pattern.MatchString(text) {
			continue
		}
		if quoted {
			return "is a number in quotes and " + slip.problem + ", without the quotes"
		}
		return slip.problem
	}
	return "is not a number; write " + wanted
}
