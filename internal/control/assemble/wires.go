package assemble

import (
	"fmt"
	"slices"

	"hanoibot/configs"
)

// Wires names what the back end of a rig with a driver table moves its joints
// through: a serial port, a chip on I2C, or pins. Two rigs that share one of
// them drive the same machine. The names are stored, so they must not change.
func Wires(rig *configs.Rig) (wires []string) {
	d := rig.Driver
	pin := func(numbers ...int) {
		for _, number := range numbers {
			wires = append(wires, fmt.Sprint("GPIO", number))
		}
	}
	switch d.Kind {
	case configs.MotorHAT, configs.PCA9685:
		return []string{fmt.Sprintf("I2C %d %#x", d.I2CBus, d.Address)}
	case configs.StepDir:
		for _, motor := range d.Motors() {
			pin(motor.StepPin, motor.DirPin)
		}
	case configs.ULN2003:
		for _, motor := range d.Motors() {
			pin(motor.CoilPins[:]...)
		}
	case configs.PWM:
		for _, servo := range d.JointServos() {
			pin(servo.Pin)
		}
	default:
		return []string{"port " + d.Port}
	}
	slices.Sort(wires)
	return wires
}
