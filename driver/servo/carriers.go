package servo

import (
	"context"
	"errors"
	"fmt"

	"periph.io/x/conn/v3/gpio"

	"hanoibot/configs"
	"hanoibot/driver/host"
	"hanoibot/driver/maestro"
	"hanoibot/driver/pca9685"
	"hanoibot/driver/pwm"
	"hanoibot/driver/sts"
)

// Carriers is what a valid rig's servos are plugged into. The joints and the
// tool may share a board, so each is opened when it is first needed.
type Carriers struct {
	Rig  *configs.Rig
	Host host.Host
	// Chips holds the PCA9685s, which stay the caller's.
	Chips *pca9685.Chips
	// Printer is nil unless the machine is one, and has been reached.
	Printer Printer

	maestro *maestro.Board
	bus     *sts.Bus
	// portErr is why the serial board could not be opened. It is tried only once.
	portErr error
}

// socket is the carrier of some servos.
type socket struct {
	kind configs.DriverKind
	// address and oePin are a PCA9685's. The pin is nil unless it is theirs to switch.
	address int
	oePin   *int
}

func jointSocket(d *configs.Driver) socket { return socket{d.Kind, d.Address, d.OEPin} }
func clawSocket(d *configs.Driver) socket  { return socket{d.Claw.Kind, d.Claw.Address, nil} }

// open takes some servos, and switches them off.
func (c *Carriers) open(ctx context.Context, on socket, scales ...scale) (bank, error) {
	if err := c.openPort(ctx, on.kind); err != nil {
		return nil, err
	}
	var pins, channels []int
	var busServos []sts.Servo
	for _, s := range scales {
		pins, channels = append(pins, s.Pin), append(channels, s.Channel)
		lowest, highest := s.stepRange()
		busServos = append(busServos, sts.Servo{Name: s.name, ID: s.ID, Lowest: lowest, Highest: highest, Squeezes: s.name == clawName})
	}
	switch {
	case on.kind == configs.PWM:
		return pwm.Open(ctx, c.Host, pins)
	case on.kind == configs.PCA9685:
		return c.openChip(on, channels)
	case on.kind == configs.Maestro:
		return c.maestro.Servos(channels)
	case on.kind == configs.STS3215:
		return c.bus.Servos(ctx, busServos)
	case on.kind == configs.Marlin && c.Printer != nil:
		return openPrinterBank(c.Printer, scales[0])
	}
	return nil, fmt.Errorf("no %s is connected to drive a servo; check the rig's kinds", on.kind)
}

func (c *Carriers) openChip(on socket, channels []int) (bank, error) {
	chip, err := c.Chips.Open(pca9685.Config{Address: on.address, PulseHz: pulseHz, OscillatorHz: c.Rig.Driver.OscillatorHz})
	if err == nil {
		return openPCABank(c.Host, chip, channels, on.oePin)
	}
	if on.oePin != nil {
		// Pulses that the last program left can be stopped without the bus.
		if oe, pinErr := c.Host.Ports.Pin(*on.oePin); pinErr == nil {
			err = errors.Join(err, oe.Out(gpio.High))
		}
	}
	return nil, fmt.Errorf("opening the servo board: %w", err)
}

// openPort does nothing for a kind that is no serial board.
func (c *Carriers) openPort(ctx context.Context, kind configs.DriverKind) error {
	switch d := c.Rig.Driver; {
	case kind != configs.Maestro && kind != configs.STS3215:
		return nil
	case c.maestro != nil || c.bus != nil || c.portErr != nil:
	case kind == configs.Maestro:
		c.maestro, c.portErr = maestro.Open(ctx, c.Host, d.Port, d.Baud)
	default:
		c.bus, c.portErr = sts.Open(c.Host, d.Port, d.Baud)
	}
	return c.portErr
}

// checkSettings refuses a Maestro that is smaller than the rig states.
func (c *Carriers) checkSettings() error {
	if c.maestro == nil {
		return nil
	}
	return c.maestro.CheckChannels(c.Rig.Driver.Channels)
}

// Maestro returns the rig's board, if it is of that kind.
func (c *Carriers) Maestro(ctx context.Context) (*maestro.Board, error) {
	err := c.openPort(ctx, configs.Maestro)
	return c.maestro, err
}

// Close closes the serial port, if there is one. Its users must have been closed first.
func (c *Carriers) Close() error {
	switch {
	case c.maestro != nil:
		return c.maestro.Close()
	case c.bus != nil:
		return c.bus.Close()
	}
	return nil
}
