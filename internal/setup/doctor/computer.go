package doctor

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"periph.io/x/conn/v3/gpio"

	"hanoibot/configs"
	"hanoibot/driver/servo"
	"hanoibot/driver/stepper"
)

const simulatedComputer = "the computer is simulated"

// checkHost looks only at what the rig needs, and reports whether that is fit to use.
func (e *Exam) checkHost(ctx context.Context) bool {
	d := e.Rig.Driver
	pins, usesPWM := gpioPins(d), d.Kind == configs.PWM || d.Claw != nil && d.Claw.Kind == configs.PWM
	needsPi := len(pins) > 0 || usesPWM
	if !e.checkModel(needsPi) {
		return false
	}
	if len(pins) > 0 {
		e.checkPins(pins)
	}
	if len(chipKeys(d)) > 0 {
		bus, err := e.Host.Ports.I2C(d.I2CBus, d.I2CHz)
		if err == nil {
			err = bus.Close()
		}
		e.verdict("I2C", err, fmt.Sprintf("bus %d can be used", d.I2CBus))
	}
	if usesPWM {
		e.verdict("PWM", servo.CheckPWM(e.Host.Ports), "the overlay is loaded")
	}
	e.checkSupply("supply", needsPi)
	if e.failures > 0 {
		return false
	}
	// The checks' own moves are slow, so they do not depend on this.
	if len(d.Motors()) > 0 {
		e.checkStepRate(ctx)
	}
	return ctx.Err() == nil
}

func (e *Exam) checkModel(needsPi bool) bool {
	if e.Computer == nil {
		e.pass("computer", "simulated")
		return true
	}
	switch model := readText(e.Computer, "proc/device-tree/model"); {
	case strings.HasPrefix(model, "Raspberry Pi"):
		e.pass("computer", "%s", model)
	case needsPi:
		e.fail("computer", "the rig uses GPIO pins, and this is not a Raspberry Pi; run it on the Pi, or try the rig with --sim")
		return false
	default:
		e.pass("computer", "%s/%s; this rig needs no Raspberry Pi", runtime.GOOS, runtime.GOARCH)
	}
	return true
}

func readText(files fs.FS, name string) string {
	text, _ := fs.ReadFile(files, name) // A file that is not there says nothing.
	return strings.Trim(string(text), "\x00\n ")
}

func (e *Exam) checkPins(pins []int) {
	var names []string
	for _, pin := range pins {
		if _, err := e.Host.Ports.Pin(pin); err != nil {
			e.fail("GPIO", "%v", err)
			return
		}
		names = append(names, strconv.Itoa(pin))
	}
	e.pass("GPIO", "this user may use GPIO%s", list(names))
}

func gpioPins(d *configs.Driver) (pins []int) {
	if d.Kind == configs.StepDir {
		pins = append(pins, d.EnablePin)
	}
	for _, motor := range d.Motors() {
		switch d.Kind {
		case configs.StepDir:
			pins = append(pins, motor.StepPin, motor.DirPin)
		case configs.ULN2003:
			pins = append(pins, motor.CoilPins[:]...)
		}
		if motor.Switch != nil {
			pins = append(pins, motor.Switch.Pin)
		}
	}
	for _, pin := range []*int{d.OEPin, d.StopPin, d.StartPin} {
		if pin != nil {
			pins = append(pins, *pin)
		}
	}
	for _, output := range []*configs.Output{&d.Grip, d.Vent} {
		if output != nil && output.Kind == configs.GPIOOutput {
			pins = append(pins, output.Pin)
		}
	}
	if d.Sensor != nil && d.Sensor.Kind == configs.GPIOSensor {
		pins = append(pins, d.Sensor.Pin)
	}
	slices.Sort(pins)
	return pins
}

// checkSupply reads the alarm of the kernel's raspberrypi-hwmon, which asks the
// firmware every two seconds whether the 5 V supply has dipped since it last asked.
func (e *Exam) checkSupply(check string, expected bool) {
	why := simulatedComputer
	if e.Computer != nil {
		why = "this kernel does not report under-voltage; see that vcgencmd get_throttled says 0x0"
		names, _ := fs.Glob(e.Computer, "sys/class/hwmon/*/name") // Only a bad pattern fails.
		for _, name := range names {
			if readText(e.Computer, name) != "rpi_volt" {
				continue
			}
			switch readText(e.Computer, path.Join(path.Dir(name), "in0_lcrit_alarm")) {
			case "0":
				e.pass(check, "no under-voltage")
				return
			case "1":
				e.fail(check, "the Pi reports under-voltage; use the supply that its maker asks for and a short cable, "+
					"and feed the motors and the tool from another")
				return
			}
		}
	}
	if expected {
		e.skip(check, why)
	}
}

func (e *Exam) checkStepRate(ctx context.Context) {
	const check = "step rate"
	if e.Computer == nil {
		e.skip(check, simulatedComputer)
		return
	}
	var rate StepRate
	step, err := e.idleStep()
	if err == nil {
		rate, err = MeasureStepRate(ctx, e.Host.Clock, step)
	}
	switch _, needed := stepper.StepRates(e.Rig, e.Host.Cores); {
	case err != nil:
		_ = e.blame(check, err) // The caller looks at ctx.
	case rate.PerS == 0:
		e.fail(check, "this computer cannot hold even %d steps a second; close other programs", slowestStepsPerS)
	case rate.PerS < needed:
		e.fail(check, "this computer holds %.0f steps a second, and the rig needs %.0f; close other programs, or set driver.max_steps_s = %.0[1]f",
			rate.PerS, needed)
	default:
		e.pass(check, "this computer holds %.0f steps a second, none over %.2f ms late, and the rig needs %.0f",
			rate.PerS, rate.WorstDelay.Seconds()*1e3, needed)
	}
}

// idleStep writes to a pin as often as a step does, and keeps it at its safe
// level. A Motor HAT's bus has a rate of its own, which the plan allows for.
func (e *Exam) idleStep() (func() error, error) {
	d := e.Rig.Driver
	number, writes := d.Z.StepPin, 2
	switch d.Kind {
	case configs.MotorHAT:
		return func() error { return nil }, nil
	case configs.ULN2003:
		number, writes = d.Z.CoilPins[0], 1
	}
	pin, err := e.Host.Ports.Pin(number)
	return func() error {
		for range writes {
			if err := pin.Out(gpio.Low); err != nil {
				return fmt.Errorf("setting GPIO%d: %w; check that no other program or overlay uses the pin", number, err)
			}
		}
		return nil
	}, err
}
