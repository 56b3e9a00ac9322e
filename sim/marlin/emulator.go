package marlin

import (
	"math"
	"time"

	"hanoibot/configs"
	"hanoibot/sim"
	"hanoibot/sim/hardware"
	"hanoibot/sim/servo"
	"hanoibot/sim/wire"
)

const (
	printerMicrosteps       = 16
	printerMaxFullStepsPerS = 2500
)

// Emulator is a printer.
var Emulator = &hardware.Emulator{
	Fit: fit, LosesSteps: true, HomesAt: configs.MinEnd,
	Reset:    func(h *hardware.Hardware) { h.Board.(*Board).Reset() },
	BrownOut: func(h *hardware.Hardware, _ int) { h.Board.(*Board).PowerCycle(100 * time.Millisecond) },
}

// fit builds an Ender-3 whose owner has set it up for the rig.
func fit(h *hardware.Hardware) {
	machine, rig := h.Machine, h.Machine.Rig()
	config := Ender3()
	p := &printer{hardware: h, machine: machine}
	for _, s := range h.ServosOn("marlin") {
		if s.Channel == 0 { // The firmware is built with one servo.
			p.claw = servo.NewTrain(h.Servos[s.Name])
		}
	}
	joint := 0
	for axis, limits := range [...]*configs.Axis{&rig.Machine.X, rig.Machine.Y, &rig.Machine.Z} {
		if limits == nil {
			continue
		}
		suitAxis(&config, axis, limits)
		spec := sim.StepperSpec{Name: machine.Limits()[joint].Name, MaxFullStepsPerS: printerMaxFullStepsPerS}
		spec.PerFullStep[joint] = printerMicrosteps / config.Stored.StepsPerMM[axis]
		p.axes[axis] = printerAxis{motor: machine.NewStepper(spec), joint: joint}
		joint++
	}
	for _, output := range [...]*configs.Output{&rig.Driver.Grip, rig.Driver.Vent} {
		if output != nil {
			config.DirectPins = config.DirectPins || output.Kind == "m42"
			config.Fans = max(config.Fans, output.Fan+1)
		}
	}

	board := New(machine.Clock(), config, loomedPrinter{p, &h.Loom}, h.Send)
	h.Board, h.Line = board, wire.New(machine.Clock(), rig.Driver.Baud, board)
}

// suitAxis gives the firmware an axis's travel, and raises the stock limits that are below its own.
func suitAxis(config *Config, axis int, limits *configs.Axis) {
	s := &config.Stored
	if axis == Z {
		// A switch stops the motor dead, and the speed from which it can stop
		// within a step grows only with the root of its acceleration.
		config.HomingMMPerS[axis] *= max(1, min(limits.SpeedMMPerS/s.MaxMMPerS[axis], math.Sqrt(limits.AccelMMPerS2/s.MaxMMPerS2[axis])))
	}
	config.MinMM[axis], config.MaxMM[axis] = limits.MinMM, limits.MaxMM
	s.MaxMMPerS[axis] = max(s.MaxMMPerS[axis], limits.SpeedMMPerS)
	s.MaxMMPerS2[axis] = max(s.MaxMMPerS2[axis], limits.AccelMMPerS2)
	s.TravelMMPerS2 = max(s.TravelMMPerS2, limits.AccelMMPerS2)
}

// printer is the machine as the board's pins meet it.
type printer struct {
	hardware *hardware.Hardware
	machine  *sim.Machine
	axes     [3]printerAxis
	claw     *servo.Train
}

// printerAxis has no motor if the rig lacks it. It then carries nothing, and
// is only a count of steps from its switch.
type printerAxis struct {
	motor *sim.Stepper
	joint int
	steps int
}

func (p *printer) Step(axis, steps int) {
	if a := &p.axes[axis]; a.motor != nil {
		a.motor.Turn(float64(steps) / printerMicrosteps)
	} else {
		a.steps += steps
	}
}

func (p *printer) Enable(axis int, on bool) {
	if motor := p.axes[axis].motor; motor != nil {
		motor.Power(on)
	}
}

func (p *printer) Pressed(axis int) bool {
	a := &p.axes[axis]
	if a.motor == nil {
		return a.steps <= 0
	}
	return p.machine.Trips(a.joint, configs.MinEnd)
}

func (p *printer) Fan(fan int, on bool) {
	p.hardware.SwitchOutputs(on, func(o *configs.Output) bool { return o.Kind == "fan" && o.Fan == fan })
}

func (p *printer) Pin(pin int, high bool) {
	p.hardware.SwitchOutputs(high, func(o *configs.Output) bool { return o.Kind == "m42" && o.Pin == pin })
}

func (p *printer) Servo(pulse time.Duration) {
	if p.claw != nil {
		p.claw.Set(pulse, servo.Frame)
	}
}

type loomedPrinter struct {
	*printer
	loom *hardware.Loom
}

func (p loomedPrinter) Step(socket, steps int)     { p.printer.Step(p.loom.Motors[socket], steps) }
func (p loomedPrinter) Enable(socket int, on bool) { p.printer.Enable(p.loom.Motors[socket], on) }

func (p loomedPrinter) Pressed(socket int) bool {
	return p.printer.Pressed(p.loom.Switches[socket]) != p.loom.Inverted[socket]
}
