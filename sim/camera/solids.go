package camera

import (
	"image/color"
	"math"
	"slices"
)

// sides is the number of flat faces that make a wide round thing.
const sides = 48

var circle = func() (points [sides]vector) {
	for i := range points {
		points[i] = heading(360 * float64(i) / sides)
	}
	return points
}()

// ring lists every so many of the points of a circle, anticlockwise about a direction.
func ring(centre, direction vector, radiusMM float64, every int) []vector {
	u := vector{X: 1}
	if math.Abs(direction.Z) < 0.9999 {
		u = upwards.cross(direction).unit()
	}
	v := direction.cross(u)
	points := make([]vector, 0, sides/every)
	for i := every / 2; i < sides; i += every {
		points = append(points, centre.plus(u.times(radiusMM*circle[i].X)).plus(v.times(radiusMM*circle[i].Y)))
	}
	return points
}

// wall draws the faces between two rings, of which the second lies further along their direction.
func (c *canvas) wall(paint color.RGBA, from, to []vector) {
	for i := range from {
		next := (i + 1) % len(from)
		c.polygon(paint, from[i], from[next], to[next], to[i])
	}
}

// solid is a wall with both of its ends closed.
func (c *canvas) solid(paint color.RGBA, from, to []vector) {
	c.wall(paint, from, to)
	c.polygon(paint, to...)
	slices.Reverse(from)
	c.polygon(paint, from...)
}

// cone draws a round rod with a radius for each end.
func (c *canvas) cone(paint color.RGBA, from, to vector, fromRadiusMM, toRadiusMM float64) {
	every, direction := 1, to.minus(from).unit()
	if fromRadiusMM*c.focal < 40*c.distanceMM {
		every = 3 // It is too thin for more faces to show.
	}
	c.solid(paint, ring(from, direction, fromRadiusMM, every), ring(to, direction, toRadiusMM, every))
}

func (c *canvas) rod(paint color.RGBA, from, to vector, radiusMM float64) {
	c.cone(paint, from, to, radiusMM, radiusMM)
}

// bar draws a square rod.
func (c *canvas) bar(paint color.RGBA, from, to vector, widthMM float64) {
	direction := to.minus(from).unit()
	c.solid(paint, ring(from, direction, widthMM/math.Sqrt2, sides/4), ring(to, direction, widthMM/math.Sqrt2, sides/4))
}
