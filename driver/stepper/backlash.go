package stepper

import (
	"math"
	"time"

	"hanoibot/driver"
)

// A motor that reverses has to cross its backlash before its joint follows.
// That take-up is a small stroke of its own, made while the stroke proper has
// the motor at rest. Where that rest is too short, every joint waits for it.

const (
	// stillSteps is a distance too small to give a motor a direction.
	stillSteps = 1e-6
	// nearTurnSteps is how far short of a turn a motor may begin its take-up.
	nearTurnSteps = 0.1
)

// turn is a rest of one motor, after which it pushes on its other flank.
type turn struct {
	// fromS and untilS are in the stroke's time.
	fromS, untilS float64
	// steps is where the stroke has the motor rest.
	steps float64
	flank float64
}

// backlash is where a motor stands within its play.
type backlash struct {
	playSteps float64
	limits    []driver.Joint // the motor's own, in steps
	// crossingS is the time of a whole take-up.
	crossingS float64

	// slack[0] is the steps from the middle of the play.
	slack driver.Joints
	// flank is 1 or -1 for the way in which the motor pushes, or will once its
	// take-up is over, and 0 if it stands loose.
	flank float64
	// adrift says that slack and flank are guesses, as they are until homing.
	adrift bool

	turns    []turn
	nextTurn int

	takingUp bool
	takeUp   driver.Stroke
	playhead driver.Playhead
}

func newBacklash(playSteps float64, limits driver.Joint) backlash {
	crossing := trapezoid(make(driver.Stroke, 0, 4), driver.Joints{}, 0, playSteps, limits.SpeedPerS, limits.AccelPerS2)
	return backlash{
		playSteps: playSteps, limits: []driver.Joint{limits}, takeUp: crossing,
		// A take-up begins and ends with a slice.
		crossingS: (crossing.Duration() + 2*slice).Seconds(),
	}
}

// findTurns lists the motor's turns in a stroke that is about to be played.
func (b *backlash) findTurns(stroke driver.Stroke, g *gearing) {
	b.turns, b.nextTurn = b.turns[:0], 0
	if b.takingUp {
		b.takingUp, b.flank = false, 0
	}
	if b.playSteps == 0 {
		return
	}
	flank, restsFromS := b.flank, 0.0
	for i := 1; i < len(stroke); i++ {
		from, to := &stroke[i-1], &stroke[i]
		// The motor is at start + u·(c1 + u·(c2 + u·c3)), as u goes from 0 to 1.
		startS, spanS := from.Time.Seconds(), (to.Time - from.Time).Seconds()
		start, distance := g.steps(&from.Joints), g.steps(&to.Joints)-g.steps(&from.Joints)
		c1, endSlope := g.steps(&from.SpeedsPerS)*spanS, g.steps(&to.SpeedsPerS)*spanS
		c2, c3 := 3*distance-2*c1-endSlope, c1+endSlope-2*distance

		// It keeps one direction between the roots of its speed. Those that do
		// not exist come out as NaN or infinite, and are passed over.
		q := -(c2 + math.Copysign(math.Sqrt(c2*c2-3*c3*c1), c2))
		first, second := q/(3*c3), c1/q
		if second < first {
			first, second = second, first
		}
		lastU, last := 0.0, start
		for _, u := range [...]float64{first, second, 1} {
			if !(u > lastU && u <= 1) {
				continue
			}
			at := start + u*(c1+u*(c2+u*c3))
			if math.Abs(at-last) > stillSteps {
				if way := math.Copysign(1, at-last); way != flank {
					flank = way
					b.turns = append(b.turns, turn{restsFromS, startS + lastU*spanS, last, flank})
				}
				restsFromS = startS + u*spanS
			}
			lastU, last = u, at
		}
	}
}

// begin starts the take-up of the next turn.
func (b *backlash) begin() {
	b.flank = b.turns[b.nextTurn].flank
	b.nextTurn++
	b.takeUp = trapezoid(b.takeUp[:0], b.slack, 0, b.flank*b.playSteps/2, b.limits[0].SpeedPerS, b.limits[0].AccelPerS2)
	b.playhead, b.takingUp = driver.NewPlayhead(b.takeUp, b.limits), true
}

func (b *backlash) advance(span time.Duration, brake bool) {
	if b.takingUp {
		b.playhead.Advance(span, brake, &b.slack)
		b.takingUp = !b.playhead.Done()
	}
}

// beginTakeUps begins those whose turns have come, and returns the head start
// that they need to be over before their motors' rests are.
func (e *engine) beginTakeUps() (headStart time.Duration) {
	for _, m := range e.motors {
		if m.nextTurn < len(m.turns) && m.turns[m.nextTurn].fromS <= e.playedS() && !m.takingUp {
			leftS := m.turns[m.nextTurn].untilS - e.playedS()
			m.begin()
			headStart = max(headStart, m.takeUp.Duration()-roundUp(leftS))
		}
	}
	return headStart
}

// finishTakeUps, with the joints at rest, waits for every motor to be so too.
func (e *engine) finishTakeUps(stop *stopper) error {
	for {
		brake, turning := stop.wanted(), false
		for _, m := range e.motors {
			turning = turning || m.takingUp && (!brake || !m.playhead.Halted())
		}
		if !turning {
			e.pacer.waitFor(0)
			return nil
		}
		if err := e.stepThrough(slice, brake); err != nil {
			return err
		}
	}
}

// approach plans for the next turn that is too short for its take-up. It
// returns how long to play before braking, and the turn if that halts the
// joints at it. Otherwise they halt short of it, and the next leg goes on.
func (e *engine) approach() (brakeAfter time.Duration, reached *turn) {
	var short *turn
	var turning *motor
	for _, m := range e.motors {
		for t := m.nextTurn; t < len(m.turns); t++ {
			if turn := &m.turns[t]; turn.untilS-turn.fromS < m.crossingS && (short == nil || turn.untilS < short.untilS) {
				short, turning = turn, m
			}
		}
	}
	if short == nil {
		return math.MaxInt64, nil
	}

	// How soon the joints can halt depends on all that they do on the way, so
	// it is tried out on copies of the playhead.
	halt := func(brakeAfter time.Duration) (at driver.Joints, playedS float64) {
		playhead, at := e.playhead, e.at
		playhead.Advance(brakeAfter, false, &at)
		for !playhead.Done() && !playhead.Halted() {
			playhead.Advance(slice, true, &at)
		}
		return at, playhead.Played().Seconds()
	}
	early, late := time.Duration(0), max(0, roundUp(short.untilS-e.playedS()))+slice
	for _, playedS := halt(late); playedS <= short.untilS; _, playedS = halt(late) {
		early, late = late, 2*late
	}
	for late-early > time.Microsecond {
		middle := (early + late) / 2
		switch at, playedS := halt(middle); {
		case playedS > short.untilS:
			late = middle
		case playedS >= short.fromS-turning.crossingS && math.Abs(turning.steps(&at)-short.steps) <= nearTurnSteps:
			return middle, short
		default:
			early = middle
		}
	}
	if early == 0 {
		return 0, short // no leg could end any nearer
	}
	return early, nil
}
