package servo

import "time"

// Frame is the usual time from one pulse to the next.
const Frame = 20 * time.Millisecond

// Pulse says that pulses of this width start now, from a source that keeps its
// own frames. A width of 0 is a line that stays low, and one of the whole period a line that stays high.
func (s *Servo) Pulse(width, period time.Duration) {
	if width == 0 || width >= period {
		if width != 0 {
			s.Breachf("its line is held high")
		}
		s.Relax()
		return
	}
	if period < Frame/2 || period > 2*Frame {
		s.Breachf("its pulses come every %v, and it is made for %v", period, Frame)
	}
	us := float64(width) / float64(time.Microsecond)
	s.Check(us)
	if !s.on {
		s.Wake(us)
		s.snapping = true
	}
	s.Steer(us)
}

// PulseTimer makes a servo's pulses. Of the widths that it is given
// within a frame, the servo sees only the last, when the next frame starts.
type PulseTimer struct {
	servo       *Servo
	next, going [2]time.Duration // width and period
	waiting     bool
	onFrame     func()
}

// NewPulseTimer returns a timer whose line is low.
func NewPulseTimer(s *Servo) *PulseTimer {
	t := &PulseTimer{servo: s}
	t.onFrame = func() {
		t.waiting = false
		t.send()
	}
	return t
}

// Set gives the width of the pulses to come. At 0 no more come.
func (t *PulseTimer) Set(width, period time.Duration) {
	t.next = [2]time.Duration{width, period}
	if width == 0 {
		t.send()
	} else if !t.waiting {
		t.waiting = true
		clock := t.servo.group.machine.Clock()
		clock.At(clock.Now().Truncate(period)+period, t.onFrame)
	}
}

func (t *PulseTimer) send() {
	t.servo.group.followPlacement()
	if t.going != t.next {
		t.going = t.next
		t.servo.Pulse(t.going[0], t.going[1])
	}
}
