package maestro

import (
	"fmt"
	"time"

	"hanoibot/configs"
	"hanoibot/driver/backend"
	"hanoibot/driver/servo"
)

// Keys is the back end's own part of [driver].
type Keys struct {
	// Channels tells the Micro Maestro 6 from the Mini 12, 18 and 24.
	Channels int `toml:"channels" want:"6..24"`
}

// Backend is hobby servos on a Pololu Maestro, whose channels can also be set up as outputs.
var Backend = servo.Backend(backend.Backend{
	Rules: configs.Rules{
		Name: "maestro", Takes: append([]string{"port", "baud", "channel"}, servo.PulseKeys...), Keys: Keys{}, Baud: 115200,
		Check: func(w *configs.Wiring) {
			if channels := configs.Own[Keys](w.Driver).Channels; channels%6 != 0 {
				w.Add("driver.channels", "no Maestro has %d channels; write 6, 12, 18 or 24", channels)
			}
			const slowestBaud = 9600
			if w.Sound("driver.baud") && w.Baud < slowestBaud {
				w.Add("driver.baud", "%d is too slow to keep the tool on its path; use %d or more, usually 115200", w.Baud, slowestBaud)
			}
		},
		Outputs: []configs.OutputRules{{
			Kind: "maestro", Takes: []string{"channel"},
			Claim: func(w *configs.Wiring, key string, o configs.Output) { claim(w, key, o.Channel) },
		}},
		Servos: &configs.ServoRules{
			Claim: func(w *configs.Wiring, s configs.RigServo) { claim(w, s.Key, s.Channel) },
			Step:  func(*configs.Driver) float64 { return stepUS },
		},
	},
	OpenOutput: openOutput,
	Carrier: &backend.Carrier{
		Open:          openBank,
		CheckSettings: checkChannels,
		SendTime:      func(d *configs.Driver, channels []int) time.Duration { return wireTime(len(channels), d.Baud) },
		Staggered:     true,
	},
	Starter: backend.Starter{Grip: `kind = "maestro", channel = 3`, Vent: `kind = "maestro", channel = 4`},
})

func claim(w *configs.Wiring, key string, channel int) {
	key += ".channel"
	switch channels := configs.Own[Keys](w.Driver).Channels; {
	case !w.Sound(key):
	case channels > 0 && channel >= channels:
		w.Add(key, "this Maestro has no channel %d; use 0 to %d, or correct driver.channels", channel, channels-1)
	default:
		w.Claim(key, fmt.Sprint("the board's channel ", channel))
	}
}
