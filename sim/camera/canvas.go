package camera

import (
	"image/color"
	"math"
	"sync"
)

// canvas fills flat faces into two by two samples for each pixel, which smooths their edges.
type canvas struct {
	lens
	lamp vector
	// width and height are in samples, and so are the lens's lengths.
	width, height int
	// A sample has its nearness above its colour, so that the greater of two is the one in front.
	// It is 0 where nothing is drawn.
	samples []uint64
	// drawn is the part of each row of pixels that has been touched, and face that of each row of samples for one face.
	drawn, face []span
}

type span struct{ from, to int }

// These two colours show the background, as it is or in shade. All others have their top byte set.
const (
	backdrop = 0
	shadow   = 1
)

// A canvas is large, and is left blank by its last use.
var canvases = sync.Pool{New: func() any { return new(canvas) }}

func newCanvas(s *stage) *canvas {
	c := canvases.Get().(*canvas)
	if width, height := 2*s.view.Width, 2*s.view.Height; c.width != width || c.height != height {
		*c = canvas{width: width, height: height, samples: make([]uint64, width*height), drawn: make([]span, height/2), face: make([]span, height)}
	}
	for y := range c.drawn {
		c.drawn[y] = span{c.width, 0}
	}
	c.lens, c.lamp = s.lens, s.lamp
	c.focal, c.centre = 2*c.focal, pixel{2 * c.centre.x, 2 * c.centre.y}
	return c
}

// packed has red in its lowest byte, as an image has it.
func packed(c color.RGBA, light float64) uint32 {
	channel := func(v uint8) uint32 { return uint32(min(255, float64(v)*light)) }
	return channel(c.R) | channel(c.G)<<8 | channel(c.B)<<16 | 0xff<<24
}

// polygon draws a flat convex face whose corners go anticlockwise, seen from outside.
func (c *canvas) polygon(paint color.RGBA, corners ...vector) {
	normal := corners[len(corners)/3].minus(corners[0]).cross(corners[2*len(corners)/3].minus(corners[0])).unit()
	c.fill(packed(paint, 0.46+0.6*max(0, normal.dot(c.lamp))), normal, corners)
}

func (c *canvas) fill(colour uint32, normal vector, corners []vector) {
	offMM := normal.dot(corners[0].minus(c.eye))
	if !(offMM < -1e-6) {
		return
	}
	// On a plane, one over the depth is linear across the picture.
	scale := (1 << 26) * c.distanceMM / offMM
	perX, perY := scale*normal.dot(c.right)/c.focal, scale*normal.dot(c.down)/c.focal
	first := scale*normal.dot(c.ahead) + perX*(0.5-c.centre.x) + perY*(0.5-c.centre.y)
	step := uint64(int64(perX)) << 32
	top, bottom := c.outline(corners)
	for y := top; y < bottom; y++ {
		row := c.row(y)
		sample := uint64(int64(first+perX*float64(c.face[y].from)+perY*float64(y)))<<32 | uint64(colour)
		for x, old := range row {
			row[x] = max(old, sample)
			sample += step
		}
	}
}

// outline works out c.face for the rows that it returns. A face that all but touches the lens has none.
func (c *canvas) outline(corners []vector) (top, bottom int) {
	within := func(v float64, most int) int { return int(min(max(math.Ceil(v-0.5), 0), float64(most))) }
	top, from := c.height, c.project(corners[len(corners)-1])
	for _, corner := range corners {
		if !(c.depthMM(corner) > c.distanceMM/16) {
			return 0, 0
		}
		to := c.project(corner)
		first, last := within(min(from.y, to.y), c.height), within(max(from.y, to.y), c.height)
		slope := (to.x - from.x) / (to.y - from.y)
		for y := first; y < last; y++ {
			// Going anticlockwise, the left edge runs down the picture.
			if x := within(from.x+slope*(float64(y)+0.5-from.y), c.width); to.y > from.y {
				c.face[y].from = x
			} else {
				c.face[y].to = x
			}
		}
		top, bottom, from = min(top, first), max(bottom, last), to
	}
	return top, bottom
}

// row returns the samples of c.face in one row, and notes that they are drawn on.
func (c *canvas) row(y int) []uint64 {
	face, drawn := c.face[y], &c.drawn[y/2]
	if face.from >= face.to {
		return nil
	}
	drawn.from, drawn.to = min(drawn.from, face.from/2), max(drawn.to, (face.to+1)/2)
	return c.samples[y*c.width:][face.from:face.to]
}

// layOver puts one row of pixels over those of the background, and leaves that row blank.
func (c *canvas) layOver(y int, pixels []uint32) {
	drawn := c.drawn[y]
	if drawn.from >= drawn.to {
		return
	}
	upper, lower := c.samples[2*y*c.width:][2*drawn.from:2*drawn.to], c.samples[(2*y+1)*c.width:][2*drawn.from:2*drawn.to]
	pixels = pixels[drawn.from:drawn.to]
	for x, behind := range pixels {
		a, b, c, d := upper[2*x], upper[2*x+1], lower[2*x], lower[2*x+1]
		if a|b|c|d != 0 {
			pixels[x] = quarter(a, behind) + quarter(b, behind) + quarter(c, behind) + quarter(d, behind)
		}
	}
	clear(upper)
	clear(lower)
}

// quarter is a sample's share of its pixel, in all three channels at once.
func quarter(sample uint64, behind uint32) uint32 {
	switch uint32(sample) {
	case backdrop:
		return behind >> 2 & 0x3f3f3f
	case shadow:
		return behind>>2&0x3f3f3f - behind>>4&0x0f0f0f
	}
	return uint32(sample) >> 2 & 0x3f3f3f
}
