package sts

import (
	"context"
	"errors"
	"fmt"

	"hanoibot/driver/backend"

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

// openBank switches some servos off, and lists all that is wrong with them.
func openBank(ctx context.Context, on *backend.Session, servos []backend.Servo) (backend.Bank, error) {
	b, err := backend.Share(on, func() (*bus, error) { return openBus(on.Host, on.Rig.Driver) })
	if err != nil {
		return nil, err
	}
	bank := &bank{bus: b}
	for _, s := range servos {
		bank.servos = append(bank.servos, &servo{Servo: s})
	}
	if err := bank.sendOff(); err != nil {
		return nil, err
	}
	var faults []error
	silent := 0
	for _, s := range bank.servos {
		if ctx.Err() != nil {
			return nil, driver.ErrStopped
		}
		err := b.inspect(s)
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
			"which is 1000000 as they leave the factory", b.Name, b.Baud)
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	_, err = bank.Measure()
	return bank, err
}

func (b *bus) inspect(s *servo) error {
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
func (s *servo) unheard(err error) error {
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
