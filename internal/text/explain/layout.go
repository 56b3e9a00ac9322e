package explain

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const (
	pageColumns = 78
	indent      = "  "
)

// page collects blocks of text, which String separates with blank lines.
type page []string

func (p page) String() string { return strings.Join(p, "\n\n") + "\n" }

func (p *page) heading(title string) {
	*p = append(*p, title+"\n"+strings.Repeat("-", len(title)))
}

func (p *page) paragraph(format string, args ...any) {
	*p = append(*p, ansi.Wordwrap(fmt.Sprintf(format, args...), pageColumns, ""))
}

func (p *page) figure(lines []string) {
	*p = append(*p, indent+strings.Join(lines, "\n"+indent))
}

// table lines up rows of cells. The first few columns hold numbers, and are
// aligned on the right.
func table(numberColumns int, rows [][]string) []string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	var lines []string
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			format := "%-*s  "
			if i < numberColumns {
				format = "%*s  "
			}
			fmt.Fprintf(&line, format, widths[i], cell)
		}
		lines = append(lines, strings.TrimRight(line.String(), " "))
	}
	return lines
}

// abridge leaves out the middle of a long table.
func abridge(rows [][]string) [][]string {
	const most, head, tail = 13, 5, 2
	if len(rows) <= most {
		return rows
	}
	return slices.Concat(rows[:head], [][]string{{"..."}}, rows[len(rows)-tail:])
}
