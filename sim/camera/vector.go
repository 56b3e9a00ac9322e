package camera

import (
	"math"

	"hanoibot/configs"
)

// vector is a place or a direction in the machine's frame.
type vector configs.Point

var upwards = vector{Z: 1}

func (v vector) plus(w vector) vector      { return vector{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }
func (v vector) minus(w vector) vector     { return vector{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }
func (v vector) times(f float64) vector    { return vector{v.X * f, v.Y * f, v.Z * f} }
func (v vector) dot(w vector) float64      { return v.X*w.X + v.Y*w.Y + v.Z*w.Z }
func (v vector) unit() vector              { return v.times(1 / math.Sqrt(v.dot(v))) }
func (v vector) raised(mm float64) vector  { return vector{v.X, v.Y, v.Z + mm} }
func (v vector) atHeight(z float64) vector { return vector{v.X, v.Y, z} }

func (v vector) cross(w vector) vector {
	return vector{v.Y*w.Z - v.Z*w.Y, v.Z*w.X - v.X*w.Z, v.X*w.Y - v.Y*w.X}
}

// heading is the level direction so many degrees from x towards y.
func heading(deg float64) vector {
	sin, cos := math.Sincos(deg * math.Pi / 180)
	return vector{X: cos, Y: sin}
}

func (v vector) point() configs.Point { return configs.Point(v) }
