// Package kinematics converts between poses and joints.
package kinematics

import (
	"math"

	"hanoibot/configs"
	"hanoibot/driver"
)

// Machine relates one machine's joints to the pose of its tool.
type Machine interface {
	// Joints returns the joints that put the tool at the pose, whether or not
	// they are within their travel.
	Joints(pose configs.Point) driver.Joints
	// Pose returns where the joints put the tool.
	Pose(joints driver.Joints) configs.Point
}

// For returns the kinematics of a valid rig's machine.
func For(machine configs.Machine) Machine {
	if machine.IsArm() {
		return newArm(machine)
	}
	if machine.Kind == configs.Turret {
		return turret{machine.Swing, machine.RadiusMM}
	}
	return gantry{hasY: machine.Y != nil}
}

type gantry struct{ hasY bool }

func (g gantry) Joints(pose configs.Point) driver.Joints {
	if g.hasY {
		return driver.Joints{pose.X, pose.Y, pose.Z}
	}
	return driver.Joints{pose.X, pose.Z}
}

func (g gantry) Pose(joints driver.Joints) configs.Point {
	if g.hasY {
		return configs.Point{X: joints[0], Y: joints[1], Z: joints[2]}
	}
	return configs.Point{X: joints[0], Z: joints[1]}
}

type turret struct {
	swing    configs.Pivot
	radiusMM float64
}

func (t turret) Joints(pose configs.Point) driver.Joints {
	return driver.Joints{withinTravel(math.Atan2(pose.Y, pose.X)/radiansPerDeg, t.swing), pose.Z}
}

// withinTravel picks, of the angles that point the same way, the one nearest the middle of the travel.
func withinTravel(deg float64, pivot configs.Pivot) float64 {
	return deg - 360*math.Round((deg-(pivot.MinDeg+pivot.MaxDeg)/2)/360)
}

func (t turret) Pose(joints driver.Joints) configs.Point {
	sin, cos := math.Sincos(joints[0] * radiansPerDeg)
	return configs.Point{X: t.radiusMM * cos, Y: t.radiusMM * sin, Z: joints[1]}
}
