package grbl

import (
	"fmt"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/driver/backend"
	"hanoibot/driver/dialect"
	"hanoibot/driver/gcode"
)

// Keys is the back end's own part of [driver].
type Keys struct {
	// Marked says that the machine has no switches, and is put at its home by hand.
	Marked bool `toml:"marked" want:"optional"`
}

const coolant, spindle = "coolant", "spindle"

// Backend is GRBL 1.1, grblHAL or FluidNC on a serial port.
var Backend = &backend.Backend{
	Rules: configs.Rules{
		Name: "grbl", Takes: []string{"port", "baud"}, Keys: Keys{}, Baud: 115200, HomesByHand: marked,
		Check:   func(w *configs.Wiring) { dialect.CheckMachine(w) },
		Outputs: []configs.OutputRules{{Kind: coolant, Claim: claimPin}, {Kind: spindle, Claim: claimPin}},
	},
	Capabilities: capabilities,
	Open:         backend.OpenBoard(open),
	OpenOutput:   openOutput,
	GCode:        firmware,
	Doctor:       backend.Doctor{Describe: describe},
	Starter:      backend.Starter{Vent: `kind = "spindle"`},
	Bench:        backend.Bench{TargetRatio: 1.03, BendsFreely: true},
}

func marked(d *configs.Driver) bool { return configs.Own[Keys](d).Marked }

func claimPin(w *configs.Wiring, key string, output configs.Output) {
	w.Claim(key, fmt.Sprintf("the %s pin", output.Kind))
}

func axes(rig *configs.Rig) []driver.Joint {
	joints, _ := dialect.Joints(rig)
	return joints
}

func firmware(rig *configs.Rig) gcode.Firmware {
	plain := gcode.Plain(rig)
	writer := plain.Writer
	plain.Switch = switchLine
	plain.Home = func(f *gcode.File, home driver.Joints) {
		if marked(rig.Driver) {
			f.Assume("- that the tool has been put at " + writer.Words(home) + " by hand")
			f.Lines(gcode.Modes)
		} else {
			f.Assume("- homing on, with z going up", "- that machine zero is the upper end of the travel on each axis")
			f.Lines("$H", gcode.Modes)
			// Homing ends at the board's pull-off, which a file cannot read. Machine
			// coordinates count from the switches, whatever that is.
			var fromZero driver.Joints
			for j, joint := range writer.Joints {
				fromZero[j] = home[j] - joint.Max
			}
			f.Creep("G53 G1 ", fromZero)
		}
		f.ToolOff()
		f.Lines("G92 " + writer.Words(home))
	}
	return plain
}
