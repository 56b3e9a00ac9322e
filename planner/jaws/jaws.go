// Package jaws works out how exactly a claw closes.
package jaws

import (
	"math"

	"hanoibot/configs"
)

// ErrorMM is how far from their commanded width the jaws of a valid rig can
// come to rest, by their board's step and their servo's dead band and backlash.
// It is 0 without a claw's servo.
func ErrorMM(rig *configs.Rig) float64 {
	if rig.Driver == nil || rig.Driver.Claw == nil {
		return 0
	}
	// These are in the servo's signal: microseconds, or counts.
	claw, step, deadBand, perDeg := rig.Driver.Claw, 0.0, 5.0, 10.5
	if claw.Model == "mg996r" {
		perDeg = 9.44
	}
	switch claw.Kind {
	case configs.PWM:
		step = 0.1
	case configs.PCA9685:
		step = 20000.0 / 4096
	case configs.Maestro:
		step = 0.25
	case configs.Marlin:
		step = (2400 - 544) / 180.0
	default:
		step, deadBand, perDeg = 1, 1, 4096.0/360
	}
	points, signals, _ := claw.Servo.Calibration()
	mmPerSignal := 0.0
	for i := 1; i < len(points); i++ {
		mmPerSignal = max(mmPerSignal, math.Abs((points[i]-points[i-1])/(signals[i]-signals[i-1])))
	}
	const backlashDeg = 1
	return (step + deadBand + perDeg*backlashDeg/2) * mmPerSignal
}
