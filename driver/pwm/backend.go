package pwm

import (
	"fmt"

	"hanoibot/configs"
	"hanoibot/driver/backend"
	"hanoibot/driver/servo"
)

const kind = "pwm"

// Backend is hobby servos on the Pi's two hardware PWM channels.
var Backend = servo.Backend(backend.Backend{
	Rules: configs.Rules{
		Name: kind, Takes: append([]string{"pin"}, servo.PulseKeys...), Portable: true, Wires: wires,
		Servos: &configs.ServoRules{Claim: claim, Step: func(*configs.Driver) float64 { return stepUS }},
	},
	Carrier: &backend.Carrier{
		Open:      openBank,
		Staggered: true,
		Socket:    func(s *configs.Servo) (string, int) { return "pin", s.Pin },
		IfStill:   ", and that the overlay routes PWM to that pin",
	},
	Doctor:  backend.Doctor{CheckHost: checkHost},
	Starter: backend.Starter{Claw: "kind = \"pca9685\" # The joints have both of the Pi's PWM channels.\nchannel = 0"},
})

func wires(rig *configs.Rig) (all []configs.Wire) {
	for _, s := range rig.Servos() {
		if s.Carrier == kind {
			all = append(all, configs.Wire{Kind: configs.PWMWire, Key: s.Key + ".pin", Number: s.Pin, Drives: s.Name != "claw" && s.Name != "roll"})
		}
	}
	return all
}

func claim(w *configs.Wiring, s configs.RigServo) {
	// Up to the Pi 4, each pair of pins shares one channel.
	channel, ok := map[int]int{12: 0, 18: 0, 13: 1, 19: 1}[s.Pin]
	switch key := s.Key + ".pin"; {
	case !ok && w.Sound(key):
		w.Add(key, "GPIO%d has no hardware PWM; use 12 or 18, and 13 or 19", s.Pin)
	case w.ClaimPin(key, s.Pin):
		w.Claim(key, fmt.Sprintf("PWM channel %d (GPIO%d and GPIO%d)", channel, 12+channel, 18+channel))
	}
}
