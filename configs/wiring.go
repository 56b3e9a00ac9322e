package configs

import (
	"fmt"
	"regexp"

	"hanoibot/configs/schema"
)

// checkDriver reports wiring that cannot work, or that could do harm.
func checkDriver(rig Rig, report *schema.Report) {
	w := wiring{Driver: rig.Driver, rig: rig, report: report, users: map[string]string{}}
	w.reservePins()
	if rig.Motion.ParkMM != nil && (w.Marked || w.Z != nil && w.Z.Switch == nil) {
		report.Add("motion.park_mm", "a machine without switches parks on its marks, where the next run starts; remove this key")
	}
	switch w.Kind {
	case StepDir, ULN2003, MotorHAT:
		w.checkMotors()
	case GRBL, Marlin:
		w.checkBoard()
	case PWM, PCA9685, Maestro, STS3215:
		w.checkServos()
	}
	w.checkToolWiring()
	w.checkSafety()
}

func (w wiring) checkSafety() {
	if w.StopPin != nil {
		w.claimPin("driver.stop_pin", *w.StopPin)
	}
	if w.StartPin != nil {
		w.claimPin("driver.start_pin", *w.StartPin)
	}
	if w.Sensor != nil {
		w.claimPin("driver.sensor.pin", w.Sensor.Pin)
		if w.Sensor.Kind == LoadSensor && (w.Claw == nil || w.Claw.Kind != STS3215) {
			w.report.Add("driver.sensor.kind", "only a claw on an sts3215 reports its load; use a switch, with kind = \"gpio\"")
		}
	}
	hasSwitches := w.Kind == "" || w.Kind == Marlin || w.Kind == GRBL && !w.Marked || w.Z != nil && w.Z.Switch != nil
	if w.RehomeMoves > 0 && !hasSwitches {
		w.report.Add("driver.rehome_moves", "the machine has no switches to home on; remove this key")
	}
}

func (w wiring) checkToolWiring() {
	rig, report := w.rig, w.report
	hasGrip, isClaw := report.Stated("driver.grip"), rig.Tool.Kind == Claw
	switch {
	case rig.Tool.Kind == "":
	case isClaw && hasGrip:
		report.Add("driver.grip", "a claw is worked by a servo, and not switched; remove this, and describe the servo in [driver.claw]")
	case isClaw && w.Claw == nil:
		report.Add("driver.claw", "missing, and a claw needs a servo; add a table [driver.claw]")
	case isClaw:
		w.checkClaw()
	case w.Claw != nil:
		report.Add("driver.claw", "the tool is a %s; remove this, or set tool.kind to \"claw\"", rig.Tool.Kind)
	case !hasGrip:
		report.Add("driver.grip", "missing; add the output that switches the %s, such as grip = { kind = \"gpio\", pin = 26 }", rig.Tool.Kind)
	default:
		w.checkOutput("driver.grip", w.Grip)
	}
	switch {
	case w.Vent != nil && (rig.Tool.Kind == Magnet || isClaw):
		report.Add("driver.vent", "a %s has no vent; remove it, or set tool.kind to \"vacuum\"", rig.Tool.Kind)
	case w.Vent != nil:
		w.checkOutput("driver.vent", *w.Vent)
		const leastVentS = 0.02
		if rig.Tool.ReleaseS < leastVentS {
			report.Add("tool.release_s", "the vent is open for this long, and %s s lets no air in; allow at least %s, and usually 0.2", rig.Tool.ReleaseS, leastVentS)
		}
	case rig.Tool.Kind == Vacuum:
		report.Add("driver.vent", "missing, and a cup does not let go when its pump stops; add the output of its vent valve")
	}
}

type wiring struct {
	*Driver
	rig    Rig
	report *schema.Report
	// users says what has taken each pin, channel or output, as the end of a sentence.
	users map[string]string
}

// claim gives a wire to a key and returns true, unless something else has it.
func (w wiring) claim(key, wire string) bool {
	user, taken := w.users[wire]
	if taken {
		w.report.Add(key, "%s is %s; choose another", wire, user)
	} else {
		w.users[wire] = "used twice, here and by " + key
	}
	return !taken
}

func gpioName(pin int) string { return fmt.Sprint("GPIO", pin) }

func (w wiring) claimPin(key string, pin int) {
	if w.report.Sound(key) {
		w.claim(key, gpioName(pin))
	}
}

// piUART matches the names of the serial port on a Pi's header.
var piUART = regexp.MustCompile(`^/dev/(serial0|ttyAMA0|ttyS0)$`)

func (w wiring) reservePins() {
	reserve := func(what string, pins ...int) {
		for _, pin := range pins {
			w.users[gpioName(pin)] = "reserved for " + what
		}
	}
	reserve("a HAT's identity EEPROM", 0, 1)
	usesI2C := w.Kind == MotorHAT || w.Kind == PCA9685 || w.Claw != nil && w.Claw.Kind == PCA9685 ||
		w.Grip.Kind == PCA9685Output || w.Vent != nil && w.Vent.Kind == PCA9685Output
	if usesI2C && w.I2CBus == 1 {
		reserve("the I2C bus that this rig uses", 2, 3)
	}
	if piUART.MatchString(w.Port) {
		reserve("the serial port in driver.port", 14, 15)
	}
}

// lastPulledUpPin is the last of the pins that a Pi pulls up as it boots. The
// rest are pulled down.
const lastPulledUpPin = 8

func (w wiring) checkOutput(key string, output Output) {
	needs := map[OutputKind]DriverKind{CoolantOutput: GRBL, SpindleOutput: GRBL, FanOutput: Marlin, M42Output: Marlin, MaestroOutput: Maestro}
	if kind, ok := needs[output.Kind]; ok && w.Kind != "" && w.Kind != kind {
		w.report.Add(key+".kind", "only a %s board has a %s output; use \"gpio\" or \"pca9685\", or one of this board's own", kind, output.Kind)
		return
	}
	switch output.Kind {
	case GPIOOutput:
		w.checkToolPin(key+".pin", output)
	case PCA9685Output:
		w.checkAddress(key+".address", output.Address)
		w.claimChannel(key+".channel", PCA9685, output.Address, output.Channel)
	case MaestroOutput:
		w.claimChannel(key+".channel", Maestro, 0, output.Channel)
	case FanOutput:
		w.claim(key, fmt.Sprint("fan ", output.Fan))
	case M42Output:
		w.claim(key+".pin", fmt.Sprint("the board's pin ", output.Pin))
	case CoolantOutput, SpindleOutput:
		w.claim(key, fmt.Sprintf("the %s pin", output.Kind))
	}
}

func (w wiring) checkToolPin(key string, output Output) {
	_, taken := w.users[gpioName(output.Pin)]
	switch pulledUp := output.Pin <= lastPulledUpPin; {
	case taken || !w.report.Sound(key):
	case output.Pin > 27:
		w.report.Add(key, "a Pi's header has no GPIO%d; use a BCM number up to 27, and not a place on the header", output.Pin)
	case pulledUp && !output.ActiveLow:
		w.report.Add(key, "GPIO%d is high while the Pi boots, which would switch the tool on; use one of 16, 17 and 20 to 27", output.Pin)
	case !pulledUp && output.ActiveLow:
		w.report.Add(key, "GPIO%d is low while the Pi boots, which would switch an active-low tool on; use 4, 5 or 6", output.Pin)
	}
	w.claimPin(key, output.Pin)
}

func (w wiring) claimChannel(key string, kind DriverKind, address, channel int) {
	switch {
	case !w.report.Sound(key):
	case kind == PCA9685 && channel > 15:
		w.report.Add(key, "a PCA9685 has no channel %d; use 0 to 15", channel)
	case kind == PCA9685:
		w.claim(key, channelName(address, channel))
	case kind == Maestro && w.Channels > 0 && channel >= w.Channels:
		w.report.Add(key, "this Maestro has no channel %d; use 0 to %d, or correct driver.channels", channel, w.Channels-1)
	default:
		w.claim(key, fmt.Sprint("the board's channel ", channel))
	}
}

func channelName(address, channel int) string {
	return fmt.Sprintf("channel %d of the chip at %#x", channel, address)
}

func (w wiring) checkAddress(key string, address int) {
	const allCall = 0x70
	if address == allCall {
		w.report.Add(key, "0x70 is reserved, since every PCA9685 answers it; set the board's jumpers to another address")
	}
}
