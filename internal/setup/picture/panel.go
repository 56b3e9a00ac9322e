package picture

import (
	"math"

	"hanoibot/internal/setup/svg"
	"hanoibot/internal/text/words"
	"hanoibot/planner/kinematics"
)

const (
	quiet  = `fill="#555"`
	middle = ` text-anchor="middle"`
	// A panel's graph keeps these distances from its edges, for the title and the scales.
	leftPx, rightPx, abovePx, belowPx = 52, 16, 32, 42
)

// box is a rectangle of the page.
type box struct{ x, y, width, height float64 }

// panel is a graph, which shows the spans u across and v up.
type panel struct {
	*svg.Page
	box
	u, v kinematics.Span
}

func newPanel(page *svg.Page, outer box, title string, u, v kinematics.Span) panel {
	page.Text(svg.Point{X: outer.x + leftPx, Y: outer.y + abovePx - 10}, 15, `font-weight="bold"`, title)
	return panel{page, box{outer.x + leftPx, outer.y + abovePx, outer.width - leftPx - rightPx, outer.height - abovePx - belowPx}, u, v}
}

// toScale widens the spans until a millimetre is as long across as up.
func (p panel) toScale() panel {
	mmPerPx := 1.1 * max(p.u.Width()/p.width, p.v.Width()/p.height)
	around := func(s kinematics.Span, px float64) kinematics.Span {
		return kinematics.Span{Low: s.Middle() - mmPerPx*px/2, High: s.Middle() + mmPerPx*px/2}
	}
	p.u, p.v = around(p.u, p.width), around(p.v, p.height)
	return p
}

func (p panel) at(u, v float64) svg.Point {
	return svg.Point{X: p.x + (u-p.u.Low)/p.u.Width()*p.width, Y: p.y + (p.v.High-v)/p.v.Width()*p.height}
}

func (p panel) flat(place complex128) svg.Point { return p.at(real(place), imag(place)) }

func (p panel) px(mm float64) float64 { return mm / p.u.Width() * p.width }

// graph draws the scales, and within them whatever draw draws.
func (p panel) graph(uName, vName string, draw func()) {
	const faint = `stroke="#e6e6e6"`
	for _, u := range ticks(p.u, p.width/55) {
		foot := p.at(u, p.v.Low)
		p.Line(faint, foot, p.at(u, p.v.High))
		p.Text(svg.Point{X: foot.X, Y: foot.Y + 15}, 11, quiet+middle, words.Decimal(u))
	}
	for _, v := range ticks(p.v, p.height/30) {
		start := p.at(p.u.Low, v)
		p.Line(faint, start, p.at(p.u.High, v))
		p.Text(svg.Point{X: start.X - 5, Y: start.Y + 4}, 11, quiet+` text-anchor="end"`, words.Decimal(v))
	}
	corner, opposite := p.at(p.u.Low, p.v.High), p.at(p.u.High, p.v.Low)
	p.Clip(corner, opposite, draw)
	p.Rect(corner, opposite, `fill="none" stroke="#999"`)
	p.Text(svg.Point{X: p.x + p.width/2, Y: opposite.Y + 31}, 12, quiet+middle, uName)
	p.Text(svg.Point{X: -p.y - p.height/2, Y: p.x - 38}, 12, quiet+middle+` transform="rotate(-90)"`, vName)
}

// ticks returns round values within the span, at most about so many.
func ticks(s kinematics.Span, most float64) (values []float64) {
	step := svg.Step(s.Width() / most)
	for i := range int(most) + 2 {
		if value := (math.Ceil(s.Low/step) + float64(i)) * step; value <= s.High {
			values = append(values, value)
		}
	}
	return values
}

// label writes text that stays legible over a drawing.
func (p panel) label(at svg.Point, style, text string) {
	const size, bold = 13, ` font-weight="bold"` + middle
	p.Text(at, size, `fill="white" stroke="white" stroke-width="4" stroke-linejoin="round"`+bold, text)
	p.Text(at, size, style+bold, text)
}
