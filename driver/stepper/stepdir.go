package stepper

import (
	"errors"
	"time"

	"periph.io/x/conn/v3/gpio"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/driver/host"
)

// These suit the slowest of the three chips, the DRV8825.
const (
	// pulseTime is the least that STEP stays high, and low. DIR changes only
	// after a pulse, so it is DIR's hold time too.
	pulseTime = 2 * time.Microsecond
	dirSetUp  = time.Microsecond
)

// stepDir is a step/dir chip for each motor, all on one enable pin.
type stepDir struct {
	clock   driver.Clock
	enable  outputPin
	enabled gpio.Level
	chips   []stepDirChip
}

type stepDirChip struct {
	step, dir outputPin
	// readyAt is the earliest time for the next pulse.
	readyAt time.Duration
}

func openStepDir(wiring *configs.Driver, h host.Host) (*stepDir, error) {
	motors := wiring.Motors()
	s := &stepDir{clock: h.Clock, enabled: gpio.Level(wiring.EnableHigh), chips: make([]stepDirChip, len(motors))}
	pins := pinOpener{ports: h.Ports}
	// On a Pi 5 a new output is low for a moment, which enables the chips. No
	// STEP may be floating then.
	for i, motor := range motors {
		s.chips[i].step = pins.open(motor.StepPin, gpio.Low)
	}
	s.enable = pins.open(wiring.EnablePin, !s.enabled)
	for i, motor := range motors {
		s.chips[i].dir = pins.open(motor.DirPin, gpio.Low)
	}
	return s, pins.err
}

func (s *stepDir) power(on bool) error {
	if on {
		return s.enable.set(s.enabled)
	}
	err := s.enable.set(!s.enabled)
	for i := range s.chips {
		// A fault may have cut a pulse short of its end.
		err = errors.Join(err, s.chips[i].step.set(gpio.Low))
	}
	return err
}

func (s *stepDir) step(motor int, forward bool) error {
	chip := &s.chips[motor]
	if chip.dir.level != gpio.Level(forward) {
		if err := chip.dir.set(gpio.Level(forward)); err != nil {
			return err
		}
		chip.readyAt = max(chip.readyAt, s.clock.Now()+dirSetUp)
	}
	s.clock.SleepUntil(chip.readyAt)
	if err := chip.step.set(gpio.High); err != nil {
		return err
	}
	s.clock.SleepUntil(s.clock.Now() + pulseTime)
	err := chip.step.set(gpio.Low)
	chip.readyAt = s.clock.Now() + pulseTime
	return err
}

// check has nothing to ask: these chips do not answer.
func (s *stepDir) check() error { return nil }
