// Package view shows a run in a terminal or in a pipe.
package view

import "strings"

// Towers draws the stacks on A, B and C as plain text, at most 78 columns wide.
func Towers(stacks [3][]int) string {
	discs, tallest := 1, 0
	for _, stack := range stacks {
		tallest = max(tallest, len(stack))
		for _, disc := range stack {
			discs = max(discs, disc)
		}
	}
	c := newCanvas(6*min(discs+2, 13), tallest+3, discs)
	c.write(0, 1, strings.Repeat("-", c.width()+1), 0)
	for peg, stack := range stacks {
		x := c.column(peg)
		c.write(x, 0, string(rune('A'+peg)), 0)
		for level := range tallest + 1 {
			c.write(x, 2+level, "|", 0)
		}
		for level, disc := range stack {
			c.disc(x, 2+level, disc)
		}
	}
	return c.plain()
}
