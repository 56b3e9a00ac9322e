package stepper

import (
	"context"
	"math"
	"time"

	"hanoibot/configs"
	"hanoibot/driver"
)

// This file is for checking a machine's wiring, before it can be trusted to home.

// StepRates returns each motor's steps for a millimetre or a degree, and the
// steps a second that all of them may need together on a host with so many cores.
func StepRates(rig *configs.Rig, cores int) (perUnit []float64, togetherPerS float64) {
	all := gearings(rig.Driver)
	for _, g := range all {
		perUnit = append(perUnit, g.stepsPerUnit)
	}
	caps, _ := Capabilities(rig, cores)
	_, togetherPerS = stepRates(all, caps.Joints)
	return perUnit, togetherPerS
}

// Tripped reads each joint's homing switch.
func (m *motion) Tripped(ctx context.Context) ([]bool, error) {
	tripped := make([]bool, len(m.switches))
	for j := range m.switches {
		var err error
		if tripped[j], err = m.switches[j].read(ctx); err != nil {
			return nil, err
		}
	}
	return tripped, nil
}

// Nudge turns one motor alone, from wherever it is, and loses the position. It
// has no ramps, so the speed must be one at which the motor can start and stop dead.
func (m *motion) Nudge(ctx context.Context, motor int, distance, speedPerS float64) error {
	m.known, m.homedOrigins = false, nil
	g := m.engine.motors[motor].gearing
	interval := time.Duration(float64(time.Second) / (speedPerS * g.stepsPerUnit))
	return m.drive(ctx, func() error {
		for range int(math.Round(math.Abs(distance) * g.stepsPerUnit)) {
			if err := driver.Wait(ctx, m.host.Clock, interval); err != nil {
				return err
			}
			if err := m.outputs.step(motor, distance > 0 != g.reversed); err != nil {
				return err
			}
		}
		return nil
	})
}
