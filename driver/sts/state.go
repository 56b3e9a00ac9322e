package sts

import (
	"fmt"
	"time"
)

// A servo's state runs from its position to its status.
const (
	stateRegister = 56
	stateBytes    = 10
)

// The bits of a status.
const (
	badVoltage  = 0x01
	badSensor   = 0x02
	overheated  = 0x04
	overCurrent = 0x08
	overloaded  = 0x20
)

// These come before a servo's own protection, which lets the arm fall without warning.
const (
	leastVolts    = 4.5
	mostCelsius   = 65
	mostLoad      = 0.8
	longestStrain = time.Second
)

// An alarm counts once it has shown in so many readings in a row, over so long. A
// sensor's glitch or a dip in the supply is shorter, and must not drop the arm.
const (
	alarmReadings = 4
	alarmTime     = 75 * time.Millisecond
)

type state struct {
	position int
	// speed is in the servo's own unit.
	speed int
	// load is the share of full drive, either way.
	load    float64
	volts   float64
	celsius int
	status  byte
}

func parseState(r reply) state {
	load := signed(r.data[4:], 10)
	return state{
		position: signed(r.data, 15), speed: signed(r.data[2:], 15), load: float64(max(load, -load)) / 1000,
		volts: float64(r.data[6]) / 10, celsius: int(r.data[7]), status: r.status | r.data[9],
	}
}

func (s state) String() string {
	return fmt.Sprintf("load %.0f%%, %.1f V, %d °C", 100*s.load, s.volts, s.celsius)
}

// lastingAlarm takes note of a new state, and returns its alarm if that counts.
func (s *servo) lastingAlarm(now time.Duration) string {
	high := s.on && s.state.load > min(mostLoad, float64(s.overload)/1000)
	if !high || !s.strained {
		s.strainedAt = now
	}
	s.strained = high
	alarm := s.state.alarm(now - s.strainedAt)
	if s.alarms == 0 {
		s.alarmedAt = now
	}
	if s.alarms++; alarm == "" {
		s.alarms = 0
	}
	if s.alarms < alarmReadings || now-s.alarmedAt < alarmTime {
		return ""
	}
	return alarm
}

// alarm says why a servo must not go on, or is empty. Its load has been high for so long.
func (s state) alarm(strained time.Duration) string {
	// The two models' own limits lie on either side of this.
	const midVolts = 7.4
	switch {
	case s.volts < leastVolts || s.status&badVoltage != 0 && s.volts < midVolts:
		return "has a low voltage; use a stronger supply, and check its leads"
	case s.status&badVoltage != 0:
		return "has a voltage outside its own limits; use the supply that its label asks for"
	case s.status&overheated != 0 || s.celsius > mostCelsius:
		return "is overheating; let it cool, and lighten its load"
	case s.status&overloaded != 0 || strained >= longestStrain:
		return "is overloaded; clear what is in its way or lighten its load, and switch its supply off and on"
	case s.status&overCurrent != 0:
		return "draws too much current; clear what is in its way, and switch its supply off and on"
	case s.status&badSensor != 0:
		return "has a fault in its angle sensor; keep magnets away from it, or replace it"
	}
	return ""
}
