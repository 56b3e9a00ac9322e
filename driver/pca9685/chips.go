package pca9685

import (
	"errors"
	"slices"

	"periph.io/x/conn/v3/i2c"

	"hanoibot/driver/backend"
)

// chips is an I2C bus and the chips on it, which the motors and the tool may share.
type chips struct {
	bus    i2c.BusCloser
	opened []*Chip
}

// Shared opens a chip of the session once, and the bus with the first. A chip's first user sets its rate of pulses.
func Shared(s *backend.Session, config Config) (*Chip, error) {
	c, _ := backend.Share(s, func() (*chips, error) { return new(chips), nil })
	if i := slices.IndexFunc(c.opened, func(chip *Chip) bool { return int(chip.address) == config.Address }); i >= 0 {
		return c.opened[i], nil
	}
	if c.bus == nil {
		bus, err := s.Host.Ports.I2C(s.Rig.Driver.I2CBus, s.Rig.Driver.I2CHz)
		if err != nil {
			return nil, err
		}
		c.bus = bus
	}
	chip, err := Open(c.bus, s.Host.Clock, config)
	if err == nil {
		c.opened = append(c.opened, chip)
	}
	return chip, err
}

// Close switches every channel off, and closes the bus. A second call does nothing.
func (c *chips) Close() (err error) {
	if c.bus == nil {
		return nil
	}
	for _, chip := range c.opened {
		err = errors.Join(err, chip.Close())
	}
	err = errors.Join(err, c.bus.Close())
	c.bus, c.opened = nil, nil
	return err
}
