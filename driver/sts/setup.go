package sts

import (
	"context"
	"errors"
	"fmt"

	"hanoibot/driver"
	"hanoibot/driver/link"
)

// The stored registers that are read.
const (
	modelRegister   = 3
	lowestRegister  = 9
	highestRegister = 11
	phaseRegister   = 18
	modeRegister    = 33

	sts3215Model = 777
	// fineSpeed is the phase register's bit for speeds in steps a second, and not in fifties.
	fineSpeed = 1 << 2
)

// Servo is one servo as the rig has it.
type Servo struct {
	Name string
	ID   int
	// Lowest and Highest are the ends of the goals that may be sent.
	Lowest, Highest int
	// Squeezes says that it is sent goals that it cannot reach, as a claw is.
	Squeezes bool
}

func (s Servo) String() string { return fmt.Sprintf("servo id %d (%s)", s.ID, s.Name) }

// Servos switches some servos off, and lists all that is wrong with them.
func (b *Bus) Servos(ctx context.Context, servos []Servo) (*Bank, error) {
	bank := &Bank{bus: b, servos: make([]servo, len(servos)), positions: make([]int, len(servos))}
	for i, s := range servos {
		bank.servos[i].Servo, bank.ids = s, append(bank.ids, byte(s.ID))
	}
	if err := bank.sendOff(); err != nil {
		return nil, err
	}
	var faults []error
	silent := 0
	for i := range bank.servos {
		if ctx.Err() != nil {
			return nil, driver.ErrStopped
		}
		err := b.inspect(&bank.servos[i])
		if errors.Is(err, link.ErrGone) {
			return nil, err
		}
		if errors.Is(err, errSilent) {
			silent++
		}
		faults = append(faults, err)
	}
	if silent > 1 && silent == len(servos) {
		return nil, fmt.Errorf("no servo answers on %s at %d baud; check their supply, driver.port, and driver.baud, "+
			"which is 1000000 as they leave the factory", b.link.Name, b.baud)
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	_, err := bank.Measure()
	return bank, err
}

func (b *Bus) inspect(s *servo) error {
	r, err := b.askOne(s.ID, modelRegister, modeRegister+1-modelRegister)
	if err != nil {
		return s.unheard(err)
	}
	from := func(register int) []byte { return r.data[register-modelRegister:] }
	lowest, highest := word(from(lowestRegister)), word(from(highestRegister))
	switch model, mode := word(from(modelRegister)), from(modeRegister)[0]; {
	case model != sts3215Model:
		return fmt.Errorf("%v is model %d, and an STS3215 is %d; check its id", s, model, sts3215Model)
	case mode != 0:
		return fmt.Errorf("%v is in mode %d, where it would not stop at a goal; set its register %d to 0, the position mode", s, mode, modeRegister)
	case lowest > s.Lowest || highest < s.Highest:
		return fmt.Errorf("%v keeps to its own position limits of %d to %d, and its counts go from %d to %d; "+
			"calibrate within them, or widen its registers %d and %d", s, lowest, highest, s.Lowest, s.Highest, lowestRegister, highestRegister)
	}
	if s.speedUnit = 50; from(phaseRegister)[0]&fineSpeed != 0 {
		s.speedUnit = 1
	}
	// Two servos with one id may agree on all of that, and not on where they are.
	_, err = b.askOne(s.ID, stateRegister, stateBytes)
	return s.unheard(err)
}

// unheard explains why a servo gave no sound reply. It passes other errors on.
func (s Servo) unheard(err error) error {
	switch {
	case errors.Is(err, errSilent):
		return fmt.Errorf("%v %w; check its cable and its supply, and that it has been given this id", s, err)
	case errors.Is(err, errDamaged):
		return fmt.Errorf("%v %w; either two servos share this id, so give each its own, or the line is noisy, so check its cables and driver.baud", s, err)
	case errors.Is(err, errTwice):
		return fmt.Errorf("%v %w, so two servos share this id; connect each alone, and give it its own", s, err)
	}
	return err
}
