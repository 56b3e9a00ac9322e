package gcode

import (
	"slices"

	"hanoibot/driver"
	"hanoibot/driver/dialect"
)

func (f *File) homeMarlin(home driver.Joints) {
	liftMM := dialect.BlindLiftMM(f.rig)
	f.comment("For Marlin. It assumes:",
		"- an empty tool, with "+dialect.Number(liftMM)+" mm of travel left above it",
		"- that G28 Z goes straight down, so no safe homing point and no probe",
		"- that the printer can bear the limits below, which last until a reset")
	f.write(f.writer.MarlinSession()...)
	f.toolOff()
	down, up := f.writer.MarlinHoming(home)
	for _, step := range slices.Concat(dialect.MarlinNudge(f.writer.Joints[len(f.writer.Joints)-1], liftMM), down, up) {
		f.write(step.Line)
	}
}

func (f *File) homeGRBL(home driver.Joints) {
	if f.rig.Driver.Marked {
		f.commentOnGRBL("- that the tool has been put at " + f.writer.Words(home) + " by hand")
		f.write(dialect.GRBLModes)
	} else {
		f.commentOnGRBL("- homing on, with z going up",
			"- that machine zero is the upper end of the travel on each axis")
		f.write("$H", dialect.GRBLModes)
		// Homing ends at the board's pull-off, which a file cannot read. Machine
		// coordinates count from the switches, whatever that is.
		var fromZero driver.Joints
		for j, joint := range f.writer.Joints {
			fromZero[j] = home[j] - joint.Max
		}
		f.creep("G53 G1 ", fromZero)
	}
	f.toolOff()
	f.write("G92 " + f.writer.Words(home))
}

func (f *File) homePlain(home driver.Joints) {
	f.commentOnGRBL("- a machine that is homed, with the coordinates of the rig as work coordinates",
		"- a tool that M8 switches on, and that lets go on M9")
	f.write(dialect.GRBLModes)
	f.toolOff()
	f.creep("G1 ", home)
}

func (f *File) commentOnGRBL(assumptions ...string) {
	f.comment("For GRBL 1.1. It assumes:")
	f.comment(assumptions...)
	f.comment("- motors that stay on, setting 1=255, and no laser mode, setting 32=0",
		"- a sender that stops at the first error")
}

// creep goes to a place from one that is not known, lift first. Such a move
// cannot be cut into ramps, so it is slow enough to need none.
func (f *File) creep(command string, to driver.Joints) {
	joints := f.writer.Joints
	mmPerS := 20.0
	for _, joint := range joints {
		mmPerS = min(mmPerS, joint.SpeedPerS)
	}
	lift, feed := len(joints)-1, " "+dialect.Feed(60*mmPerS)
	f.write(command+"Z"+dialect.Number(to[lift])+feed, command+dialect.Writer{Joints: joints[:lift]}.Words(to)+feed)
}
