package camera

import (
	"math"
	"slices"
)

// evidence is what a picture shows of one disc in one place.
type evidence struct {
	match
	chosen  []int // the pieces of outline that the match rests on
	surface []colour
	colour  colour // the median of surface
}

// faceRings covers a disc's top face from its rim to near its hole.
const faceRings = 3

// evidence looks at a disc among others, which may hide parts of it.
func (f *frame) evidence(t *trace, p place, others []place, rings int) evidence {
	others = without(others, p)
	solids := f.solids(others, f.PlayMM/2)
	e := evidence{chosen: f.inSight(t, solids)}
	// Where this outline runs along the rim of the disc below, an edge proves
	// nothing: it would be there without this disc.
	if i := slices.IndexFunc(others, func(q place) bool { return q.peg == p.peg && q.level == p.level-1 }); i >= 0 {
		below := f.lens.aspect(f.disc(others[i]))
		e.chosen = slices.DeleteFunc(e.chosen, func(i int) bool {
			piece := &t.pieces[i]
			rim := f.lens.project(below.point(piece.bearing, below.radiusMM, below.heightMM))
			return piece.part != flank && math.Abs(rim.minus(piece.at).dot(piece.normal)) < 2*t.tolerance
		})
	}
	e.match = t.match(e.chosen)
	e.surface = f.surface(&t.aspect, e.shift, solids, rings)
	e.colour = medianColour(e.surface)
	return e
}

// leastOutline is the fewest pieces of outline that can vouch for a disc.
const leastOutline = 6

// inquiry is the work on one picture.
type inquiry struct {
	*frame
	known  *knowledge
	discs  int // how many are in play
	traces map[place]*trace
}

func (q *inquiry) traceAt(p place) *trace {
	if q.traces[p] == nil {
		q.traces[p] = q.trace(q.disc(p), q.tolerance())
	}
	return q.traces[p]
}

// colourLead is by how much a colour must be nearer to one disc's than to
// another's to decide between them.
const colourLead = 0.08

// rulesOut reports whether a colour cannot be a disc's.
func (q *inquiry) rulesOut(c colour, disc int, slack float64) bool {
	own := c.unlike(q.known.Colours[disc-1]) - slack
	return own > q.known.Tint ||
		slices.ContainsFunc(q.known.Colours, func(other colour) bool { return c.unlike(other)+colourLead < own })
}

// likelihood is a quick score for a disc in a place, before it is known what
// lies on it. It looks only at what no smaller disc could hide.
func (q *inquiry) likelihood(p place, elsewhere []place) float64 {
	others := towerOn(p)
	for _, other := range elsewhere {
		if other.peg != p.peg {
			others = append(others, other)
		}
	}
	solids, a := q.solids(others, 0), q.lens.aspect(q.disc(p))
	if !q.showsColour(&a, p.disc, solids) {
		return 0
	}
	t := q.traceAt(p)
	m := t.match(q.inSight(t, solids))
	if surface := q.surface(&a, m.shift, solids, 1); len(surface) > 0 && q.rulesOut(medianColour(surface), p.disc, colourLead) {
		return m.score / 2
	}
	return m.score
}

// showsColour reports whether a disc's colour is anywhere on its surface. That
// is quick to see, and spares most outlines in a set of many colours.
func (q *inquiry) showsColour(a *aspect, disc int, solids []cylinder) bool {
	surface, alike := q.surface(a, xy{}, solids, 1), 0
	for _, c := range surface {
		if c.unlike(q.known.Colours[disc-1]) < q.known.Tint {
			alike++
		}
	}
	return alike >= len(surface)/8
}

// vouch reports whether a disc, among the others, is certainly in its place.
func (q *inquiry) vouch(p place, all []place) bool {
	t := q.traceAt(p)
	e := q.evidence(t, p, all, faceRings)
	if len(e.chosen) < leastOutline || e.score < q.known.Present || len(e.surface) == 0 || q.rulesOut(e.colour, p.disc, 0) {
		return false
	}
	own := e.colour.unlike(q.known.Colours[p.disc-1])
	for _, disc := range []int{p.disc - 1, p.disc + 1} {
		if disc < 1 || disc > len(q.known.Colours) || e.colour.unlike(q.known.Colours[disc-1]) > own+colourLead {
			continue
		}
		if rivalScore(q.traceAt(place{disc, p.peg, p.level}), t, e) > e.score-sizeLead {
			return false
		}
	}
	covered := slices.ContainsFunc(all, func(other place) bool { return other.peg == p.peg && other.level > p.level })
	return covered || !q.hangs(p, e)
}

// hangs reports whether a disc fits better a little above its place, where it
// would share some edges with one at rest.
func (q *inquiry) hangs(p place, e evidence) bool {
	for _, lift := range []float64{0.5, 1} {
		raised := q.disc(p)
		raised.footMM.Z += lift * q.ThicknessMM
		if rivalScore(q.trace(raised, q.tolerance()), q.traceAt(p), e) > e.score+hangingLead {
			return true
		}
	}
	return false
}

// rivalScore judges another outline on the same pieces as gave some evidence.
func rivalScore(rival, own *trace, e evidence) float64 {
	var chosen []int
	for i := range rival.pieces {
		if slices.ContainsFunc(e.chosen, func(j int) bool {
			return own.pieces[j].part == rival.pieces[i].part && own.pieces[j].bearing.dot(rival.pieces[i].bearing) > 0.99
		}) {
			chosen = append(chosen, i)
		}
	}
	return rival.match(chosen).score
}

const (
	// sizeLead is by how much a disc's outline must fit better than that of the
	// next size, where the two have one colour.
	sizeLead = 0.03
	// hangingLead is by how much a raised outline must fit better for a disc to
	// be taken as hanging. From overhead the two fit alike.
	hangingLead = 0.05
)

// foreignShare returns the share of what should be seen of a peg's discs and of
// the base round it that has another colour. If just one disc is missing, its
// colour is not foreign, since it may hang in front.
func (q *inquiry) foreignShare(peg int, all []place, missing []int) float64 {
	var foreign, count float64
	note := func(c, expected colour) {
		count++
		// A shadow may be of any depth, but keeps the surface's hue.
		if c.unlike(expected) > q.known.Tint &&
			!(len(missing) == 1 && c.unlike(q.known.Colours[missing[0]-1]) < q.known.Tint/2) &&
			!(c.size() < expected.size() && c.times(expected.size()/(c.size()+1)).unlike(expected) < q.known.Tint) {
			foreign++
		}
	}
	solids := q.solids(all, q.groundMarginMM())
	for _, g := range q.known.Ground {
		if g.Peg == peg && q.lens.sees(g.PointMM, solids) {
			note(q.around(q.lens.project(g.PointMM)).over(q.gain), g.Colour)
		}
	}
	for _, p := range all {
		if p.peg == peg {
			a := q.lens.aspect(q.disc(p))
			for _, c := range q.surface(&a, xy{}, q.solids(without(all, p), q.PlayMM), 1) {
				// A side that faces away from the light may be quite black.
				if own := q.known.Colours[p.disc-1]; c.size() > own.size()/3 {
					note(c, own)
				}
			}
		}
	}
	return foreign / max(count, 8)
}
