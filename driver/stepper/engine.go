package stepper

import (
	"context"
	"math"
	"time"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/driver/host"
)

const (
	// slice is how much of a stroke is worked out at once. Within it the
	// motors are taken to move steadily, and each step gets its own time.
	slice = time.Millisecond

	// halfway is where a position starts to round up to the next step. Round
	// numbers often fall on 0.5 itself, where the last digit would decide. A
	// peg's step must not depend on that, or on the way there, or each visit
	// would push a disc a little further off centre.
	halfway = 0.4999993
)

// motor is the engine's account of one motor. Its positions are in steps.
type motor struct {
	gearing
	backlash
	// fullStepsPerS2 is how hard the rotor can be relied on to brake.
	fullStepsPerS2 float64
	// origin is where the motor is when the joints are 0 and its backlash is centred.
	origin float64
	// from and to are where it should be at the ends of this slice.
	from, to float64
	// made is the steps that it has been given, forward less backward. It
	// follows a rounded position, so rounding never adds up.
	made float64
}

// engine turns strokes into timed steps. It allocates only to load a stroke
// with more turns than any before.
type engine struct {
	motors  []*motor
	outputs outputs
	pacer   pacer

	limits   []driver.Joint
	playhead driver.Playhead
	// at is the point of the path that the motors have been brought to.
	at driver.Joints
}

func (b *board) newEngine(rig *configs.Rig, joints []driver.Joint, out outputs, h host.Host) *engine {
	e := &engine{
		outputs: out, limits: joints,
		pacer: pacer{clock: h.Clock, ordinary: b.ordinaryDelay(rig.Driver, joints, h.Cores)},
	}
	for i, g := range gearings(rig.Driver) {
		own := driver.Joint{SpeedPerS: joints[i].SpeedPerS * g.stepsPerUnit, AccelPerS2: joints[i].AccelPerS2 * g.stepsPerUnit}
		e.motors = append(e.motors, &motor{
			gearing: g, backlash: newBacklash(math.Round(g.backlashSteps), own),
			fullStepsPerS2: own.AccelPerS2 / g.stepsPerFullStep,
		})
	}
	return e
}

// playedS is how far the stroke has come in its own time, however it has been braked.
func (e *engine) playedS() float64 { return e.playhead.Played().Seconds() }

// load stands the engine at the start of a stroke, and forgets the last one.
func (e *engine) load(stroke driver.Stroke) {
	e.playhead = driver.NewPlayhead(stroke, e.limits)
	for _, m := range e.motors {
		m.findTurns(stroke, &m.gearing)
	}
}

// play follows what is left of the stroke. It brakes and returns
// [driver.ErrStopped] once ctx has ended, or once until, which may be nil,
// has returned true.
func (e *engine) play(ctx context.Context, until func() bool) error {
	stop := stopper{ctx: ctx, until: until}
	for {
		if err := e.playLeg(&stop); err != nil {
			return err
		}
		if e.playhead.Done() {
			return nil
		}
		if stop.wanted() {
			return driver.ErrStopped
		}
	}
}

// stopper latches a reason to stop.
type stopper struct {
	ctx     context.Context
	until   func() bool
	latched bool
}

func (s *stopper) wanted() bool {
	s.latched = s.latched || s.ctx.Err() != nil || s.until != nil && s.until()
	return s.latched
}

// playLeg goes from rest to rest: to the end of the stroke, to a stop, or to a
// turn at which the stroke has to wait for a motor to cross its backlash.
func (e *engine) playLeg(stop *stopper) error {
	e.pacer.start()
	// A stop may have left a motor within its backlash.
	if err := e.finishTakeUps(stop); err != nil {
		return err
	}
	headStart := e.beginTakeUps()
	brakeAfter, reached := e.approach()

	e.pacer.start()
	for ; headStart > 0 && !stop.wanted(); headStart -= slice {
		if err := e.stepThrough(slice, false); err != nil {
			return err
		}
	}
	for halted := stop.wanted(); !halted; {
		span, brake := slice, stop.wanted() || brakeAfter == 0
		if !brake {
			span = min(span, brakeAfter)
			brakeAfter -= span
		}
		e.playhead.Advance(span, brake, &e.at)
		if err := e.stepThrough(span, false); err != nil {
			return err
		}
		e.beginTakeUps()
		halted = e.playhead.Done() || brake && e.playhead.Halted()
	}
	if reached != nil && !stop.wanted() {
		// The joints may have halted a hair before the motor's rest begins.
		reached.fromS = min(reached.fromS, e.playedS())
		e.beginTakeUps()
	}
	return e.finishTakeUps(stop)
}

// stepThrough makes the steps of one slice, at whose end the joints are at e.at.
func (e *engine) stepThrough(span time.Duration, brakeTakeUps bool) error {
	for _, m := range e.motors {
		m.advance(span, brakeTakeUps)
		m.from, m.to = m.to, m.origin+m.steps(&e.at)+m.slack[0]
	}
	for idle := true; ; idle = false {
		next, share := e.nextStep()
		if next < 0 {
			e.pacer.endSlice(span, idle)
			return nil
		}
		m := e.motors[next]
		up := m.to > m.made
		due := e.pacer.waitFor(time.Duration(share * float64(span)))
		if err := e.outputs.step(next, up != m.reversed); err != nil {
			return err
		}
		m.made += math.Copysign(1, m.to-m.made)
		if lost := e.pacer.stepped(due); lost > 0 {
			if err := e.checkFollowed(lost, span); err != nil {
				return err
			}
		}
	}
}

// nextStep finds the motor that is the first to come halfway to its next step,
// and the share of the slice at which it does. It returns -1 if none does.
func (e *engine) nextStep() (next int, share float64) {
	next = -1
	for i, m := range e.motors {
		boundary := m.made + halfway
		if m.to < boundary {
			if boundary--; m.to >= boundary {
				continue
			}
		}
		if own := (boundary - m.from) / (m.to - m.from); next < 0 || own < share {
			next, share = i, own
		}
	}
	return next, min(max(share, 0), 1)
}

// trapezoid appends the quickest stroke that takes one joint to a position.
func trapezoid(stroke driver.Stroke, from driver.Joints, joint int, to, speedPerS, accelPerS2 float64) driver.Stroke {
	stroke = append(stroke, driver.Knot{Joints: from})
	distance := math.Abs(to - from[joint])
	if distance == 0 {
		return stroke
	}
	speedPerS = min(speedPerS, math.Sqrt(distance*accelPerS2))
	// The times are rounded up first, so the speed that they give is within the limits.
	ramp := roundUp(speedPerS / accelPerS2)
	cruise := max(0, roundUp(distance/speedPerS)-ramp)
	speedPerS = (to - from[joint]) / (ramp + cruise).Seconds()
	add := func(at time.Duration, position, speed float64) {
		knot := driver.Knot{Time: at, Joints: from}
		knot.Joints[joint], knot.SpeedsPerS[joint] = position, speed
		stroke = append(stroke, knot)
	}
	rampDistance := speedPerS * ramp.Seconds() / 2
	add(ramp, from[joint]+rampDistance, speedPerS)
	if cruise > 0 {
		add(ramp+cruise, to-rampDistance, speedPerS)
	}
	add(2*ramp+cruise, to, 0)
	return stroke
}

func roundUp(seconds float64) time.Duration {
	return time.Duration(math.Ceil(seconds*1e6)) * time.Microsecond
}
