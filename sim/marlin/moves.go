package marlin

import (
	"math"
	"math/cmplx"
)

const (
	// An arc is cut into chords of these lengths, and if it can be, into so many to a circle.
	minChordMM, maxChordMM = 0.1, 1.0
	chordsPerCircle        = 72
)

// modes is what earlier commands have left behind.
type modes struct {
	// atMM is where the last move ends, before any offset.
	atMM    [3]float64
	shiftMM [3]float64 // G92
	homed   [3]bool

	feedMMPerS, feedPercent, unitMM float64
	relative, softEndstops          bool
	// plane lists an arc's two axes, and then the third.
	plane [3]int

	fanSpeeds [maxFans]uint8
	servoDeg  int
}

// logical is a place as the host names it.
func (b *Board) logical(mm [3]float64) [3]float64 {
	for axis := range mm {
		mm[axis] += b.settings.HomeOffsetMM[axis] + b.shiftMM[axis]
	}
	return mm
}

// destination reads a move's target, and takes up its feed rate.
func (b *Board) destination(c *command) [3]float64 {
	to, offset := b.atMM, b.logical([3]float64{})
	for axis := range to {
		if v, given := c.value(axisLetters[axis]); given && b.relative {
			to[axis] += v * b.unitMM
		} else if given {
			to[axis] = v*b.unitMM - offset[axis]
		}
	}
	if feed := c.valueOr('F', 0); feed > 0 {
		b.feedMMPerS = feed * b.unitMM / 60
	}
	return to
}

// clamp is the soft endstops. They say nothing, and leave alone an axis that has not been homed.
func (b *Board) clamp(mm [3]float64) [3]float64 {
	for axis, homed := range b.homed {
		if (homed || b.config.Creality116) && b.softEndstops {
			mm[axis] = min(max(mm[axis], b.config.MinMM[axis]), b.config.MaxMM[axis])
		}
	}
	return mm
}

func (b *Board) scaledFeed() float64 { return b.feedMMPerS * b.feedPercent / 100 }

// moveLine is G0 and G1, which are the same.
func (b *Board) moveLine(c *command) {
	for axis, homed := range b.homed {
		if b.config.NoEarlyMotion && !homed && c.has(axisLetters[axis]) {
			b.say("echo:Home %c First", axisLetters[axis])
			return
		}
	}
	to := b.clamp(b.destination(c))
	b.await(func() bool { return b.plan(to, b.scaledFeed(), curve{}) })
}

// moveArc is G2 and G3. Its "ok" waits until the last chord is in the planner.
func (b *Board) moveArc(c *command, clockwise bool) {
	from, to := b.atMM, b.destination(c)
	p, q, third := b.plane[0], b.plane[1], b.plane[2]
	start, end := complex(from[p], from[q]), complex(to[p], to[q])
	offset := complex(c.valueOr("IJK"[p], 0)*b.unitMM, c.valueOr("IJK"[q], 0)*b.unitMM)
	if radius, given := c.value('R'); given {
		offset = centreOffset(end-start, radius*b.unitMM, clockwise)
	}
	if offset == 0 {
		b.say("Error:G2/G3 bad parameters")
		return
	}
	centre, radiusMM := start+offset, cmplx.Abs(offset)
	angle := cmplx.Phase((end - centre) / -offset)
	if cmplx.Abs(end-start) < 1e-6 {
		angle = 0 // and so a whole circle
	}
	if clockwise && angle >= 0 {
		angle -= 2 * math.Pi
	} else if !clockwise && angle <= 0 {
		angle += 2 * math.Pi
	}

	lengthMM := radiusMM * math.Abs(angle)
	chords := max(math.Floor(lengthMM/maxChordMM), math.Ceil(chordsPerCircle*math.Abs(angle)/(2*math.Pi)-1e-9), 1)
	if lengthMM/chords > maxChordMM {
		chords = math.Ceil(lengthMM / maxChordMM)
	} else if lengthMM/chords < minChordMM {
		chords = max(1, math.Floor(lengthMM/minChordMM))
	}
	s := &b.settings
	accel := min(s.MaxMMPerS2[p], s.MaxMMPerS2[q])
	speed := min(b.scaledFeed(), s.MaxMMPerS[p], s.MaxMMPerS[q])

	chord := 1.0
	b.await(func() bool {
		for ; chord <= chords; chord++ {
			share, at := chord/chords, to
			if chord < chords {
				sin, cos := math.Sincos(angle * share)
				point := centre - offset*complex(cos, sin)
				at[p], at[q], at[third] = real(point), imag(point), from[third]+(to[third]-from[third])*share
			}
			hint := curve{safeExit2: min(speed*speed, accel*radiusMM, 2*accel*lengthMM*(1-share))}
			if chord > 1 {
				hint.radiusMM = radiusMM
			}
			if !b.plan(b.clamp(at), b.scaledFeed(), hint) {
				return false
			}
		}
		return true
	})
}

// centreOffset leads from an arc's start to its centre. A negative radius goes the long way round.
func centreOffset(chord complex128, radiusMM float64, clockwise bool) complex128 {
	lengthMM := cmplx.Abs(chord)
	if lengthMM == 0 || radiusMM == 0 {
		return 0
	}
	left := math.Sqrt(max(0, radiusMM*radiusMM-lengthMM*lengthMM/4)) / lengthMM
	if clockwise != (radiusMM < 0) {
		left = -left
	}
	return chord * complex(0.5, left)
}

// shift is G92. It renames the place, and the soft endstops stay where they were.
func (b *Board) shift(c *command) {
	for axis, now := range b.logical(b.atMM) {
		if v, given := c.value(axisLetters[axis]); given {
			b.shiftMM[axis] += v*b.unitMM - now
		}
	}
	b.reportPosition(b.atMM, b.countedSteps)
}
