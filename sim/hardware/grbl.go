package hardware

import (
	"math"

	"hanoibot/configs"
	"hanoibot/sim"
	"hanoibot/sim/grbl"
)

// The mechanics of a GRBL machine: GT2 belts on 20-tooth pulleys, in sixteenths
// of a step. No setting of the board changes them.
const (
	grblMMPerFullStep    = 0.2
	grblMicrosteps       = 16
	grblStepsPerMM       = grblMicrosteps / grblMMPerFullStep
	grblMaxFullStepsPerS = 2500
	// grblSpareYMM is how far from its switch the Y motor of an XZ machine starts.
	grblSpareYMM = 5
)

// fitGRBL builds a board whose owner has set it up for the rig.
func (h *Hardware) fitGRBL(machine *sim.Machine) {
	rig := machine.Rig()
	gantry := newGRBLGantry(machine)
	board := grbl.New(machine.Clock(), rig.Driver.Baud, loomedGantry{gantry, &h.Loom})
	h.GRBL, h.Line = board, board.Line()

	seekMMPerS := math.Inf(1)
	for axis := range gantry.motors {
		// A Y that moves nothing is set up like X.
		limit := machine.Limits()[gantry.joints[axis]]
		board.SetSetting(100+axis, grblStepsPerMM)
		board.SetSetting(110+axis, 60*limit.SpeedPerS)
		board.SetSetting(120+axis, limit.AccelPerS2)
		board.SetSetting(130+axis, limit.Max-limit.Min)
		// Homing stops dead at the switch. From a speed v a rotor overshoots by
		// v²/2a, which has to stay within the four full steps of one tooth.
		seekMMPerS = min(seekMMPerS, limit.SpeedPerS, math.Sqrt(2*limit.AccelPerS2*4*grblMMPerFullStep))
	}
	board.SetSetting(1, 255)  // The motors stay on.
	board.SetSetting(11, 0.1) // junction deviation, in mm
	if rig.Driver.Marked {
		for axis := range gantry.motors {
			board.SetSwitch(grbl.Axis(axis), grbl.SwitchMissing)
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

// grblGantry is the simulated machine as a GRBL board's pins see it.
type grblGantry struct {
	machine *sim.Machine
	joints  [3]int
	// motors has no Y on an XZ machine. GRBL cannot home without one, so there
	// a spare motor turns a cam against a switch, and spareYSteps follows it.
	motors      [3]*sim.Stepper
	spareYSteps int
	enabled     bool
}

func newGRBLGantry(machine *sim.Machine) *grblGantry {
	lift := len(machine.Limits()) - 1
	g := &grblGantry{machine: machine, joints: [3]int{0, lift - 1, lift}, spareYSteps: -grblSpareYMM * grblStepsPerMM}
	for axis, name := range [...]string{"X", "Y", "Z"} {
		if grbl.Axis(axis) == grbl.Y && machine.Rig().Machine.Y == nil {
			continue
		}
		spec := sim.StepperSpec{Name: name, MaxFullStepsPerS: grblMaxFullStepsPerS, Sags: grbl.Axis(axis) == grbl.Z}
		spec.PerFullStep[g.joints[axis]] = grblMMPerFullStep
		g.motors[axis] = machine.NewStepper(spec)
	}
	return g
}

func (g *grblGantry) Step(axis grbl.Axis, steps int) {
	if motor := g.motors[axis]; motor != nil {
		motor.Turn(float64(steps) / grblMicrosteps)
	} else if g.enabled {
		g.spareYSteps += steps
	}
}

func (g *grblGantry) Enable(on bool) {
	g.enabled = on
	for _, motor := range g.motors {
		if motor != nil {
			motor.Power(on)
		}
	}
}

func (g *grblGantry) AtEnd(axis grbl.Axis, end configs.End) bool {
	switch {
	case g.motors[axis] != nil:
		return g.machine.Trips(g.joints[axis], end)
	case end == configs.MaxEnd:
		return g.spareYSteps >= 0
	}
	x := g.machine.Limits()[0]
	return float64(g.spareYSteps) <= (x.Min-x.Max)*grblStepsPerMM
}

// Spindle holds nothing on a chopped supply.
func (g *grblGantry) Spindle(duty uint8) { g.output(configs.SpindleOutput, duty == grbl.FullDuty) }
func (g *grblGantry) Coolant(on bool)    { g.output(configs.CoolantOutput, on) }

func (g *grblGantry) output(kind configs.OutputKind, on bool) {
	switchOutputs(g.machine, on, func(o *configs.Output) bool { return o.Kind == kind })
}
