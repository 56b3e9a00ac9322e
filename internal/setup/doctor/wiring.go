package doctor

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"hanoibot/configs"
	"hanoibot/configs/rigedit"
	"hanoibot/driver/grbl"
	"hanoibot/driver/marlin"
	"hanoibot/driver/stepper"
	"hanoibot/internal/text/words"
)

// This file says, for each back end, how a part is wired and how each fault in that is mended.

const (
	crossedWires = "check that no wire or belt leads to two joints"
	// A driver chip is destroyed by a motor that is unplugged while it has current.
	powerOff = "with the power off, "
)

func wireSteppers(parts []part, rig *configs.Rig) {
	d := rig.Driver
	if len(d.Motors()) == 0 {
		return
	}
	// The number of cores changes only the rate.
	stepsPerUnit, _ := stepper.StepRates(rig, 1)
	for j, motor := range d.Motors() {
		p := &parts[j]
		p.key, p.stepsPerUnit = "driver."+p.name, stepsPerUnit[j]
		perTurnKey, perTurn := "mm_per_turn", motor.MMPerTurn
		if p.unit == degrees {
			perTurnKey, perTurn = "deg_per_turn", motor.DegPerTurn
		}
		p.play = motor.BacklashDeg / 360 * perTurn / 2

		var socket, suspects string
		switch d.Kind {
		case configs.StepDir:
			socket = fmt.Sprintf("step_pin = %d and dir_pin = %d", motor.StepPin, motor.DirPin)
			suspects = "the chip's current limit, " + p.key + ".step_pin, driver.enable_pin and driver.enable_high"
		case configs.ULN2003:
			socket = fmt.Sprintf("coil_pins = [%d, %d, %d, %d]", motor.CoilPins[0], motor.CoilPins[1], motor.CoilPins[2], motor.CoilPins[3])
			suspects = "that " + p.key + ".coil_pins lead to IN1 to IN4 in that order, since a motor whose coils are mixed up only hums"
		default:
			socket = fmt.Sprintf("stepper = %d", motor.Stepper)
			suspects = p.key + ".stepper, and that each coil's two wires are in one pair of terminals"
		}
		p.output = output{
			leadsTo: func(other *part) string { return fmt.Sprintf("in [%s], set %s", other.key, socket) },
			reverse: func() string {
				return fmt.Sprintf("set %s.reversed = %t", p.key, !motor.Reversed)
			},
			ifStill:   "check the motors' supply, the motor's plug, " + suspects,
			ifSeveral: crossedWires,
			rescale: func(scale float64, powerOfTwo bool) string {
				fix := fmt.Sprintf("set %s.%s = %s", p.key, perTurnKey, words.Decimal(perTurn*scale))
				const finest = 64
				if microsteps := float64(motor.Microsteps) / scale; powerOfTwo && microsteps >= 1 && microsteps <= finest {
					return fmt.Sprintf("set %s.microsteps = %g, or if the chip's jumpers do select %d, %s", p.key, microsteps, motor.Microsteps, fix)
				}
				return "check its pulley and " + p.key + ".full_steps_per_turn, or " + fix
			},
		}
		if rig.Machine.Y != nil && d.Kind == configs.StepDir && p.name != "z" {
			p.output.ifSeveral = fmt.Sprintf("set driver.corexy = %t if that is how the belts run, or %s", !d.CoreXY, crossedWires)
		}
		if s := motor.Switch; s != nil {
			p.switchAt = s.At
			p.input = input{
				name:    fmt.Sprintf("GPIO%d (%s.switch.pin)", s.Pin, p.key),
				invert:  fmt.Sprintf("set %s.switch.normally_closed = %t", p.key, !s.NormallyClosed),
				leadsTo: func(other *part) string { return fmt.Sprintf("set %s.switch.pin = %d", other.key, s.Pin) },
			}
		}
	}
}

// wireSockets does what GRBL and Marlin have in common, and returns the axis's letter and number.
func (p *part) wireSockets() (letter string, axis int) {
	letter = strings.ToUpper(p.name)
	move := func(what string) func(*part) string {
		return func(other *part) string {
			return fmt.Sprintf(powerOff+"move the plug of %s's %s from the board's %s socket to %s", other.name, what, letter, strings.ToUpper(other.name))
		}
	}
	p.output = output{leadsTo: move("motor"), ifSeveral: crossedWires + ", and that the firmware knows if this is a CoreXY",
		ifStill: "check the motors' supply, the motor's plug in the " + letter + " socket, and that chip's current limit"}
	p.input = input{name: "the board's " + letter + " input", leadsTo: move("switch")}
	return letter, strings.Index("XYZ", letter)
}

// restep gives the firmware's setting for steps in a millimetre its right value, which follows the prefix.
func (p *part) restep(prefix, suffix string) func(float64, bool) string {
	return func(scale float64, _ bool) string {
		if p.stepsPerUnit == 0 {
			return fmt.Sprintf("divide the board's steps per mm by %s", words.Decimal(scale))
		}
		return fmt.Sprintf("check the chip's microstep jumpers, or send %s%s%s", prefix, words.Decimal(p.stepsPerUnit/scale), suffix)
	}
}

func wireGRBL(parts []part, rig *configs.Rig, board *grbl.Motion) {
	const directionMask, limitsInverted, softLimits, stepsPerMM = 3, 5, 20, 100
	directions, _ := board.Setting(directionMask)
	inverted, _ := board.Setting(limitsInverted)
	for j := range parts {
		p := &parts[j]
		_, axis := p.wireSockets()
		p.stepsPerUnit, _ = board.Setting(stepsPerMM + axis)
		p.output.rescale = p.restep(fmt.Sprintf("$%d=", stepsPerMM+axis), "")
		p.output.reverse = func() string {
			// One setting holds every axis, so each fix includes those before it.
			directions = float64(int(directions) ^ 1<<axis)
			return fmt.Sprintf("send $3=%g", directions)
		}
		p.output.ifStill += ", and $4"
		if !rig.Driver.Marked {
			p.switchAt = board.SwitchEnd(j)
			p.input.invert = fmt.Sprintf("if all are, send $5=%g, and otherwise move its wire to its other contact", 1-min(1, inverted))
		}
		// A board that has not homed takes itself to be at the top of every axis. Only
		// homing is exempt from soft limits, and switching them off would outlast a crash.
		if soft, _ := board.Setting(softLimits); soft != 0 {
			p.way, p.softLimited = -1, true
		}
	}
}

func wireMarlin(ctx context.Context, parts []part, board *marlin.Motion) error {
	stepsPerMM, hasProbe, err := board.Axes(ctx)
	if err != nil {
		return err
	}
	for j := range parts {
		p := &parts[j]
		letter, _ := p.wireSockets()
		p.stepsPerUnit, p.switchAt, p.probes = stepsPerMM[j], configs.MinEnd, hasProbe && p.name == "z"
		p.output.rescale = p.restep("M92 "+letter, " and M500")
		p.output.reverse = func() string {
			return fmt.Sprintf("change INVERT_%s_DIR in Marlin's Configuration.h, or %sswap the two wires of one coil", letter, powerOff)
		}
		p.output.ifStill += ", and that Marlin is built without NO_MOTION_BEFORE_HOMING"
		p.input.invert = fmt.Sprintf("move its wire to its other contact, or change %s_MIN_ENDSTOP_INVERTING (or _HIT_STATE) in Marlin's Configuration.h", letter)
	}
	return nil
}

// rigServo is a servo of the rig, and what it is plugged into.
type rigServo struct {
	*configs.Servo
	name, key string
	carrier   configs.DriverKind
}

// rigServos lists the joints' servos, and then the roll's and the claw's.
func rigServos(rig *configs.Rig) (servos []rigServo) {
	d := rig.Driver
	for j, s := range d.JointServos() {
		name := rig.Machine.Joints()[j].Name
		servos = append(servos, rigServo{s, name, "driver.servos." + name, d.Kind})
	}
	if d.Servos.Roll != nil {
		servos = append(servos, rigServo{d.Servos.Roll, rollName, "driver.servos.roll", d.Kind})
	}
	if d.Claw != nil {
		servos = append(servos, rigServo{&d.Claw.Servo, clawName, "driver.claw", d.Claw.Kind})
	}
	return servos
}

// wireServos adds the parts that are no joints.
func wireServos(parts []part, rig *configs.Rig) []part {
	for _, s := range rigServos(rig) {
		points, signals, _ := s.Servo.Calibration()
		first, last := points[0], points[len(points)-1]
		switch s.name {
		case rollName: // It is held at 0°.
			reach := min(-first, last)
			parts = append(parts, newPart(s.name, degrees, -reach, reach, math.Inf(1)))
		case clawName:
			parts = append(parts, newPart(s.name, mm, first, last, math.Inf(1)))
		}
		p := &parts[slices.IndexFunc(parts, func(p part) bool { return p.name == s.name })]

		socketKey, socket, signalsKey, suspects := "channel", s.Channel, "pulses_us", ""
		switch s.carrier {
		case configs.PWM:
			socketKey, socket, suspects = "pin", s.Pin, ", and that the overlay routes PWM to that pin"
		case configs.PCA9685:
			suspects = ", and that nothing holds the board's OE high"
		case configs.STS3215:
			socketKey, socket, signalsKey = "id", s.ID, "counts"
		}
		mirrored := slices.Clone(signals)
		slices.Reverse(mirrored)
		p.key = s.key
		p.output = output{
			leadsTo: func(other *part) string { return fmt.Sprintf("set %s.%s = %d", other.key, socketKey, socket) },
			reverse: func() string {
				return fmt.Sprintf("set %v, and then measure them with hanoi teach --servos", rigedit.Numbers(s.key+"."+signalsKey, mirrored...))
			},
			ifStill:   fmt.Sprintf("check the servos' supply, that the plug is the right way round, %s.%s%s", s.key, socketKey, suspects),
			ifSeveral: crossedWires,
			rescale: func(float64, bool) string {
				return fmt.Sprintf("measure %s.%s with hanoi teach --servos", s.key, signalsKey)
			},
		}
	}
	return parts
}
