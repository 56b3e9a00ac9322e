package configs

import (
	"fmt"
	"slices"
)

// microstepsOf lists what each chip's mode pins can select.
var microstepsOf = map[string][]int{
	"a4988":   {1, 2, 4, 8, 16},
	"drv8825": {1, 2, 4, 8, 16, 32},
	"tmc2209": {8, 16, 32, 64},
}

func (w wiring) checkMotors() {
	machine := w.rig.Machine
	if machine.IsArm() {
		w.report.Add("driver.kind", "a %s back end drives a gantry or a turret, and this machine is an arm; choose a servo back end", w.Kind)
		return
	}
	w.claimPin("driver.enable_pin", w.EnablePin)
	if w.Kind == MotorHAT {
		w.checkAddress("driver.address", w.Address)
		// Channels 2 to 13 lead to the bridges, whether or not a motor is on them.
		for channel := 2; channel <= 13; channel++ {
			w.users[channelName(w.Address, channel)] = "reserved for the HAT's motors, which leave 0, 1, 14 and 15 free"
		}
	}
	var switched, marked []string
	for _, joint := range []struct {
		name   string
		motor  *Motor
		exists bool
	}{
		{"x", w.X, machine.Kind == Gantry},
		{"y", w.Y, machine.Y != nil},
		{"swing", w.Swing, machine.Kind == Turret},
		{"z", w.Z, true},
	} {
		switch key := "driver." + joint.name; {
		case joint.motor == nil && joint.exists:
			w.report.Add(key, "missing, and machine.%s needs a motor; add a table [%s]", joint.name, key)
		case joint.motor == nil:
		case !joint.exists && machine.Kind != "":
			w.report.Add(key, "the machine has no joint %s; remove this motor, or add the joint to [machine]", joint.name)
		default:
			w.checkMotor(key, joint.motor, joint.name == "swing")
			if joint.motor.Switch != nil {
				switched = append(switched, key)
			} else {
				marked = append(marked, key)
			}
		}
	}
	if switched != nil && marked != nil {
		w.report.Add(marked[0], "it has no switch, and %s has one; give every motor a switch, or none and home from marks", switched[0])
	}
	if w.Z != nil && w.Z.Switch != nil && w.Z.Switch.At == MinEnd {
		w.report.Add("driver.z.switch.at", "homing downwards would drive the tool into the set; put the switch at the top, and write \"max\"")
	}
	w.checkCoreXY()
}

func (w wiring) checkMotor(key string, motor *Motor, turns bool) {
	w.claimPin(key+".step_pin", motor.StepPin)
	w.claimPin(key+".dir_pin", motor.DirPin)
	for i, pin := range motor.CoilPins {
		w.claimPin(fmt.Sprintf("%s.coil_pins[%d]", key, i+1), pin)
	}
	if motor.Switch != nil {
		w.claimPin(key+".switch.pin", motor.Switch.Pin)
	}
	if w.report.Sound(key + ".stepper") {
		w.claim(key+".stepper", fmt.Sprint("the HAT's stepper ", motor.Stepper))
	}
	if choices := microstepsOf[w.Chip]; choices != nil && w.report.Sound(key+".microsteps") && !slices.Contains(choices, motor.Microsteps) {
		w.report.Add(key+".microsteps", "the %s has no mode of %d microsteps; write the one that its jumpers select, out of %v", w.Chip, motor.Microsteps, choices)
	}

	rightKey, right, wrongKey, wrong := "mm_per_turn", motor.MMPerTurn, "deg_per_turn", motor.DegPerTurn
	if turns {
		rightKey, right, wrongKey, wrong = wrongKey, wrong, rightKey, right
	}
	const leastPerTurn = 0.01
	if wrong > 0 {
		w.report.Add(key+"."+wrongKey, "this joint is not measured in that unit; write %s", rightKey)
	} else if right < leastPerTurn {
		w.report.Add(key+"."+rightKey, "missing, or less than %s; state how far the joint goes for one turn of the motor's shaft", leastPerTurn)
	}
}

func (w wiring) checkCoreXY() {
	switch machine := w.rig.Machine; {
	case !w.CoreXY || machine.Kind == "":
	case machine.Y == nil:
		w.report.Add("driver.corexy", "CoreXY needs a gantry with both x and y; add machine.y, or remove this key")
	case w.X != nil && w.Y != nil:
		perStepX, perStepY := w.X.MMPerTurn/w.X.FullStepsPerTurn, w.Y.MMPerTurn/w.Y.FullStepsPerTurn
		if perStepX > 0 && perStepY > 0 && (exceeds(perStepX, perStepY) || exceeds(perStepY, perStepX)) {
			w.report.Add("driver.corexy", "the two belts move by different amounts for a step; give driver.x and driver.y the same mm_per_turn and full_steps_per_turn")
		}
	}
}

// Motors lists the stepper motors in the order of the machine's joints.
func (d *Driver) Motors() []*Motor { return present(d.X, d.Y, d.Swing, d.Z) }

func present[T any](parts ...*T) []*T {
	return slices.DeleteFunc(parts, func(part *T) bool { return part == nil })
}
