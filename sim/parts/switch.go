package parts

import (
	"time"

	"hanoibot/configs"
	"hanoibot/sim"
	"hanoibot/sim/pins"
)

// bounces are the times, after a switch changes over, at which its contact flips back and forth.
var bounces = [...]time.Duration{150 * time.Microsecond, 350 * time.Microsecond, 700 * time.Microsecond, time.Millisecond}

type switchFault int

const (
	working switchFault = iota
	stuck
	missed
	unplugged
)

// Switch is a homing switch between a pin and ground. It bounces for a
// millisecond when a motor trips it or backs off it.
type Switch struct {
	machine *sim.Machine
	joint   int
	wiring  configs.Switch
	pin     *pins.Pin

	fault   switchFault
	tripped bool
	changed time.Duration
}

// NewSwitch fits a switch at one end of a joint's travel.
func NewSwitch(machine *sim.Machine, header *pins.Header, joint int, wiring configs.Switch) *Switch {
	s := &Switch{machine: machine, joint: joint, wiring: wiring, pin: header.Pin(wiring.Pin), changed: longAgo}
	s.pin.SwitchToGround(s.closed)
	return s
}

// Stick jams the switch as if it were tripped.
func (s *Switch) Stick() { s.force(stuck) }

// Miss bends the switch out of the joint's way, so that it never trips.
func (s *Switch) Miss() { s.force(missed) }

// Unplug cuts its wire. One that is normally closed then reads as tripped, and any other never does.
func (s *Switch) Unplug() { s.force(unplugged) }

// Mend undoes Stick, Miss and Unplug.
func (s *Switch) Mend() { s.force(working) }

func (s *Switch) force(fault switchFault) {
	s.fault = fault
	s.pin.Refresh()
}

// Tripped reports whether the lever is pressed.
func (s *Switch) Tripped() bool {
	return s.fault == stuck || s.fault != missed && s.machine.Trips(s.joint, s.wiring.At)
}

// Follow is called when a motor may have moved the joint.
func (s *Switch) Follow() {
	if s.Tripped() == s.tripped {
		return
	}
	clock := s.machine.Clock()
	s.tripped, s.changed = !s.tripped, clock.Now()
	s.pin.Refresh()
	for _, after := range bounces {
		clock.At(s.changed+after, s.pin.Refresh)
	}
}

func (s *Switch) closed() bool {
	if tripped := s.Tripped(); tripped != s.tripped {
		// No step did this, but a hand or a stall, and there is no telling when.
		s.tripped, s.changed = tripped, longAgo
	}
	closed := s.tripped != s.wiring.NormallyClosed
	for _, after := range bounces {
		if s.machine.Clock().Now()-s.changed >= after {
			closed = !closed
		}
	}
	return closed && s.fault != unplugged
}
