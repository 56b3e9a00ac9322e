package sts

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"time"

	"hanoibot/driver/backend"
)

const (
	// torqueRegister is only ever written with 0. Writing a goal switches the
	// torque on, and 128 here would spoil the calibration.
	torqueRegister = 40
	// A goal is an acceleration, a position, a time and a speed, always sent
	// together, since a servo that has restarted has the speed 0.
	goalRegister = 41
	goalBytes    = 7
	// limitRegister holds the torque limit, in thousandths.
	limitRegister = 48
	// squeezeLimit is far below the 800 at which a servo counts as overloaded.
	squeezeLimit = 300
)

// pace is how a servo goes to a goal.
type pace struct {
	stepsPerS int
	// accel is in hundreds of steps a second squared, and 0 is the most that the servo has.
	accel byte
}

var (
	gently = pace{300, 20}
	// promptly is as fast as a servo turns, since the goals themselves carry the stroke's timing.
	promptly = pace{3100, 0}
)

const (
	// A joint may trail its goal by sagSteps, which is 4°, and by as far as the
	// goal has moved in about the last trailTime.
	sagSteps  = 45
	trailTime = 100 * time.Millisecond

	degPerStep = 360.0 / 4096
)

type servo struct {
	backend.Servo
	speedUnit int

	on   bool
	goal int
	// trail is how far the goal has moved of late, as of sentAt.
	trail  float64
	sentAt time.Duration

	state state
	// strained says that the load has been high ever since strainedAt.
	strained   bool
	strainedAt time.Duration
}

func (s *servo) String() string { return fmt.Sprintf("servo id %d (%s)", s.ID, s.Label) }

func (s *servo) trailAt(now time.Duration) float64 {
	return s.trail * math.Exp(-float64(now-s.sentAt)/float64(trailTime))
}

func (s *servo) appendGoal(out []byte, goal int, p pace, now time.Duration) []byte {
	s.trail, s.sentAt = s.trailAt(now)+math.Abs(float64(goal-s.goal)), now
	s.on, s.goal = true, goal
	out = appendWord(append(out, byte(s.ID), p.accel), goal)
	// Rounded up, as a speed of 0 means full speed to some servos and a halt to others.
	return appendWord(appendWord(out, 0), (p.stepsPerS+s.speedUnit-1)/s.speedUnit)
}

// bank is some servos on a bus. Their steps are their own counts.
type bank struct {
	bus    *bus
	servos []*servo
}

// Wake has a servo hold where it is, and then go slowly to a goal. Switching
// its torque on instead would swing it to whatever goal it had, which is 0 at first.
func (b *bank) Wake(i, goal int) (time.Duration, error) {
	if _, err := b.Measure(); err != nil {
		return 0, err
	}
	s := b.servos[i]
	if s.Squeezes {
		if err := b.set(s, limitRegister, appendWord([]byte{byte(s.ID)}, squeezeLimit)); err != nil {
			return 0, err
		}
	}
	now, from := b.bus.clock.Now(), s.state.position
	if from >= s.Lowest && from <= s.Highest {
		if err := b.set(s, goalRegister, s.appendGoal(nil, from, gently, now)); err != nil {
			return 0, err
		}
	}
	err := b.set(s, goalRegister, s.appendGoal(nil, goal, gently, now))
	s.trail = 0
	speed := float64(gently.stepsPerS)
	takesS := math.Abs(float64(goal-from))/speed + speed/(100*float64(gently.accel))
	return time.Duration(takesS * float64(time.Second)), err
}

// set writes one servo's registers and reads them back, twice if need be. The body starts with its id.
func (b *bank) set(s *servo, register byte, body []byte) error {
	for range 2 {
		if err := b.bus.write(register, len(body)-1, body); err != nil {
			return err
		}
		r, err := b.bus.askOne(s.ID, register, len(body)-1)
		if err != nil || bytes.Equal(r.data, body[1:]) {
			return s.unheard(err)
		}
	}
	return fmt.Errorf("%v does not keep what is written to its register %d; check its cable and its supply", s, register)
}

// Send gives every servo its goal in one packet.
func (b *bank) Send(goals []int) error {
	var body []byte
	for i, goal := range goals {
		s := b.servos[i]
		body = s.appendGoal(body, goal, promptly, b.bus.clock.Now())
		if s.Squeezes {
			// This too is forgotten in a restart. It is the register after the speed.
			body = appendWord(body, squeezeLimit)
		}
	}
	return b.bus.write(goalRegister, len(body)/len(goals)-1, body)
}

// Measure returns the servos' positions. If one is in distress,
// it switches that one off, has the others hold, and fails.
func (b *bank) Measure() ([]int, error) {
	if err := b.readStates(); err != nil {
		return nil, err
	}
	var positions []int
	var alarms []error
	now := b.bus.clock.Now()
	for _, s := range b.servos {
		positions = append(positions, s.state.position)
		high := s.on && s.state.load > mostLoad
		if !high || !s.strained {
			s.strainedAt = now
		}
		s.strained = high
		if alarm := s.state.alarm(now - s.strainedAt); alarm != "" {
			s.on = false
			alarms = append(alarms, fmt.Errorf("%v, at %v, %s", s, s.state, alarm), b.bus.write(torqueRegister, 1, []byte{byte(s.ID), 0}))
		}
	}
	if alarms != nil {
		return nil, errors.Join(append(alarms, b.hold())...)
	}
	return positions, nil
}

// Load is the share of its full drive that a servo used when it was last read.
func (b *bank) Load(i int) float64 { return b.servos[i].state.load }

// readStates asks all the servos at once, and then asks again, alone, any that was not heard.
func (b *bank) readStates() error {
	var ids []byte
	for _, s := range b.servos {
		ids = append(ids, byte(s.ID))
	}
	replies, _, err := b.bus.ask(ids, stateRegister, stateBytes, false)
	if err != nil {
		return err
	}
	for _, s := range b.servos {
		r, count := find(replies, s.ID)
		if count != 1 {
			if r, err = b.bus.askOne(s.ID, stateRegister, stateBytes); err != nil {
				return s.unheard(err)
			}
		}
		s.state = parseState(r)
	}
	return nil
}

// Check is Measure, and also stops all the servos if one lags its goal.
func (b *bank) Check() error {
	if _, err := b.Measure(); err != nil {
		return err
	}
	for _, s := range b.servos {
		behind := math.Abs(float64(s.goal - s.state.position))
		if s.on && !s.Squeezes && behind > sagSteps+s.trailAt(b.bus.clock.Now()) {
			return errors.Join(fmt.Errorf("%v, at %v, lags its goal by %.1f°; clear what is in its way, or lower its speed or its load",
				s, s.state, behind*degPerStep), b.hold())
		}
	}
	return nil
}

// Hold stops the servos that are on where they are.
func (b *bank) Hold() error {
	if err := b.readStates(); err != nil {
		return err
	}
	return b.hold()
}

// hold leaves the goal of a servo that stands where no goal may be.
func (b *bank) hold() error {
	var body []byte
	for _, s := range b.servos {
		if s.on && s.state.position >= s.Lowest && s.state.position <= s.Highest {
			body = s.appendGoal(body, s.state.position, promptly, b.bus.clock.Now())
		}
	}
	if body == nil {
		return nil
	}
	return b.bus.write(goalRegister, goalBytes, body)
}

func (b *bank) sendOff() error {
	var body []byte
	for _, s := range b.servos {
		s.on = false
		body = append(body, byte(s.ID), 0)
	}
	return b.bus.write(torqueRegister, 1, body)
}

// Off switches every servo's torque off, and makes sure of it.
func (b *bank) Off() error {
	if err := b.sendOff(); err != nil {
		return err
	}
	var first error
	for _, s := range b.servos {
		if err := b.set(s, torqueRegister, []byte{byte(s.ID), 0}); first == nil {
			first = err
		}
	}
	return first
}

// Close switches the torque off, which would outlive the program.
func (b *bank) Close() error { return b.Off() }
