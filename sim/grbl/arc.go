package grbl

import (
	"math"
	"math/cmplx"
)

// planes holds the two axes of G17, G18 and G19, and then the axis of a helix.
var planes = [...][3]Axis{{X, Y, Z}, {Z, X, Y}, {Y, Z, X}}

// traceArc cuts an arc into chords that stay within the tolerance of it.
func (c *command) traceArc(toleranceMM float64) status {
	plane := planes[c.after.plane]
	u, v, w := plane[0], plane[1], plane[2]
	switch {
	case !c.hasAxes():
		return errNoAxisWords
	case !c.has('X'+byte(u)) && !c.has('X'+byte(v)):
		return errNoAxisInPlane
	}
	start, end := c.after.position, c.target()
	chord := complex(float64(end[u]-start[u]), float64(end[v]-start[v]))
	centre, result := c.arcCentre(chord, u, v)
	if result != ok {
		return result
	}
	radius := cmplx.Abs(centre)
	from := cmplx.Phase(-centre)
	sweep := math.Remainder(cmplx.Phase(chord-centre)-from, 2*math.Pi)
	// An arc that ends where it starts is a whole circle.
	const roundingRad = 5e-7
	if c.after.motion == clockwise && sweep >= -roundingRad {
		sweep -= 2 * math.Pi
	} else if c.after.motion == anticlockwise && sweep <= roundingRad {
		sweep += 2 * math.Pi
	}

	chords := math.Floor(math.Abs(sweep) * radius / 2 / math.Sqrt(toleranceMM*(2*radius-toleranceMM)))
	chords = min(chords, math.MaxUint16) // the firmware counts them in 16 bits
	for i := 1.0; i < chords; i++ {
		sine, cosine := math.Sincos(from + sweep*i/chords)
		at := start
		at[u] += float32(real(centre) + radius*cosine)
		at[v] += float32(imag(centre) + radius*sine)
		at[w] += (end[w] - start[w]) * float32(i/chords)
		c.path = append(c.path, at)
	}
	c.path = append(c.path, end)
	return ok
}

// arcCentre is measured from the start, in the arc's plane.
func (c *command) arcCentre(chord complex128, u, v Axis) (complex128, status) {
	if mm, given := c.millimetres('R'); given {
		radius, half := float64(mm), cmplx.Abs(chord)/2
		switch {
		case half == 0:
			return 0, errBadTarget
		case half > math.Abs(radius):
			return 0, errArcRadius
		}
		// A short anticlockwise arc has its centre on the left. A negative radius asks for the long one.
		left := math.Sqrt(radius*radius-half*half) / (2 * half)
		if (c.after.motion == clockwise) != (radius < 0) {
			left = -left
		}
		return chord * complex(0.5, left), ok
	}
	if !c.has('I'+byte(u)) && !c.has('I'+byte(v)) {
		return 0, errNoOffsetInPlane
	}
	var offset point
	for axis := range axes {
		offset[axis], _ = c.millimetres('I' + byte(axis))
	}
	centre := complex(float64(offset[u]), float64(offset[v]))
	if miss := math.Abs(cmplx.Abs(chord-centre) - cmplx.Abs(centre)); miss > 0.005 && (miss > 0.5 || miss > 0.001*cmplx.Abs(centre)) {
		return 0, errBadTarget
	}
	return centre, ok
}
