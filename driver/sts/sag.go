package sts

import (
	"math"
	"time"
)

const (
	// sagSteps is the error at which a joint drives with a quarter of its torque, which an arm's weight is taken to need.
	sagSteps = 250 * gainPerDrive / jointGain
	// lag is how long a joint takes to follow its target, with the wire and the servo's own ramp.
	lag = 50 * time.Millisecond
	// lagDoubt is the share by which that may be wrong. An error that it could explain is not taken for sag.
	lagDoubt = 0.3
	// sagTime is how soon sag is taken up. It is twice the lag, so that the correction does not ring.
	sagTime = 2 * lag
	// mostLiftSteps is 5°, at which a blocked joint pushes with under half of its torque.
	mostLiftSteps = 57
	// restingSteps is the dead band and the rounding of a reading, which the error budget allows for.
	restingSteps = deadBandSteps + 0.5
	// onTrackSteps is an error that is small enough to show that nothing blocks the joint.
	onTrackSteps = 3
)

// sag works out how far past its target a joint has to be sent. A servo drives
// in proportion to its error, so under a weight it stops short of its goal.
type sag struct {
	// lift is added to the target. trusted is what it was when the joint last kept up.
	lift, trusted float64
	// behind is how far a weightless joint would be from its target, as of movedAt.
	behind            float64
	movedAt, learntAt time.Duration
	// liftedAt is when the lift last changed by a whole step.
	liftedAt time.Duration
}

func (s *sag) steps() int { return int(math.Round(s.lift)) }

func (s *sag) behindAt(now time.Duration) float64 {
	return s.behind * math.Exp(-float64(now-s.movedAt)/float64(lag))
}

// move takes note of a new target, which is so many steps from the last.
func (s *sag) move(steps int, now time.Duration) {
	s.behind, s.movedAt = s.behindAt(now)+float64(steps), now
}

// learn takes a reading that is so many steps short of the target.
// The wire takes so long for a round of goals and readings.
func (s *sag) learn(short int, now, wire time.Duration) {
	if s.movedAt <= s.learntAt {
		return // The servo has not been sent the last correction yet.
	}
	behind := s.behindAt(now)
	miss := float64(short) - behind
	// A slow wire brings the goals late and the readings stale, which is no sag either.
	doubt := max(lagDoubt, math.Exp(float64(wire)/float64(lag))-1)
	unexplained := max(0, math.Abs(miss)-restingSteps-doubt*math.Abs(behind))
	before := s.steps()
	s.lift += math.Copysign(unexplained, miss) * float64(min(now-s.learntAt, lag)) / float64(sagTime)
	s.lift, s.learntAt = min(max(s.lift, -mostLiftSteps), mostLiftSteps), now
	if s.steps() != before {
		s.liftedAt = now
	}
	if unexplained < onTrackSteps {
		s.trusted = s.lift
	}
}
