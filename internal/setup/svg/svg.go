// Package svg writes the few SVG elements that the drawings need. A style is
// attributes that the program wrote; any other string is escaped.
package svg

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
	"strings"

	"hanoibot/internal/text/words"
)

// Point is a place on the page, with y down.
type Point struct{ X, Y float64 }

// Page is one drawing.
type Page struct {
	out   bytes.Buffer
	clips int
}

// New starts a white page. Its coordinates are in the unit, such as "mm" or "px".
func New(title string, width, height float64, unit string) *Page {
	p := new(Page)
	fmt.Fprintf(&p.out, `<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="%[1]s%[3]s" height="%[2]s%[3]s" viewBox="0 0 %[1]s %[2]s" font-family="Helvetica, Arial, sans-serif">
<title>%[4]s</title>
`, words.Decimal(width), words.Decimal(height), unit, escape(title))
	p.Rect(Point{}, Point{width, height}, `fill="white"`)
	return p
}

// Bytes ends the page and returns it.
func (p *Page) Bytes() []byte { return append(p.out.Bytes(), "</svg>\n"...) }

// Rect draws the rectangle that has two opposite corners.
func (p *Page) Rect(a, b Point, style string) {
	fmt.Fprintf(&p.out, `<rect x="%s" y="%s" width="%s" height="%s" %s/>`+"\n",
		words.Decimal(min(a.X, b.X)), words.Decimal(min(a.Y, b.Y)), words.Decimal(math.Abs(a.X-b.X)), words.Decimal(math.Abs(a.Y-b.Y)), style)
}

// Circle draws a circle.
func (p *Page) Circle(centre Point, radius float64, style string) {
	fmt.Fprintf(&p.out, `<circle cx="%s" cy="%s" r="%s" %s/>`+"\n", words.Decimal(centre.X), words.Decimal(centre.Y), words.Decimal(radius), style)
}

// Line joins the points, and fills nothing.
func (p *Page) Line(style string, points ...Point) { p.poly("polyline", `fill="none" `+style, points) }

// Polygon draws a closed shape.
func (p *Page) Polygon(style string, points ...Point) { p.poly("polygon", style, points) }

func (p *Page) poly(element, style string, points []Point) {
	pairs := make([]string, len(points))
	for i, point := range points {
		pairs[i] = words.Decimal(point.X) + "," + words.Decimal(point.Y)
	}
	fmt.Fprintf(&p.out, `<%s points="%s" %s/>`+"\n", element, strings.Join(pairs, " "), style)
}

// Text writes one line, whose baseline starts at the point.
func (p *Page) Text(at Point, size float64, style, text string) {
	fmt.Fprintf(&p.out, `<text x="%s" y="%s" font-size="%s" %s>%s</text>`+"\n", words.Decimal(at.X), words.Decimal(at.Y), words.Decimal(size), style, escape(text))
}

// Clip shows only as much of what draw draws as lies between two corners.
func (p *Page) Clip(a, b Point, draw func()) {
	p.clips++
	fmt.Fprintf(&p.out, `<clipPath id="clip%d">`, p.clips)
	p.Rect(a, b, "")
	fmt.Fprintf(&p.out, `</clipPath><g clip-path="url(#clip%d)">`+"\n", p.clips)
	draw()
	p.out.WriteString("</g>\n")
}

// Shorten cuts text down to so many characters, for a line of fixed width.
func Shorten(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

// Step returns the smallest of 1, 2 or 5 times a power of ten that is at least x.
func Step(x float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(x)))
	for _, times := range [...]float64{1, 2, 5} {
		if times*power >= x {
			return times * power
		}
	}
	return 10 * power
}

func escape(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // A Builder does not fail.
	return escaped.String()
}
