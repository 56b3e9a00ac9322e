// Package reach describes where a machine can put its tool, as its back end drives it.
package reach

import (
	"math"
	"math/cmplx"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/planner/bend"
	"hanoibot/planner/kinematics"
)

// Span is a range of millimetres or degrees.
type Span struct{ Low, High float64 }

// Width is negative for an empty span.
func (s Span) Width() float64 { return s.High - s.Low }

// Middle is half-way along.
func (s Span) Middle() float64 { return (s.Low + s.High) / 2 }

// Nearest returns the value in the span that is closest to x.
func (s Span) Nearest(x float64) float64 { return max(s.Low, min(s.High, x)) }

// With returns the span, grown to hold x.
func (s Span) With(x float64) Span { return Span{min(s.Low, x), max(s.High, x)} }

// Empty returns a span that holds nothing.
func Empty() Span { return Span{math.Inf(1), math.Inf(-1)} }

// Reach is a machine's working space. A place seen from above is the complex number x + iy.
type Reach struct {
	// XMM and YMM are a gantry's travel.
	XMM, YMM Span
	// Swings says that the machine turns about Axis. HeadingDeg is then where it
	// can point, from x towards y, and OutMM bounds the tool's distance.
	Swings            bool
	Axis              complex128
	HeadingDeg, OutMM Span
	// ZMM is the travel of a lift. For an arm it is only a bound.
	ZMM Span

	armReaches func(configs.Point) bool
}

// Of returns the reach of a rig's machine, wherever its set stands.
func Of(rig *configs.Rig, caps driver.Capabilities) Reach {
	m := rig.Machine
	travel := func(joint int) Span { return Span{caps.Joints[joint].Min, caps.Joints[joint].Max} }
	switch {
	case m.Kind == configs.Turret:
		return Reach{Swings: true, HeadingDeg: travel(0), OutMM: Span{m.RadiusMM, m.RadiusMM}, ZMM: travel(1)}
	case m.Kind == configs.Gantry && m.Y == nil:
		return Reach{XMM: travel(0), ZMM: travel(1)}
	case m.Kind == configs.Gantry:
		return Reach{XMM: travel(0), YMM: travel(1), ZMM: travel(2)}
	}
	swing := travel(0)
	if m.Clockwise {
		swing = Span{-swing.High, -swing.Low}
	}
	longestMM := m.UpperArmMM + m.ForearmMM + math.Hypot(m.HandMM[0], m.HandMM[1])
	return Reach{
		Swings: true, Axis: complex(m.AxisMM[0], m.AxisMM[1]),
		HeadingDeg: Span{m.ForwardDeg + swing.Low, m.ForwardDeg + swing.High},
		OutMM:      Span{m.BaseDiameterMM / 2, m.ShoulderMM[0] + longestMM},
		ZMM:        Span{m.ShoulderMM[1] - longestMM, m.ShoulderMM[1] + longestMM},
		armReaches: armReaches(m, caps),
	}
}

// Place returns where a machine that swings puts its tool.
func (r Reach) Place(headingDeg, outMM float64) complex128 {
	return r.Axis + cmplx.Rect(outMM, headingDeg*math.Pi/180)
}

// Polar undoes Place, with the heading as near as it can be to the travel.
func (r Reach) Polar(place complex128) (headingDeg, outMM float64) {
	outMM, radians := cmplx.Polar(place - r.Axis)
	middleDeg := r.HeadingDeg.Middle()
	return middleDeg + math.Remainder(radians*180/math.Pi-middleDeg, 360), outMM
}

// Heights returns the tallest unbroken range of heights that the tool can take,
// so far out from the axis. It is empty if there is none. A lift's is its travel.
func (r Reach) Heights(outMM float64) Span {
	if r.armReaches == nil {
		return r.ZMM
	}
	place := r.Place(r.HeadingDeg.Middle(), outMM)
	reaches := func(zMM float64) bool { return r.armReaches(configs.Point{X: real(place), Y: imag(place), Z: zMM}) }
	const steps = 160
	stepMM := r.ZMM.Width() / steps
	tallest, run := Empty(), Empty()
	for step := range steps + 1 {
		if zMM := r.ZMM.Low + float64(step)*stepMM; !reaches(zMM) {
			run = Empty()
		} else if run = run.With(zMM); run.Width() > tallest.Width() {
			tallest = run
		}
	}
	// Each end lies within the next step, which is halved until it is too small to matter.
	for part := stepMM / 2; tallest.Width() >= 0 && part > stepMM/1000; part /= 2 {
		if reaches(tallest.Low - part) {
			tallest.Low -= part
		}
		if reaches(tallest.High + part) {
			tallest.High += part
		}
	}
	return tallest
}

// Flat returns a point as seen from above.
func Flat(p configs.Point) complex128 { return complex(p.X, p.Y) }

// armReaches returns a test of whether an arm may hold its tool at a pose: within
// its travel and couplings, and away from a straight or folded elbow. It takes no
// account of the arm's base.
func armReaches(machine configs.Machine, caps driver.Capabilities) func(configs.Point) bool {
	shaper := bend.Shaper{Arm: kinematics.For(machine).(*kinematics.Arm), Caps: caps}
	return func(pose configs.Point) bool { return shaper.Reaches(shaper.Arm.Joints(pose)) == nil }
}
