package camera

import (
	"cmp"
	"math"
	"slices"
)

// evidence is what a picture shows of one disc in one place.
type evidence struct {
	match
	chosen        []int    // the pieces of outline that the match rests on
	side, surface []colour // surface includes side
	colour        colour   // the median of surface
}

// faceRings covers a disc's top face from its rim to near its hole.
const faceRings = 3

// evidence looks at a disc among others, which may hide parts of it.
func (q *inquiry) evidence(p place, others []place, rings int) evidence {
	others = without(others, p)
	t, solids := q.traceAt(p), q.solids(others, q.slackMM())
	e := evidence{chosen: q.inSight(t, solids)}
	if i := slices.IndexFunc(others, func(o place) bool { return o.peg == p.peg && o.level == p.level-1 }); i >= 0 {
		e.chosen = q.apartFrom(others[i], p, e.chosen)
	}
	e.match = t.match(e.chosen)
	e.side, e.surface = q.surface(&t.aspect, e.shift, solids, 0), q.surface(&t.aspect, e.shift, solids, rings)
	e.colour = medianColour(e.surface)
	// Of a covered disc only a narrow ring may show, and the play of the discs on
	// it may hide half of that.
	if len(e.side) < leastOutline && slices.ContainsFunc(others, func(o place) bool { return o.peg == p.peg && o.level > p.level }) {
		own := q.known.Colours[p.disc-1]
		slices.SortFunc(e.surface, func(a, b colour) int { return cmp.Compare(a.unlike(own), b.unlike(own)) })
		e.colour = medianColour(e.surface[:(len(e.surface)+1)/2])
	}
	return e
}

// apartFrom drops the pieces of a disc's outline that the disc below makes
// worthless. Along that disc's rim there is an edge with or without this one.
// Against its top face, a top face of the same colour shows no edge at all.
func (q *inquiry) apartFrom(below, p place, chosen []int) []int {
	t, under := q.traceAt(p), q.lens.aspect(q.disc(below))
	blends := t.showsSide() && q.known.Colours[p.disc-1].unlike(q.known.Colours[below.disc-1]) < q.known.Tint
	return slices.DeleteFunc(chosen, func(i int) bool {
		piece := &t.pieces[i]
		rim := q.lens.project(under.point(piece.bearing, under.radiusMM, under.heightMM))
		outward := math.Copysign(1, piece.normal.dot(t.outward(piece.bearing)))
		inside := rim.minus(piece.at).dot(piece.normal) * outward
		return piece.part != flank && math.Abs(inside) < 2*t.tolerance || piece.part == farRim && blends && inside > 0
	})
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

func (k *knowledge) inquiry(f *frame, discs int) *inquiry {
	return &inquiry{f, k, discs, map[place]*trace{}}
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

// vouch reports whether a disc, among the others, is certainly in its place. One
// that no certain disc lies on must also be seen not to hang.
func (q *inquiry) vouch(p place, all []place, top bool) bool {
	e := q.evidence(p, all, faceRings)
	if !q.shows(p, e, all) {
		return false
	}
	if !q.beatsSizes(p, e, all, -1) || !q.beatsSizes(p, e, all, 1) {
		return false
	}
	return !top || !q.hangs(p, e, -hangingLead) && (!q.plain(p, e.colour, all) || q.beatsChance(p, e))
}

// beatsSizes reports whether a disc is none of the smaller ones, for a step of
// -1, or none of the larger. An outline that rules one size out rules out those beyond it.
func (q *inquiry) beatsSizes(p place, e evidence, all []place, step int) bool {
	own := e.colour.unlike(q.known.Colours[p.disc-1])
	for disc := p.disc + step; disc >= 1 && disc <= len(q.known.Colours); disc += step {
		unlike := e.colour.unlike(q.known.Colours[disc-1])
		if unlike > own+colourLead {
			return true
		}
		lead := q.sizeLead(p, e, disc)
		if lead >= leastSizeLead {
			return true
		}
		// If the other size has a place too, a mistake would be a swap of the
		// two, and both places speak to that. Colour that leans the right way
		// lets the other place outweigh even a poor fit here.
		i := slices.IndexFunc(all, func(o place) bool { return o.disc == disc })
		if i < 0 || lead <= -leastSizeLead && unlike <= own+colourLead/2 ||
			(lead+q.sizeLead(all[i], q.evidence(all[i], all, 0), p.disc))/2 < leastSizeLead {
			return false
		}
	}
	return true
}

// beatsChance reports whether an outline fits clearly better than wrong ones
// near it. In a grainy or noisy picture, any outline finds some edges.
func (q *inquiry) beatsChance(p place, e evidence) bool {
	t := q.traceAt(p)
	wrong := []place{{p.disc - 1, p.peg, p.level}, {p.disc + 1, p.peg, p.level}, {p.disc, p.peg, p.level + 1}}
	if t.blursRise(1) {
		// From high above, all of those share much of the true outline.
		wrong = []place{{p.disc + 2, p.peg, p.level}}
	}
	chance := 0.0
	for _, w := range wrong {
		chance += rivalMatch(q.traceAt(w), t, e).score / float64(len(wrong))
	}
	return e.score > chance+chanceLead
}

// sizeLead is by how much a disc's outline fits better than another size's in
// the same place. In a low view the two differ mostly at their ends.
func (q *inquiry) sizeLead(p place, e evidence, other int) float64 {
	rival := rivalMatch(q.traceAt(place{other, p.peg, p.level}), q.traceAt(p), e)
	return (e.score - rival.score + e.width - rival.width) / 2
}

// shows reports whether evidence has a disc's outline and its colour.
func (q *inquiry) shows(p place, e evidence, all []place) bool {
	own := q.known.Colours[p.disc-1]
	if len(e.chosen) < leastOutline || len(e.surface) == 0 || q.rulesOut(e.colour, p.disc, 0) {
		return false
	}
	// Under a disc that hangs, its side would have the colour of what is below.
	if side := medianColour(e.side); len(e.side) >= leastOutline && !q.traceAt(p).blursRise(1) &&
		side.size() > own.size()/3 && !side.couldBe(own, q.known.Tint) {
		return false
	}
	if q.plain(p, e.colour, all) {
		return e.score >= q.known.Plain && q.traceAt(p).weakestRim(e.chosen, e.shift) > leastRim
	}
	return e.score >= q.known.Present
}

// plain reports whether a colour would be in a place without the disc too.
func (q *inquiry) plain(p place, c colour, all []place) bool {
	return p.level == 0 && q.known.likeBase(c) || slices.ContainsFunc(all, func(below place) bool {
		return below.peg == p.peg && below.level == p.level-1 && !q.rulesOut(c, below.disc, 0)
	})
}

// hangs reports whether a disc fits better, by some lead, a little above its
// place, where it would share some edges with one at rest.
func (q *inquiry) hangs(p place, e evidence, lead float64) bool {
	t := q.traceAt(p)
	for _, lift := range []float64{0.5, 1, 1.5} {
		raised := q.disc(p)
		raised.footMM.Z += lift * q.ThicknessMM
		needed := lead
		switch {
		case t.blursRise(1.5):
			// From overhead a rise only lends the outline more play.
			needed = 3 * hangingLead
		case t.blursRise(lift):
			needed = hangingLead
		}
		if rivalMatch(q.trace(raised, t.tolerance), t, e).score > e.score+needed {
			return true
		}
	}
	return false
}

// rivalMatch judges another outline on the same pieces as gave some evidence.
func rivalMatch(rival, own *trace, e evidence) match {
	var chosen []int
	for i := range rival.pieces {
		if slices.ContainsFunc(e.chosen, func(j int) bool {
			return own.pieces[j].part == rival.pieces[i].part && own.pieces[j].bearing.dot(rival.pieces[i].bearing) > 0.99
		}) {
			chosen = append(chosen, i)
		}
	}
	return rival.match(chosen)
}

const (
	// leastSizeLead is by how much a disc's outline must fit better than that of the
	// next size, where the two have one colour.
	leastSizeLead = 0.05
	// hangingLead is by how much one height must fit better than another.
	hangingLead = 0.05
	// chanceLead is by how much an outline must beat chance where colour is no help.
	chanceLead = 0.15
	// leastRim is the score that each rim needs where colour is no help.
	leastRim = 0.25
)

// foreignShare returns the share of what should be seen of a peg's discs and of
// the base round it that has another colour. The colours of the allowed discs are
// not foreign, since those discs may be in front.
func (q *inquiry) foreignShare(peg int, all []place, allowed []int) float64 {
	// The stack's own discs may be off centre, and so in front of each other.
	allowed = slices.Clone(allowed)
	for _, p := range all {
		if p.peg == peg {
			allowed = append(allowed, p.disc)
		}
	}
	var foreign, count float64
	note := func(c, expected colour) {
		count++
		if !c.couldBe(expected, q.known.Tint) &&
			!slices.ContainsFunc(allowed, func(disc int) bool { return c.couldBe(q.known.Colours[disc-1], q.known.Tint/2) }) {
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
			for _, c := range q.evidence(p, all, 1).surface {
				// A side that faces away from the light may be quite black.
				if own := q.known.Colours[p.disc-1]; c.size() > own.size()/3 {
					note(c, own)
				}
			}
		}
	}
	return foreign / max(count, 8)
}
