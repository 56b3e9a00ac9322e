package maestro

import (
	"context"
	"fmt"
	"time"

	"hanoibot/configs"
	"hanoibot/driver/backend"
	"hanoibot/driver/servo"
	"hanoibot/driver/tool"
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
		},
		Outputs: []configs.OutputRules{{
			Kind: "maestro", Takes: []string{"channel"},
			Claim: func(w *configs.Wiring, key string, o configs.Output) { claim(w, key, o.Channel) },
		}},
		Servos: &configs.ServoRules{
			Claim: func(w *configs.Wiring, s configs.RigServo) { claim(w, s.Key, s.Channel) },
			Step:  func(*configs.Driver) float64 { return StepUS },
		},
	},
	OpenOutput: func(ctx context.Context, s *backend.Session, o configs.Output) (tool.Output, error) {
		board, err := shared(ctx, s)
		if err != nil {
			return nil, err
		}
		set := tool.OutputFunc(func(ctx context.Context, on bool) error { return board.Switch(ctx, o.Channel, on) })
		return set, set(context.WithoutCancel(ctx), false)
	},
	Carrier: &backend.Carrier{
		Open: func(ctx context.Context, s *backend.Session, servos []backend.Servo) (backend.Bank, error) {
			board, err := shared(ctx, s)
			if err != nil {
				return nil, err
			}
			return board.Servos(servo.Channels(servos))
		},
		CheckSettings: func(ctx context.Context, s *backend.Session) error {
			board, err := shared(ctx, s)
			if err != nil {
				return err
			}
			return board.CheckChannels(configs.Own[Keys](s.Rig.Driver).Channels)
		},
		SendTime:  func(d *configs.Driver, channels []int) time.Duration { return WireTime(len(channels), d.Baud) },
		Staggered: true,
	},
	Starter: backend.Starter{Grip: `kind = "maestro", channel = 3`, Vent: `kind = "maestro", channel = 4`},
})

func shared(ctx context.Context, s *backend.Session) (*Board, error) {
	return backend.Share(s, func() (*Board, error) { return Open(ctx, s.Host, s.Rig.Driver.Port, s.Rig.Driver.Baud) })
}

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
