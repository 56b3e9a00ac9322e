package hardware

import (
	"fmt"
	"math"
	"time"

	"hanoibot/configs"
	"hanoibot/sim"
	"hanoibot/sim/maestro"
	"hanoibot/sim/parts"
	"hanoibot/sim/servo"
	"hanoibot/sim/sts3215"
	"hanoibot/sim/wire"
)

// fitMaestro builds a board whose owner has set it up for the rig.
func (h *Hardware) fitMaestro(machine *sim.Machine) {
	table := machine.Rig().Driver
	board := maestro.New(h.clock, table.Channels, h.send)
	board.UARTMode = false
	for _, s := range h.socketsOn(configs.Maestro) {
		train := servo.NewTrain(s.servo)
		board.SetServo(s.table.Channel, s.table.SafeUS[0], math.Ceil(s.table.SafeUS[1]/maestro.LimitStepUS)*maestro.LimitStepUS)
		board.Plug(s.table.Channel, maestro.Wire{
			Asked: s.servo.CheckRange,
			Carry: func(width time.Duration) { train.Set(width, servo.Frame) },
		})
	}
	h.Maestro, h.Line = board, wire.New(h.clock, table.Baud, board)
	if table.Grip.Kind == configs.MaestroOutput {
		h.Grip = h.fitMaestroLoad(table.Grip.Channel, machine.SetGrip)
	}
	if table.Vent != nil && table.Vent.Kind == configs.MaestroOutput {
		h.Vent = h.fitMaestroLoad(table.Vent.Channel, machine.SetVent)
	}
	h.setBaud = func(int) {} // On USB the rate means nothing.
}

func (h *Hardware) fitMaestroLoad(channel int, apply func(on bool)) *parts.Load {
	load, set := parts.LoadOnWire(h.clock, apply)
	h.Maestro.SetOutput(channel)
	h.Maestro.Plug(channel, maestro.Wire{Carry: func(width time.Duration) {
		if width != 0 && width != servo.Frame {
			h.breach(fmt.Sprintf("the tool's channel %d is pulsed, and needs to be set up as an output", channel))
		}
		set(width == servo.Frame)
	}})
	return load
}

// fitSTS3215 builds a bus whose servos have been given the rig's ids and rate, and have just been powered.
func (h *Hardware) fitSTS3215(machine *sim.Machine) {
	baud := machine.Rig().Driver.Baud
	bus := sts3215.NewBus(h.clock, h.group, baud, h.send, h.breach)
	for _, s := range h.socketsOn(configs.STS3215) {
		bus.Attach(s.table.ID, s.servo)
	}
	h.STS3215, h.Line = bus, wire.New(h.clock, baud, bus)
	h.setBaud = func(baud int) { bus.Baud = baud }
}
