package stepper

import (
	"context"
	"fmt"
	"time"

	"periph.io/x/conn/v3/gpio"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/driver/host"
)

const (
	// debounce is how long a switch must read the same to be believed.
	debounce = 5 * time.Millisecond
	// longestChatter is how long it may take to do so, with its joint at rest.
	longestChatter = 200 * time.Millisecond
)

// homingSwitch is polled, since periph's waits for an edge cannot be bounded
// finely enough and know nothing of the clock.
type homingSwitch struct {
	wiring *configs.Switch
	joint  string
	pin    gpio.PinIn
	clock  driver.Clock
}

func openSwitches(wiring *configs.Driver, joints []driver.Joint, h host.Host) ([]homingSwitch, error) {
	var switches []homingSwitch
	for j, motor := range wiring.Motors() {
		if motor.Switch == nil {
			continue
		}
		pin, err := h.Ports.Pin(motor.Switch.Pin)
		if err == nil {
			err = pin.In(gpio.PullUp, gpio.NoEdge)
		}
		if err != nil {
			return nil, fmt.Errorf("driver.%s.switch: %w", joints[j].Name, err)
		}
		switches = append(switches, homingSwitch{motor.Switch, joints[j].Name, pin, h.Clock})
	}
	return switches, nil
}

func (s *homingSwitch) trippedNow() bool { return bool(s.pin.Read()) == s.wiring.NormallyClosed }

// watchFor returns a function to poll, which is true once the switch has
// stayed in the wanted state for the debounce time.
func (s *homingSwitch) watchFor(tripped bool) func() bool {
	since, holding := time.Duration(0), false
	return func() bool {
		now := s.clock.Now()
		if s.trippedNow() != tripped {
			holding = false
		} else if !holding {
			since, holding = now, true
		}
		return holding && now-since >= debounce
	}
}

// read waits for the switch to settle.
func (s *homingSwitch) read(ctx context.Context) (tripped bool, err error) {
	isTripped, isReleased := s.watchFor(true), s.watchFor(false)
	for start := s.clock.Now(); s.clock.Now()-start < longestChatter; {
		if tripped, released := isTripped(), isReleased(); tripped || released {
			return tripped, nil
		}
		if err := driver.Wait(ctx, s.clock, debounce/10); err != nil {
			return false, err
		}
	}
	return false, fmt.Errorf("%v does not settle; look for a loose contact, and keep its wires away from the motors'", s)
}

func (s *homingSwitch) String() string {
	return fmt.Sprintf("the homing switch of %s, on GPIO%d,", s.joint, s.wiring.Pin)
}

func (s *homingSwitch) neverTrips(when string) error {
	return fmt.Errorf("%v did not trip %s; check its wiring, that the motor has power, and that it moves towards the switch "+
		"(if not, change driver.%s.reversed)", s, when, s.joint)
}

func (s *homingSwitch) neverReleases(joint driver.Joint) error {
	return fmt.Errorf("%v still reads as tripped after backing off %g %s; look for a broken wire or a jammed lever, "+
		"and check reversed, backlash_deg and switch.normally_closed in driver.%s", s, releaseDistance, joint.Unit, s.joint)
}
