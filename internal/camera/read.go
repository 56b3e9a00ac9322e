package camera

import (
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"hanoibot/planner/puzzle"
)

const (
	// leastLight is the share of the learned brightness below which it is dark.
	leastLight = 0.3
	// leastLandmarksFound is the share of landmarks without which the picture
	// cannot be placed.
	leastLandmarksFound = 0.45
	// mostLandmarksFound is a share that a knocked camera does not reach, even
	// if it has slid along the set's long edges.
	mostLandmarksFound = 0.9
	// mostForeign is the share of a stack's surroundings that may look wrong
	// before something is taken to be in the way.
	mostForeign = 0.3
)

// Read reads a picture in which so many of the smallest discs are in play.
func (r *Reader) Read(picture image.Image, discs int) Reading {
	if discs < 1 || discs > r.Discs() {
		return cannotTell(Unclear, "the camera has learned %d discs, and %d are in play; learn again with all of them", r.Discs(), discs)
	}
	if picture == nil {
		return cannotTell(Unclear, "there is no picture")
	}
	if size := picture.Bounds().Size(); size != r.known.Size {
		return cannotTell(Moved, "the picture is %d by %d pixels, and the camera was learned at %d by %d; set it back or learn again",
			size.X, size.Y, r.known.Size.X, r.known.Size.Y)
	}
	return r.read(newRaster(picture, r.known.Shrink), discs)
}

func cannotTell(cause Cause, format string, args ...any) Reading {
	return Reading{Cause: cause, Why: fmt.Sprintf(format, args...)}
}

func (r *Reader) read(picture raster, discs int) Reading {
	k := &r.known
	gain, brightest := light(&picture, k.Scenery.Patches)
	if brightest < leastLight {
		return cannotTell(Dark, "it is too dark to see the discs")
	}
	lens := k.Layout.View.projector()
	var found float64
	lens.shake, found = align(&picture, k.Scenery.Landmarks, gain.grey())
	if found < mostLandmarksFound && k.Scenery.knocked(&picture, found) {
		return cannotTell(Moved, "the camera or the set has been moved; put it back or learn again")
	}
	if found < leastLandmarksFound {
		return cannotTell(Hidden, "a hand or something else hides the set")
	}
	q := &inquiry{&frame{picture, &k.Layout, lens, gain, k.Grain}, k, discs, map[place]*trace{}}

	// One stack may hide part of another, which only a first answer can show.
	likeliest := q.likeliest(nil)
	sure := q.vouched(likeliest)
	if len(sure) < discs {
		if again := q.likeliest(likeliest); !slices.Equal(again, likeliest) {
			if more := q.vouched(again); len(more) > len(sure) {
				sure = more
			}
		}
	}
	return q.conclude(sure)
}

// likeliest returns the legal stacks that the picture supports best, in which
// discs may be missing. It goes from the largest disc to the smallest, and the
// three stacks' heights are all that the smaller discs need to know.
func (q *inquiry) likeliest(elsewhere []place) []place {
	type state struct {
		disc    int
		heights [3]int
	}
	type plan struct {
		worth  float64
		places []place
	}
	worths, plans := map[place]float64{}, map[state]plan{}
	var best func(s state) plan
	best = func(s state) plan {
		chosen, done := plans[s]
		if done || s.disc == 0 {
			return chosen
		}
		chosen = best(state{s.disc - 1, s.heights})
		for peg, level := range s.heights {
			p := place{s.disc, peg, level}
			worth, done := worths[p]
			if !done {
				worth = q.likelihood(p, elsewhere) - 0.75*q.known.Present
				worths[p] = worth
			}
			if worth < 0 {
				continue
			}
			next := state{s.disc - 1, s.heights}
			next.heights[peg]++
			// Squaring keeps two poor fits from outweighing one good one.
			if rest := best(next); rest.worth+square(worth) > chosen.worth {
				chosen = plan{rest.worth + square(worth), append([]place{p}, rest.places...)}
			}
		}
		plans[s] = chosen
		return chosen
	}
	return best(state{disc: q.discs}).places
}

// vouched returns the discs that have evidence of their own and lie on others
// that do. Dropping a disc uncovers those below it, so they are checked again.
func (q *inquiry) vouched(all []place) []place {
	for _, p := range slices.Backward(all) {
		if !q.vouch(p, all) {
			return q.vouched(slices.DeleteFunc(slices.Clone(all), func(other place) bool {
				return other.peg == p.peg && other.level >= p.level
			}))
		}
	}
	return all
}

// conclude accounts for what the certain discs leave unexplained.
func (q *inquiry) conclude(sure []place) Reading {
	var stacks [3][]int
	for _, p := range sure {
		stacks[p.peg] = append(stacks[p.peg], p.disc)
	}
	var missing []int
	for disc := 1; disc <= q.discs; disc++ {
		if !slices.ContainsFunc(sure, func(p place) bool { return p.disc == disc }) {
			missing = append(missing, disc)
		}
	}
	withLarger, illegal := q.illegal(stacks, missing)
	if illegal.disc > 0 {
		sure = places(withLarger)
	}
	for peg := range stacks {
		share := q.foreignShare(peg, sure, missing)
		if share > mostForeign {
			return cannotTell(Hidden, "a hand or something else is in the way at peg %v", puzzle.Peg(peg))
		}
	}
	if illegal.disc > 0 {
		// The disc beneath may be out of sight, and then the stack is not certain.
		if under := sure[slices.Index(sure, illegal)-1]; q.vouch(under, sure) {
			stacks = withLarger
		}
		reading := cannotTell(Illegal, "disc %d lies on a smaller disc on peg %v", illegal.disc, puzzle.Peg(illegal.peg))
		reading.Stacks = stacks
		return reading
	}
	for peg, stack := range stacks {
		if q.somethingOn(peg, len(stack), sure, missing) {
			return cannotTell(Unclear, "cannot make out what lies on top at peg %v", puzzle.Peg(peg))
		}
	}
	if len(missing) > 0 {
		verb := " is"
		if len(missing) > 1 {
			verb = " are"
		}
		return Reading{Cause: Missing, Why: nameDiscs(missing) + verb + " missing from the pegs", Stacks: stacks, Missing: missing}
	}
	position, err := puzzle.FromStacks(stacks)
	if err != nil {
		return cannotTell(Unclear, "%v", err)
	}
	return Reading{Position: position, Stacks: stacks}
}

// somethingOn reports whether a stack may hold one more disc than is certain.
// A missing disc needs to be clearly absent, since the controller takes that as
// proof of a pick. Any other disc would be a stranger, and needs a full outline.
func (q *inquiry) somethingOn(peg, level int, sure []place, missing []int) bool {
	for disc := 1; disc <= len(q.known.Colours); disc++ {
		p := place{disc, peg, level}
		if a := q.lens.aspect(q.disc(p)); !slices.Contains(missing, disc) && !q.showsColour(&a, disc, q.solids(sure, 0)) {
			continue
		}
		e := q.evidence(q.traceAt(p), p, sure, 1)
		if !slices.Contains(missing, disc) {
			// From high above, the top disc also fits a level further up.
			t := q.traceAt(p)
			if slices.Contains(sure, place{disc, peg, level - 1}) && t.up.length()*t.heightMM < 2*t.reach.Y {
				continue
			}
			if len(e.chosen) >= 2*leastOutline && e.score > (1+q.known.Present)/2 {
				return true
			}
			continue
		}
		if len(e.chosen) < leastOutline || e.score > q.known.Present && !q.rulesOut(e.colour, disc, colourLead) && !q.hangs(p, e) {
			return true
		}
	}
	return false
}

// illegal looks for a missing disc that lies on a smaller one. The smaller one
// may be out of sight beneath it, and so be missing too. It returns the stacks
// with both, and the larger one's place, whose disc is 0 if there is none.
func (q *inquiry) illegal(stacks [3][]int, missing []int) (withLarger [3][]int, found place) {
	best := 0.0
	for peg, stack := range stacks {
		for _, larger := range missing {
			for _, smaller := range append(slices.Clone(missing), stack[max(len(stack)-1, 0):]...) {
				if smaller >= larger {
					continue
				}
				tried := stacks
				tried[peg] = slices.Clone(stack)
				if !slices.Contains(stack, smaller) {
					tried[peg] = append(tried[peg], smaller)
				}
				under, over := place{smaller, peg, len(tried[peg]) - 1}, place{larger, peg, len(tried[peg])}
				tried[peg] = append(tried[peg], larger)
				if q.likelihood(over, nil) < q.known.Present {
					continue
				}
				all := append(places(tried), towerOn(over)...)
				e := q.evidence(q.traceAt(under), under, all, 1)
				if (e.score > q.known.Present || len(e.chosen) < leastOutline) && e.score >= best && q.vouch(over, all) {
					best, withLarger, found = e.score, tried, over
				}
			}
		}
	}
	return withLarger, found
}

// nameDiscs returns "disc 3" or "discs 1, 2 and 4".
func nameDiscs(discs []int) string {
	var names []string
	for _, disc := range discs {
		names = append(names, strconv.Itoa(disc))
	}
	last := len(names) - 1
	if last == 0 {
		return "disc " + names[0]
	}
	return "discs " + strings.Join(names[:last], ", ") + " and " + names[last]
}
