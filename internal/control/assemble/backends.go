package assemble

import (
	"context"
	"fmt"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/driver/grbl"
	"hanoibot/driver/marlin"
	"hanoibot/driver/pca9685"
	"hanoibot/driver/servo"
	"hanoibot/driver/stepper"
	"hanoibot/sim"
)

// Capabilities says what the rig's driver will be able to do on a host with so
// many cores, without opening it. The notes say where and why that is less than
// the rig states.
func Capabilities(rig *configs.Rig, cores int) (caps driver.Capabilities, notes []string) {
	if rig.Driver == nil {
		return sim.Capabilities(rig), nil
	}
	switch rig.Driver.Kind {
	case configs.StepDir, configs.ULN2003, configs.MotorHAT:
		caps, notes = stepper.Capabilities(rig, cores)
	case configs.GRBL:
		caps, notes = grbl.Capabilities(rig)
	case configs.Marlin:
		caps, notes = marlin.Capabilities(rig)
	default:
		caps, notes = servo.Capabilities(rig)
	}
	if rig.Driver.Claw != nil {
		notes = append(notes, servo.ClawNotes(rig)...)
	}
	caps.SensesGrip = rig.Driver.Sensor != nil
	return caps, notes
}

// openMotion keeps a board that answers even if it then refuses its settings,
// since the tool may have to let go through it.
func (m *machine) openMotion(ctx context.Context) error {
	switch d := m.rig.Driver; d.Kind {
	case configs.StepDir, configs.ULN2003:
		return m.keep(stepper.Open(m.rig, m.host, nil))
	case configs.MotorHAT:
		hat, err := m.chips.Open(pca9685.Config{Address: d.Address, PulseHz: pca9685.FastestHz})
		if err != nil {
			return fmt.Errorf("opening the Motor HAT: %w", err)
		}
		return m.keep(stepper.Open(m.rig, m.host, hat))
	case configs.GRBL:
		board, err := grbl.Open(ctx, m.rig, m.host)
		if err != nil {
			return err
		}
		m.motion = board
		return board.CheckSettings()
	case configs.Marlin:
		board, err := marlin.Open(ctx, m.rig, m.host)
		if err != nil {
			return err
		}
		m.motion, m.carriers.Printer = board, board
		return board.CheckSettings()
	}
	return m.keep(servo.Open(ctx, m.carriers))
}

func (m *machine) keep(motion driver.Motion, err error) error {
	if err == nil {
		m.motion = motion
	}
	return err
}
