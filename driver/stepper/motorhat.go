package stepper

import (
	"errors"
	"fmt"
	"time"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/driver/pca9685"
)

// Each of the HAT's steppers has six adjacent channels: the four inputs of its
// two bridges, between the two channels that enable those bridges.
var (
	// hatFirstInput is the first of the four, for steppers 1 and 2.
	hatFirstInput = [...]int{1: 9, 2: 3}
	// hatCoil is each input's place in the order of energising.
	hatCoil = [coils]int{0, 2, 1, 3}
)

// motorHAT is bipolar motors on an Adafruit Motor HAT.
type motorHAT struct {
	chip   *pca9685.Chip
	clock  driver.Clock
	motors []bipolar
	// steppedAt is when the last step was written.
	steppedAt time.Duration
	// resets is the chip's count when the motors were switched on.
	resets int
}

type bipolar struct {
	firstInput    int
	phase, stride phase
}

func newMotorHAT(wiring *configs.Driver, chip *pca9685.Chip, clock driver.Clock) *motorHAT {
	h := &motorHAT{chip: chip, clock: clock}
	for _, motor := range wiring.Motors() {
		m := bipolar{firstInput: hatFirstInput[motor.Stepper], stride: 1}
		if motor.FullSteps {
			m.phase, m.stride = 1, 2 // both coils on, for the torque
		}
		h.motors = append(h.motors, m)
	}
	return h
}

func (m *bipolar) inputs() (duties [coils]pca9685.Duty) {
	for input, coil := range hatCoil {
		if m.phase.energises(coil) {
			duties[input] = pca9685.On
		}
	}
	return duties
}

func (h *motorHAT) power(on bool) (err error) {
	if on {
		// A reset while the motors were off cost nothing, and Check mends it.
		if err := h.chip.Check(); err != nil && !errors.Is(err, pca9685.ErrReset) {
			return err
		}
		h.resets = h.chip.Resets()
	}
	for i := range h.motors {
		m := &h.motors[i]
		var duties [1 + coils + 1]pca9685.Duty
		if on {
			inputs := m.inputs()
			copy(duties[1:], inputs[:])
			duties[0], duties[1+coils] = pca9685.On, pca9685.On
		}
		if setErr := h.chip.Set(m.firstInput-1, duties[:]...); err == nil {
			err = setErr
		}
	}
	return err
}

func (h *motorHAT) step(motor int, forward bool) error {
	m := &h.motors[motor]
	m.phase = m.phase.after(m.stride, forward)
	inputs := m.inputs()
	err := h.chip.Set(m.firstInput, inputs[:]...)
	h.steppedAt = h.clock.Now()
	return err
}

func (h *motorHAT) check() error {
	err := h.chip.Check()
	h.clock.SleepUntil(h.steppedAt + h.chip.Latency())
	if err == nil && h.chip.Resets() != h.resets {
		// A tool on the same chip was the first to notice.
		return fmt.Errorf("%v %w", h.chip, pca9685.ErrReset)
	}
	return err
}
