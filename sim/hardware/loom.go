package hardware

import (
	"hanoibot/configs"
	"hanoibot/sim"
	"hanoibot/sim/grbl"
)

// Loom is the cables from a GRBL or a Marlin board to its machine, of which a
// rig says nothing. Each array goes by the board's sockets X, Y and Z.
type Loom struct {
	// Motors and Switches give the axis that each socket's cable leads to.
	Motors, Switches [3]int
	// Inverted says that a switch is wired to its other contact.
	Inverted [3]bool
}

func straightLoom() Loom { return Loom{Motors: [3]int{0, 1, 2}, Switches: [3]int{0, 1, 2}} }

type loomedGantry struct {
	*grblGantry
	loom *Loom
}

func (g loomedGantry) Step(socket grbl.Axis, steps int) {
	g.grblGantry.Step(grbl.Axis(g.loom.Motors[socket]), steps)
}

func (g loomedGantry) AtEnd(socket grbl.Axis, end configs.End) bool {
	return g.grblGantry.AtEnd(grbl.Axis(g.loom.Switches[socket]), end) != g.loom.Inverted[socket]
}

type loomedPrinter struct {
	*printer
	loom *Loom
}

func (p loomedPrinter) Step(socket, steps int)     { p.printer.Step(p.loom.Motors[socket], steps) }
func (p loomedPrinter) Enable(socket int, on bool) { p.printer.Enable(p.loom.Motors[socket], on) }

func (p loomedPrinter) Pressed(socket int) bool {
	return p.printer.Pressed(p.loom.Switches[socket]) != p.loom.Inverted[socket]
}

// switchOutputs switches the grip and the vent, where they are wired to the board's output that changed.
func switchOutputs(machine *sim.Machine, on bool, wired func(*configs.Output) bool) {
	d := machine.Rig().Driver
	if wired(&d.Grip) {
		machine.SetGrip(on)
	}
	if d.Vent != nil && wired(d.Vent) {
		machine.SetVent(on)
	}
}
