package grbl

import (
	"math"

	"hanoibot/configs"
	"hanoibot/sim"
	"hanoibot/sim/hardware"
)

// The mechanics of a GRBL machine: GT2 belts on 20-tooth pulleys, in sixteenths
// of a step. No setting of the board changes them.
const (
	gantryMMPerFullStep    = 0.2
	gantryMicrosteps       = 16
	gantryStepsPerMM       = gantryMicrosteps / gantryMMPerFullStep
	gantryMaxFullStepsPerS = 2500
	// gantrySpareYMM is how far from its switch the Y motor of an XZ machine starts.
	gantrySpareYMM = 5
)

// Emulator is a board on a gantry.
var Emulator = &hardware.Emulator{
	Fit: fit, LosesSteps: true, HomesAt: configs.MaxEnd,
	Reset:    func(h *hardware.Hardware) { h.Board.(*Board).Reset() },
	BrownOut: func(h *hardware.Hardware, _ int) { h.Board.(*Board).PowerCycle() },
}

// fit builds a board whose owner has set it up for the rig.
func fit(h *hardware.Hardware) {
	machine, rig := h.Machine, h.Machine.Rig()
	gantry := newGantry(h)
	board := New(machine.Clock(), rig.Driver.Baud, loomedGantry{gantry, &h.Loom})
	h.Board, h.Line = board, board.Line()

	seekMMPerS := math.Inf(1)
	for axis := range gantry.motors {
		// A Y that moves nothing is set up like X.
		limit := machine.Limits()[gantry.joints[axis]]
		board.SetSetting(100+axis, gantryStepsPerMM)
		board.SetSetting(110+axis, 60*limit.SpeedPerS)
		board.SetSetting(120+axis, limit.AccelPerS2)
		board.SetSetting(130+axis, limit.Max-limit.Min)
		// Homing stops dead at the switch. From a speed v a rotor overshoots by
		// v²/2a, which has to stay within the four full steps of one tooth.
		seekMMPerS = min(seekMMPerS, limit.SpeedPerS, math.Sqrt(2*limit.AccelPerS2*4*gantryMMPerFullStep))
	}
	board.SetSetting(1, 255)  // The motors stay on.
	board.SetSetting(11, 0.1) // junction deviation, in mm
	if configs.Key[bool](rig.Driver.Own, "marked") {
		for axis := range gantry.motors {
			board.SetSwitch(Axis(axis), SwitchMissing)
		}
		return
	}
	for _, limitsAndHoming := range []int{20, 21, 22} {
		board.SetSetting(limitsAndHoming, 1)
	}
	// Homing's slow and quick feeds in mm/min, and its debounce in ms.
	board.SetSetting(24, math.Ceil(60*min(5, seekMMPerS)))
	board.SetSetting(25, math.Ceil(60*min(50, seekMMPerS)))
	board.SetSetting(26, 25)
}

// wiredGantry is the simulated machine as a GRBL board's pins see it.
type wiredGantry struct {
	hardware *hardware.Hardware
	machine  *sim.Machine
	joints   [3]int
	// motors has no Y on an XZ machine. GRBL cannot home without one, so there
	// a spare motor turns a cam against a switch, and spareYSteps follows it.
	motors      [3]*sim.Stepper
	spareYSteps int
	enabled     bool
}

func newGantry(h *hardware.Hardware) *wiredGantry {
	machine := h.Machine
	lift := len(machine.Limits()) - 1
	g := &wiredGantry{hardware: h, machine: machine, joints: [3]int{0, lift - 1, lift}, spareYSteps: -gantrySpareYMM * gantryStepsPerMM}
	for axis, name := range [...]string{"X", "Y", "Z"} {
		if Axis(axis) == Y && machine.Rig().Machine.Y == nil {
			continue
		}
		spec := sim.StepperSpec{Name: name, MaxFullStepsPerS: gantryMaxFullStepsPerS, Sags: Axis(axis) == Z}
		spec.PerFullStep[g.joints[axis]] = gantryMMPerFullStep
		g.motors[axis] = machine.NewStepper(spec)
	}
	return g
}

func (g *wiredGantry) Step(axis Axis, steps int) {
	if motor := g.motors[axis]; motor != nil {
		motor.Turn(float64(steps) / gantryMicrosteps)
	} else if g.enabled {
		g.spareYSteps += steps
	}
}

func (g *wiredGantry) Enable(on bool) {
	g.enabled = on
	for _, motor := range g.motors {
		if motor != nil {
			motor.Power(on)
		}
	}
}

func (g *wiredGantry) AtEnd(axis Axis, end configs.End) bool {
	switch {
	case g.motors[axis] != nil:
		return g.machine.Trips(g.joints[axis], end)
	case end == configs.MaxEnd:
		return g.spareYSteps >= 0
	}
	x := g.machine.Limits()[0]
	return float64(g.spareYSteps) <= (x.Min-x.Max)*gantryStepsPerMM
}

// Spindle holds nothing on a chopped supply.
func (g *wiredGantry) Spindle(duty uint8) { g.output("spindle", duty == FullDuty) }
func (g *wiredGantry) Coolant(on bool)    { g.output("coolant", on) }

func (g *wiredGantry) output(kind configs.OutputKind, on bool) {
	g.hardware.SwitchOutputs(on, func(o *configs.Output) bool { return o.Kind == kind })
}

type loomedGantry struct {
	*wiredGantry
	loom *hardware.Loom
}

func (g loomedGantry) Step(socket Axis, steps int) {
	g.wiredGantry.Step(Axis(g.loom.Motors[socket]), steps)
}

func (g loomedGantry) AtEnd(socket Axis, end configs.End) bool {
	return g.wiredGantry.AtEnd(Axis(g.loom.Switches[socket]), end) != g.loom.Inverted[socket]
}
