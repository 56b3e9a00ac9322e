package kinematics

import (
	"math"

	"hanoibot/configs"
	"hanoibot/driver"
)

const radiansPerDeg = math.Pi / 180

// Arm is a swing, and two links that bend in the upright plane which the swing
// turns. The elbow is always the upper of the two that reach a pose.
type Arm struct {
	configs.Machine
	// handOutMM and handUpMM lead from the wrist to the pose, as the hand is held in play.
	handOutMM, handUpMM float64
}

func newArm(machine configs.Machine) *Arm {
	if machine.Kind == configs.Articulated {
		return &Arm{machine, machine.HandMM[1], -machine.HandMM[0]}
	}
	return &Arm{machine, machine.HandMM[0], machine.HandMM[1]}
}

// Polar is a pose as the arm sees it: the swing in degrees, the distance out
// from the swing's axis, and the height, as the entries 0, 1 and 2. A line
// along a peg changes only the last.
type Polar = driver.Joints

// Polar converts a pose.
func (a *Arm) Polar(pose configs.Point) Polar {
	x, y := pose.X-a.AxisMM[0], pose.Y-a.AxisMM[1]
	swingDeg := math.Atan2(y, x)/radiansPerDeg - a.ForwardDeg
	if a.Clockwise {
		swingDeg = -swingDeg
	}
	return Polar{withinTravel(swingDeg, a.Swing), math.Hypot(x, y), pose.Z}
}

// Joints returns NaN for the joints of a pose that the links cannot span.
func (a *Arm) Joints(pose configs.Point) driver.Joints { return a.Bend(a.Polar(pose)) }

// Bend is Joints for a pose that is polar already.
func (a *Arm) Bend(pose Polar) driver.Joints {
	out, up := pose[1]-a.ShoulderMM[0]-a.handOutMM, pose[2]-a.ShoulderMM[1]-a.handUpMM
	// The two links and the line from the shoulder to the wrist make a
	// triangle. The law of cosines gives its angles at both ends of that line.
	upper, fore, span := a.UpperArmMM, a.ForearmMM, math.Hypot(out, up)
	slope := math.Atan2(up, out)
	upperDeg := (slope + math.Acos((upper*upper+span*span-fore*fore)/(2*upper*span))) / radiansPerDeg
	foreDeg := (slope - math.Acos((fore*fore+span*span-upper*upper)/(2*fore*span))) / radiansPerDeg
	if a.Kind == configs.Linkage {
		return driver.Joints{pose[0], withinTravel(upperDeg, a.Shoulder), withinTravel(foreDeg, a.Forearm)}
	}
	shoulder := withinTravel(a.ZeroDeg[0]-upperDeg, a.Shoulder)
	elbow := withinTravel(a.ZeroDeg[1]-foreDeg-shoulder, a.Elbow)
	return driver.Joints{pose[0], shoulder, elbow, withinTravel(90-shoulder-elbow, a.Wrist)}
}

// slopesDeg is how far the upper arm, the forearm and the hand point above the horizontal.
func (a *Arm) slopesDeg(joints driver.Joints) (upper, fore, hand float64) {
	if a.Kind == configs.Linkage {
		return joints[1], joints[2], 0
	}
	return a.ZeroDeg[0] - joints[1], a.ZeroDeg[1] - joints[1] - joints[2], -joints[1] - joints[2] - joints[3]
}

// ElbowDeg is how far the elbow is bent. At 0 the arm is straight and at 180
// folded flat; near both, the joints must race to move the tool at all.
func (a *Arm) ElbowDeg(joints driver.Joints) float64 {
	upper, fore, _ := a.slopesDeg(joints)
	return math.Remainder(upper-fore, 360)
}

// Pose returns where the joints put the tool.
func (a *Arm) Pose(joints driver.Joints) configs.Point { return a.Points(joints)[3] }

// Points returns where the joints put the shoulder, the elbow, the wrist and the tool.
func (a *Arm) Points(joints driver.Joints) (points [4]configs.Point) {
	// In the arm's plane, a place is the complex number out + i·up.
	turn := func(deg float64) complex128 {
		sin, cos := math.Sincos(deg * radiansPerDeg)
		return complex(cos, sin)
	}
	upper, fore, hand := a.slopesDeg(joints)
	swingDeg := joints[0]
	if a.Clockwise {
		swingDeg = -swingDeg
	}
	heading := turn(a.ForwardDeg + swingDeg)
	var tip complex128
	for i, link := range [...]complex128{
		complex(a.ShoulderMM[0], a.ShoulderMM[1]), complex(a.UpperArmMM, 0) * turn(upper),
		complex(a.ForearmMM, 0) * turn(fore), complex(a.HandMM[0], a.HandMM[1]) * turn(hand),
	} {
		tip += link
		points[i] = configs.Point{X: a.AxisMM[0] + real(tip)*real(heading), Y: a.AxisMM[1] + real(tip)*imag(heading), Z: imag(tip)}
	}
	return points
}
