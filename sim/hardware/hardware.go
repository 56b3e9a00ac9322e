// Package hardware builds the emulated pins, chips and boards that a rig is
// wired to, and connects them to a simulated machine.
package hardware

import (
	"errors"

	"go.bug.st/serial"

	"hanoibot/configs"
	"hanoibot/sim"
	"hanoibot/sim/grbl"
	"hanoibot/sim/maestro"
	"hanoibot/sim/marlin"
	"hanoibot/sim/sts3215"
	"hanoibot/sim/wire"
)

// Hardware is everything on the far side of a host's ports.
type Hardware struct {
	// Line leads to the serial board, and is nil if the rig has none.
	Line *wire.Line
	// Loom starts with every cable in its place.
	Loom Loom

	// Each of these is nil unless the rig's driver is of its kind.
	GRBL    *grbl.Board
	Marlin  *marlin.Board
	Maestro *maestro.Board
	STS3215 *sts3215.Bus

	// StopButton and StartButton are nil unless the rig gives them a pin.
	StopButton, StartButton *Button

	pi

	// setBaud is nil if the board, like the line, talks at the rig's baud and no other.
	setBaud func(baud int)
	baud    int
}

// New wires up what the machine's rig describes. To emulate a miswired
// machine, hand the driver another rig.
func New(machine *sim.Machine) *Hardware {
	h := &Hardware{baud: machine.Rig().Driver.Baud, Loom: straightLoom()}
	h.fitPi(machine)
	h.fitButtons(machine)
	switch machine.Rig().Driver.Kind {
	case configs.GRBL:
		h.fitGRBL(machine)
	case configs.Marlin:
		h.fitMarlin(machine)
	case configs.Maestro:
		h.fitMaestro(machine)
	case configs.STS3215:
		h.fitSTS3215(machine)
	}
	return h
}

// Serial opens the board's port, under any name.
func (h *Hardware) Serial(_ string, baud int) (serial.Port, error) {
	if h.Line == nil {
		return nil, errors.New("no serial board is plugged in; check driver.kind")
	}
	if h.setBaud == nil {
		return h.Line.Open(baud)
	}
	port, err := h.Line.Open(h.baud)
	if err != nil {
		return nil, err
	}
	h.setBaud(baud)
	return anyRatePort{port, h.baud, h.setBaud}, nil
}

// send lets a board be built before the line that leads to it.
func (h *Hardware) send(bytes string) { h.Line.Send(bytes) }

// anyRatePort leaves it to the device what to make of the host's baud rate. The
// line keeps the pace of the simulated rig's own.
type anyRatePort struct {
	serial.Port
	lineBaud int
	setBaud  func(baud int)
}

func (p anyRatePort) SetMode(mode *serial.Mode) error {
	err := p.Port.SetMode(&serial.Mode{BaudRate: p.lineBaud})
	if err == nil {
		p.setBaud(mode.BaudRate)
	}
	return err
}
