package dialect

import (
	"math"
	"slices"
	"time"

	"hanoibot/driver"
)

// shortestMM is a move that Marlin is sure to make. It leaves one of fewer than
// six steps (MIN_STEPS_PER_SEGMENT) for the next move to make up.
const shortestMM = 6.0 / FewestStepsPerMM

// lengthenLanding starts a stroke's last sideways chord earlier, if
// it is too short to be run. The descent would otherwise begin off the peg's axis.
func (w Writer) lengthenLanding(chords []Chord, start driver.Joints) []Chord {
	from := func(i int) driver.Joints {
		if i == 0 {
			return start
		}
		return chords[i-1].To
	}
	first, last := len(chords), 0
	for i, chord := range chords {
		if !w.upright(minus(chord.To, from(i))) {
			first, last = min(first, i), i
		}
	}
	for i := last; i > first && !longEnough(minus(chords[i].To, from(i))); i-- {
		before, landing := &chords[i-1], &chords[i]
		back, share := minus(from(i-1), before.To), 1.0
		for j := range len(w.Joints) - 1 {
			// Half a square of the grid may be lost to rounding.
			lackingMM := shortestMM + gridMM/2 - math.Abs(landing.To[j]-before.To[j])
			share = min(share, lackingMM/math.Abs(back[j]))
		}
		taken := time.Duration(share * float64(before.Duration))
		before.Duration, landing.Duration = before.Duration-taken, landing.Duration+taken
		if share == 1 {
			chords = slices.Delete(chords, i-1, i)
			continue
		}
		for j, corner := range before.To {
			far := corner + back[j]
			before.To[j] = min(max(math.Round((corner+share*back[j])/gridMM)*gridMM, min(corner, far)), max(corner, far))
		}
		break
	}
	return chords
}

func longEnough(step driver.Joints) bool {
	return slices.ContainsFunc(step[:], func(mm float64) bool { return math.Abs(mm) > shortestMM-negligible })
}
