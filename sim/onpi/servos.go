package onpi

import (
	"maps"
	"slices"
	"time"

	"periph.io/x/conn/v3/gpio"

	"hanoibot/configs"
	"hanoibot/sim/hardware"
	"hanoibot/sim/parts"
	"hanoibot/sim/pca9685"
	"hanoibot/sim/pwm"
	"hanoibot/sim/servo"
)

// PWM is hobby servos on the kernel's PWM, whose overlay routes the pins that they are on.
var PWM = &hardware.Emulator{Fit: func(h *hardware.Hardware) {
	timers := map[int]*servo.PulseTimer{}
	for _, s := range h.ServosOn("pwm") {
		timers[s.Pin] = servo.NewPulseTimer(h.Servos[s.Name])
	}
	h.PWM = pwm.New(h.Machine.Clock(), slices.Sorted(maps.Keys(timers)), func(pin int, width, period time.Duration) {
		if timer := timers[pin]; timer != nil {
			timer.Set(width, period)
		}
	}, h.Breach)
}}

// PCA9685 is hobby servos and a tool's outputs on the channels of those chips.
var PCA9685 = &hardware.Emulator{Fit: func(h *hardware.Hardware) {
	table, clock := h.Machine.Rig().Driver, h.Machine.Clock()
	for _, s := range h.ServosOn("pca9685") {
		h.Chip(s.Address).SetOscillator(int(table.OscillatorHz))
		wireToChannel(h.Chip(s.Address), s.Channel, h.Servos[s.Name])
	}
	if number := configs.Key[*int](table.Own, "oe_pin"); number != nil {
		pin, chip := h.Header.Pin(*number), h.Chip(table.Address)
		// The board's own resistor outweighs the pull-up with which some pins boot.
		_ = pin.In(gpio.PullDown, gpio.NoEdge)
		h.Header.EndProcess()
		// As with a load, a glitch that takes no time lets no pulse out.
		chip.SetOE(true)
		parts.LoadOnPin(clock, pin, true, func(enabled bool) { chip.SetOE(!enabled) })
	}
	h.FitLoads("pca9685", func(output *configs.Output, apply func(on bool)) *parts.Load {
		return parts.LoadOnChannel(clock, h.Chip(output.Address), output.Channel, apply, h.Breach)
	})
}}

// wireToChannel needs no pulse timer, since the chip itself holds a new width back until its next frame.
func wireToChannel(chip *pca9685.Chip, channel int, s *servo.Servo) {
	var last pca9685.Output
	chip.Watch(func() {
		output := chip.Output(channel)
		if output == last {
			return
		}
		if last = output; output.High {
			s.Pulse(servo.Frame, servo.Frame)
		} else {
			s.Pulse(output.Width, output.Period)
		}
	})
}
