package pca9685

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"periph.io/x/conn/v3/gpio"

	"hanoibot/configs"
	"hanoibot/driver/backend"
	"hanoibot/driver/servo"
	"hanoibot/driver/tool"
)

// Keys is the back end's own part of [driver].
type Keys struct {
	// OEPin leads to the servo board's output enable, if that is wired.
	OEPin *int `toml:"oe_pin" want:"0..27,optional"`
}

// Backend is hobby servos on a PCA9685, whose channels can also switch a tool.
var Backend = servo.Backend(backend.Backend{
	Rules: configs.Rules{
		Name: "pca9685", Takes: append([]string{"address", "channel"}, servo.PulseKeys...), Keys: Keys{}, Address: 0x40, Portable: true,
		Wires: func(rig *configs.Rig) []configs.Wire {
			if pin := configs.Own[Keys](rig.Driver).OEPin; pin != nil {
				return []configs.Wire{{Key: "driver.oe_pin", Number: *pin}}
			}
			return nil
		},
		Outputs: []configs.OutputRules{{
			Kind: "pca9685", Takes: []string{"address", "channel"},
			Claim: func(w *configs.Wiring, key string, o configs.Output) { claim(w, key, o.Address, o.Channel) },
		}},
		Servos: &configs.ServoRules{
			Claim: func(w *configs.Wiring, s configs.RigServo) { claim(w, s.Key, s.Address, s.Channel) },
			Step: func(d *configs.Driver) float64 {
				return Config{PulseHz: servo.PulseHz, OscillatorHz: d.OscillatorHz}.CountUS()
			},
		},
	},
	OpenOutput: func(_ context.Context, s *backend.Session, o configs.Output) (tool.Output, error) {
		chip, err := Shared(s, Config{Address: o.Address, PulseHz: FastestHz})
		return tool.OutputFunc(func(ctx context.Context, on bool) error { return chip.Switch(ctx, o.Channel, on) }), err
	},
	Carrier: &backend.Carrier{
		Open: openBank,
		SendTime: func(d *configs.Driver, channels []int) time.Duration {
			// A check takes no longer than writing two more channels.
			return SetTime(slices.Max(channels)-slices.Min(channels)+1+2, d.I2CHz)
		},
		IfStill: ", and that nothing holds the board's OE high",
	},
})

// ChannelName is what a channel is called when it is claimed.
func ChannelName(address, channel int) string {
	return fmt.Sprintf("channel %d of the chip at %#x", channel, address)
}

func claim(w *configs.Wiring, key string, address, channel int) {
	switch key += ".channel"; {
	case !w.Sound(key):
	case channel > 15:
		w.Add(key, "a PCA9685 has no channel %d; use 0 to 15", channel)
	default:
		w.Claim(key, ChannelName(address, channel))
	}
}

func openBank(_ context.Context, s *backend.Session, servos []backend.Servo) (backend.Bank, error) {
	oePin := configs.Own[Keys](s.Rig.Driver).OEPin
	if servos[0].SharesBoard {
		oePin = nil
	}
	chip, err := Shared(s, Config{Address: servos[0].Address, PulseHz: servo.PulseHz, OscillatorHz: s.Rig.Driver.OscillatorHz})
	if err == nil {
		return newBank(s.Host, chip, servo.Channels(servos), oePin)
	}
	if oePin != nil {
		// Pulses that the last program left can be stopped without the bus.
		if oe, pinErr := s.Host.Ports.Pin(*oePin); pinErr == nil {
			err = errors.Join(err, oe.Out(gpio.High))
		}
	}
	return nil, fmt.Errorf("opening the servo board: %w", err)
}
