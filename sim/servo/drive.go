package servo

import (
	"fmt"
	"math"
)

// This file is the servo as its own electronics see it.

// rounding forgives a width that was cut to whole nanoseconds.
const rounding = 0.002

// Check takes note of a pulse or a goal that was sent, whether or not it is obeyed.
func (s *Servo) Check(signal float64) {
	if s.OnSignal != nil {
		s.OnSignal(signal)
	}
	s.CheckRange(signal)
}

// CheckRange records a breach if a signal is outside the safe range.
func (s *Servo) CheckRange(signal float64) {
	if signal < s.safe[0]-rounding || signal > s.safe[1]+rounding {
		s.Breachf("sent %.6g %s, outside its safe range of %g to %g", signal, s.unit, s.safe[0], s.safe[1])
	}
}

// Breachf records a misuse of this servo.
func (s *Servo) Breachf(format string, args ...any) {
	s.group.breach("servo " + s.Name + ": " + fmt.Sprintf(format, args...))
}

// Wake powers a limp servo where it stands. It is about to rush to a signal;
// one that will set off gently passes its own position.
func (s *Servo) Wake(rushTo float64) {
	s.group.followPlacement()
	// Nothing says how wide the jaws were left, and they have little to strike.
	if jumpDeg := math.Abs(rushTo-s.shaft) / s.perDeg; jumpDeg > snapDeg && !s.claw {
		s.Breachf("snapped %.1f° as it woke", jumpDeg)
	}
	if s.joint != noJoint {
		s.group.noteWaking(s)
	}
	s.on = true
	s.Steer(s.shaft)
}

// Steer gives a servo that is awake the signal to follow.
func (s *Servo) Steer(signal float64) {
	s.signal = signal
	s.group.startTicks()
}

// Relax cuts the power.
func (s *Servo) Relax() {
	if s.on {
		s.on, s.snapping = false, false
		s.group.startTicks()
	}
}

// Weaken says whether the motor has too little torque for its load, and so gives way as a limp one does.
func (s *Servo) Weaken(weak bool) { s.weak = weak }

// Soften takes a share off the gain of the feedback loop, which lengthens the lag.
func (s *Servo) Soften(share float64) { s.softened = share }

// SetFirmware has f called before each tick. Ticks go on while it reports that it is busy.
func (s *Servo) SetFirmware(f func() (busy bool)) { s.firmware = f }

// StartTicks is called after a change that the firmware has to look at.
func (s *Servo) StartTicks() { s.group.startTicks() }

// Sensed is what a sensor on the shaft tells.
type Sensed struct {
	Position, PerS float64
	// Blocked says that a jam, an end stop or a disc keeps the shaft from its signal.
	Blocked bool
	// Weight is the way in which the arm's weight pulls the shaft: 1, -1 or 0.
	Weight float64
}

// Sense reads that sensor. It cannot see the backlash.
func (s *Servo) Sense() Sensed {
	s.group.followPlacement()
	low, high := s.endStops()
	sensed := Sensed{Position: s.shaft, PerS: s.perS}
	near := s.deadBand // The lag takes long to close the last of the gap.
	sensed.Blocked = s.jammed || s.shaft < low+near && s.signal < low || s.shaft > high-near && s.signal > high
	if s.down != 0 && !s.group.supported() {
		sensed.Weight = s.down * s.rising()
	}
	if _, heldMM := s.group.machine.Jaws(); s.claw && heldMM != 0 {
		if contact := lookUp(s.points, s.signals, heldMM) - s.rising()*s.slack(); (contact-s.shaft)*s.rising() > 0 {
			sensed = Sensed{Position: contact, Blocked: true}
		}
	}
	return sensed
}
