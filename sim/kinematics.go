package sim

import (
	"math"

	"hanoibot/configs"
	"hanoibot/driver"
)

// mechanism is the simulator's own account of a machine.
type mechanism struct {
	// place returns the pose, and the direction in which an offset tool lies from it.
	place func(joints *driver.Joints) (pose configs.Point, side vector)
	// sinks is the way, 1 or -1, in which each joint gives under its load when it is limp.
	sinks driver.Joints
}

var mechanisms = map[configs.MachineKind]func(*configs.Machine) mechanism{
	configs.Gantry: gantry, configs.Turret: turret, configs.Linkage: linkage, configs.Articulated: articulated,
}

func gantry(m *configs.Machine) mechanism {
	return mechanism{place: func(q *driver.Joints) (configs.Point, vector) {
		if m.Y == nil {
			return configs.Point{X: q[0], Z: q[1]}, vector{y: 1}
		}
		return configs.Point{X: q[0], Y: q[1], Z: q[2]}, vector{y: 1}
	}}
}

func turret(m *configs.Machine) mechanism {
	return mechanism{place: func(q *driver.Joints) (configs.Point, vector) { return swung(m, q[0], m.RadiusMM, q[1]) }}
}

func linkage(m *configs.Machine) mechanism {
	return mechanism{sinks: driver.Joints{0, -1, -1}, place: func(q *driver.Joints) (configs.Point, vector) {
		out := m.ShoulderMM[0] + m.UpperArmMM*cos(q[1]) + m.ForearmMM*cos(q[2]) + m.HandMM[0]
		up := m.ShoulderMM[1] + m.UpperArmMM*sin(q[1]) + m.ForearmMM*sin(q[2]) + m.HandMM[1]
		return swung(m, q[0], out, up)
	}}
}

func articulated(m *configs.Machine) mechanism {
	return mechanism{sinks: driver.Joints{0, 1, 1}, place: func(q *driver.Joints) (configs.Point, vector) {
		upper, fore, hand := m.ZeroDeg[0]-q[1], m.ZeroDeg[1]-q[1]-q[2], -(q[1] + q[2] + q[3])
		out := m.ShoulderMM[0] + m.UpperArmMM*cos(upper) + m.ForearmMM*cos(fore) + m.HandMM[0]*cos(hand) - m.HandMM[1]*sin(hand)
		up := m.ShoulderMM[1] + m.UpperArmMM*sin(upper) + m.ForearmMM*sin(fore) + m.HandMM[0]*sin(hand) + m.HandMM[1]*cos(hand)
		return swung(m, q[0], out, up)
	}}
}

// Sinks is the way, 1 or -1, in which a limp joint gives under its load, or 0 if it stays.
func (m *Machine) Sinks(joint int) float64 { return m.mechanism.sinks[joint] }

func sin(deg float64) float64 { return math.Sin(deg / 180 * math.Pi) }
func cos(deg float64) float64 { return math.Cos(deg / 180 * math.Pi) }

func swung(m *configs.Machine, swingDeg, outMM, upMM float64) (configs.Point, vector) {
	headingDeg := m.ForwardDeg + swingDeg
	if m.Clockwise {
		headingDeg = m.ForwardDeg - swingDeg
	}
	outwards := vector{cos(headingDeg), sin(headingDeg)}
	return configs.Point{X: m.AxisMM[0] + outwards.x*outMM, Y: m.AxisMM[1] + outwards.y*outMM, Z: upMM}, outwards
}

// vector is a place or a distance in the plane, in millimetres.
type vector struct{ x, y float64 }

func plane(p configs.Point) vector      { return vector{p.X, p.Y} }
func (v vector) plus(w vector) vector   { return vector{v.x + w.x, v.y + w.y} }
func (v vector) minus(w vector) vector  { return vector{v.x - w.x, v.y - w.y} }
func (v vector) times(f float64) vector { return vector{v.x * f, v.y * f} }
func (v vector) length() float64        { return math.Sqrt(v.x*v.x + v.y*v.y) }

func (v vector) within(radiusMM float64) bool { return v.x*v.x+v.y*v.y < radiusMM*radiusMM }
