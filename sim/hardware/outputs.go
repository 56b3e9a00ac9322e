package hardware

import (
	"hanoibot/configs"
	"hanoibot/sim/parts"
)

// SwitchOutputs switches the grip and the vent, where they are wired to the board's output that changed.
func (h *Hardware) SwitchOutputs(on bool, wired func(*configs.Output) bool) {
	d := h.Machine.Rig().Driver
	if wired(&d.Grip) {
		h.Machine.SetGrip(on)
	}
	if d.Vent != nil && wired(d.Vent) {
		h.Machine.SetVent(on)
	}
}

// FitLoads makes Grip and Vent of the tool's outputs that are of a kind. A load calls apply as it switches.
func (h *Hardware) FitLoads(kind configs.OutputKind, fit func(output *configs.Output, apply func(on bool)) *parts.Load) {
	d := h.Machine.Rig().Driver
	if d.Grip.Kind == kind {
		h.Grip = fit(&d.Grip, h.Machine.SetGrip)
	}
	if d.Vent != nil && d.Vent.Kind == kind {
		h.Vent = fit(d.Vent, h.Machine.SetVent)
	}
}
