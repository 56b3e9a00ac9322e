// Package onpi holds the emulators of the back ends that hang on a Pi's own header.
package onpi

import (
	"hanoibot/configs"
	"hanoibot/sim/hardware"
	"hanoibot/sim/parts"
)

// The emulators of the back ends whose steps the host times. The speeds are estimates of what each motor can do under load.
var (
	// StepDir has NEMA 17s, whose drivers regulate their current.
	StepDir = steppers(parts.MotorModel{FullStepsPerS: 2500}, func(h *hardware.Hardware, wiring *configs.Motor, motor *parts.Motor) {
		h.StepDirs[motor.Name] = parts.NewStepDir(h.Header, h.Machine.Rig().Driver, wiring, motor)
	})
	// ULN2003 has 28BYJ-48s.
	ULN2003 = steppers(parts.MotorModel{FullStepsPerS: 250, GearPlayDeg: 3}, func(h *hardware.Hardware, wiring *configs.Motor, motor *parts.Motor) {
		parts.WireToULN2003(h.Header, wiring.CoilPins, motor)
	})
	// MotorHAT has motors on plain H-bridges, whose current is slow to build.
	MotorHAT = steppers(parts.MotorModel{FullStepsPerS: 500}, func(h *hardware.Hardware, wiring *configs.Motor, motor *parts.Motor) {
		parts.WireToHAT(h.Chip(h.Machine.Rig().Driver.Address), wiring.Stepper, motor)
	})
)

func steppers(model parts.MotorModel, wire func(*hardware.Hardware, *configs.Motor, *parts.Motor)) *hardware.Emulator {
	return &hardware.Emulator{LosesSteps: true, Fit: func(h *hardware.Hardware) {
		var switches []*parts.Switch
		moved := func() {
			for _, s := range switches {
				s.Follow()
			}
		}
		for joint, wiring := range h.Machine.Rig().Driver.Motors() {
			motor := parts.NewMotor(h.Machine, joint, model, moved, h.Breach)
			h.Motors[motor.Name] = motor
			wire(h, wiring, motor)
			if wiring.Switch != nil {
				h.Switches[motor.Name] = parts.NewSwitch(h.Machine, h.Header, joint, *wiring.Switch)
				switches = append(switches, h.Switches[motor.Name])
			}
		}
	}}
}
