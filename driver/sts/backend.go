package sts

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"hanoibot/configs"
	"hanoibot/driver/backend"
	"hanoibot/driver/host"
	engine "hanoibot/driver/servo"
)

const kind = "sts3215"

// Backend is Feetech's STS3215 servos on their bus.
var Backend = engine.Backend(backend.Backend{
	Rules: configs.Rules{
		Name: kind, Takes: append([]string{"port", "baud", "id"}, engine.CountKeys...), Baud: 1000000,
		Servos: &configs.ServoRules{
			Claim: func(w *configs.Wiring, s configs.RigServo) {
				if w.Sound(s.Key + ".id") {
					w.Claim(s.Key+".id", fmt.Sprint("servo id ", s.ID))
				}
			},
			Step:     func(*configs.Driver) float64 { return 1 },
			Measures: true,
		},
	},
	Carrier: &backend.Carrier{
		Open:     openBank,
		SendTime: func(d *configs.Driver, channels []int) time.Duration { return WireTime(len(channels), d.Baud) },
		Socket:   func(s *configs.Servo) (string, int) { return "id", s.ID },
	},
	Doctor: backend.Doctor{Diagnose: strayIDs},
})

func openBank(ctx context.Context, s *backend.Session, servos []backend.Servo) (backend.Bank, error) {
	bus, err := backend.Share(s, func() (*Bus, error) { return Open(s.Host, s.Rig.Driver.Port, s.Rig.Driver.Baud) })
	if err != nil {
		return nil, err
	}
	var wanted []Servo
	for _, one := range servos {
		wanted = append(wanted, Servo{Name: one.Label, ID: one.ID, Lowest: one.Lowest, Highest: one.Highest, Squeezes: one.Squeezes})
	}
	return bus.Servos(ctx, wanted)
}

// strayIDs names the bus servos that answer and are not in the rig, if one of the rig's is missing.
func strayIDs(ctx context.Context, rig *configs.Rig, h host.Host) error {
	var found []int
	bus, err := Open(h, rig.Driver.Port, rig.Driver.Baud)
	if err == nil {
		found, err = bus.Census(ctx)
		err = errors.Join(err, bus.Close())
	}
	if err != nil {
		return nil //nolint:nilerr // Opening has said what is wrong with the port.
	}
	var missing, strays []string
	for _, s := range rig.Servos() {
		if s.Carrier != kind {
			continue
		}
		if !slices.Contains(found, s.ID) {
			missing = append(missing, s.Key+".id")
		}
		found = slices.DeleteFunc(found, func(id int) bool { return id == s.ID })
	}
	for _, id := range found {
		strays = append(strays, strconv.Itoa(id))
	}
	switch {
	case missing == nil || strays == nil:
		return nil
	case len(missing) == 1 && len(strays) == 1:
		return fmt.Errorf("a servo that the rig lacks answers to id %s; set %s = %[1]s", strays[0], missing[0])
	}
	return fmt.Errorf("the rig lacks the ids %s, which answer; choose %s from those", list(strays), list(missing))
}

// list joins words as a sentence does.
func list(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return items[0]
}
