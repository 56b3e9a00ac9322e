package gcode

import (
	"time"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/driver/dialect"
)

// Modes undoes what a start-up line or another sender may have chosen: inches, relative moves and inverse time.
const Modes = "G21 G90 G94"

// Plain is standard G-code, for a gantry that is homed already and has its tool on the coolant pin.
func Plain(rig *configs.Rig) Firmware {
	joints, _ := dialect.Joints(rig)
	return Firmware{
		// The board's accelerations could be anything.
		Writer: dialect.Writer{Joints: joints, PaceRamps: true}, Arrive: "G4 P0", End: "M2", DwellMS: 1000,
		Switch: func(_ configs.Output, on bool) (string, time.Duration, error) {
			return map[bool]string{true: "M8", false: "M9"}[on], 0, nil
		},
		Home: func(f *File, home driver.Joints) {
			f.Assume("- a machine that is homed, with the coordinates of the rig as work coordinates",
				"- a tool that M8 switches on, and that lets go on M9")
			f.Lines(Modes)
			f.ToolOff()
			f.Creep("G1 ", home)
		},
	}
}

// Assume writes the header of a file in plain G-code.
func (f *File) Assume(assumptions ...string) {
	f.Comments("For GRBL 1.1. It assumes:")
	f.Comments(assumptions...)
	f.Comments("- motors that stay on, setting 1=255, and no laser mode, setting 32=0", "- a sender that stops at the first error")
}

// Creep goes to a place from one that is not known, lift first. Such a move
// cannot be cut into ramps, so it is slow enough to need none.
func (f *File) Creep(command string, to driver.Joints) {
	joints := f.firmware.Writer.Joints
	mmPerS := 20.0
	for _, joint := range joints {
		mmPerS = min(mmPerS, joint.SpeedPerS)
	}
	lift, feed := len(joints)-1, " "+dialect.Feed(60*mmPerS)
	f.Lines(command+"Z"+dialect.Number(to[lift])+feed, command+dialect.Writer{Joints: joints[:lift]}.Words(to)+feed)
}
