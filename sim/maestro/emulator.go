package maestro

import (
	"fmt"
	"math"
	"time"

	"hanoibot/configs"
	"hanoibot/sim/hardware"
	"hanoibot/sim/parts"
	"hanoibot/sim/servo"
	"hanoibot/sim/wire"
)

// Emulator is a Maestro with the rig's servos and outputs on it.
var Emulator = &hardware.Emulator{
	Fit:      fit,
	Reset:    func(h *hardware.Hardware) { h.Board.(*Board).Restart() },
	BrownOut: func(h *hardware.Hardware, _ int) { h.Board.(*Board).Restart() },
}

// fit builds a board whose owner has set it up for the rig.
func fit(h *hardware.Hardware) {
	table, clock := h.Machine.Rig().Driver, h.Machine.Clock()
	board := New(clock, configs.Key[int](table.Own, "channels"), h.Send)
	board.UARTMode = false
	for _, s := range h.ServosOn("maestro") {
		timer := servo.NewPulseTimer(h.Servos[s.Name])
		board.SetServo(s.Channel, s.SafeUS[0], math.Ceil(s.SafeUS[1]/LimitStepUS)*LimitStepUS)
		board.Plug(s.Channel, Wire{Asked: h.Servos[s.Name].CheckRange, Carry: func(width time.Duration) { timer.Set(width, servo.Frame) }})
	}
	h.Board, h.Line = board, wire.New(clock, table.Baud, board)
	h.FitLoads("maestro", func(output *configs.Output, apply func(on bool)) *parts.Load {
		load := parts.NewLoad(clock, apply)
		board.SetOutput(output.Channel)
		board.Plug(output.Channel, Wire{Carry: func(width time.Duration) {
			if width != 0 && width != servo.Frame {
				h.Breach(fmt.Sprintf("the tool's channel %d is pulsed, and needs to be set up as an output", output.Channel))
			}
			load.Set(width == servo.Frame)
		}})
		return load
	})
	h.Line.OnBaud = func(int) {} // On USB the rate means nothing.
}
