package marlin

import (
	"math"
	"time"
)

const (
	plannerMoves = 15
	// minSteps is the shortest move. A shorter one is left for the next to make up.
	minSteps = 6
	// restMMPerS is the speed that the planner calls rest.
	restMMPerS = 0.05
	// firstMoveDelay gives more moves time to arrive, unless there are eagerMoves already.
	firstMoveDelay = 100 * time.Millisecond
	eagerMoves     = 3
	// least stands in for a setting of 0 or less, which would be divided by.
	least = 1e-6
)

type planner struct {
	blocks []block // oldest first
	// plannedSteps is where the newest move ends.
	plannedSteps [3]int64
}

// block is one straight move in the planner.
type block struct {
	steps     [3]int64
	events    int64 // the steps of the axis that has most
	direction [3]float64
	mm        float64
	mmPerS    float64
	mmPerS2   float64
	// maxEntry2 and lastExit2 are squared speeds: the most that its corner allows,
	// and the one to end at while no move follows.
	maxEntry2, lastExit2 float64
	fanSpeeds            [maxFans]uint8
}

// curve is what an arc knows of each of its chords. It is zero for a line.
type curve struct{ radiusMM, safeExit2 float64 }

func (b *Board) toSteps(mm [3]float64) (steps [3]int64) {
	for axis := range steps {
		steps[axis] = int64(within32Bits(math.Round(mm[axis] * b.settings.StepsPerMM[axis])))
	}
	return steps
}

// plan queues a move, and reports false if it has to wait for room.
func (b *Board) plan(toMM [3]float64, mmPerS float64, arc curve) bool {
	if len(b.blocks) == plannerMoves {
		return false
	}
	b.atMM = toMM
	s, target := &b.settings, b.toSteps(toMM)
	m := block{fanSpeeds: b.fanSpeeds, lastExit2: max(arc.safeExit2, restMMPerS*restMMPerS)}
	var moves [3]bool
	for axis := range target {
		m.steps[axis] = target[axis] - b.plannedSteps[axis]
		m.events = max(m.events, m.steps[axis], -m.steps[axis])
		m.direction[axis] = float64(m.steps[axis]) / max(s.StepsPerMM[axis], least)
		moves[axis] = m.steps[axis] != 0
	}
	if m.events < minSteps {
		return true
	}
	m.direction, m.mm = normalise(m.direction)

	waiting := len(b.blocks)
	if b.stepping {
		waiting--
	}
	seconds := m.mm / max(mmPerS, s.MinTravelMMPerS, least)
	if short := s.MinSegmentUS/1e6 - seconds; short > 0 && waiting >= 2 && waiting <= plannerMoves/2 {
		// The planner is running dry, so brief moves are drawn out.
		seconds += 2 * short / float64(waiting)
	}
	m.mmPerS = limitByAxis(m.mm/seconds, m.direction, s.MaxMMPerS)
	m.mmPerS2 = limitByAxis(s.TravelMMPerS2, m.direction, s.MaxMMPerS2)
	if waiting > 0 {
		// A move that has begun keeps its plan, and so ends at rest.
		m.maxEntry2 = b.corner2(&b.blocks[len(b.blocks)-1], &m, arc.radiusMM)
	}

	b.setMotors(moves, true)
	if b.dropping {
		b.plannedSteps = target
		return true
	}
	b.blocks, b.plannedSteps = append(b.blocks, m), target
	b.released = false
	b.wakeStepper()
	return true
}

// corner2 is the squared speed through the corner between two moves: that on a
// circle which touches both, and passes the junction deviation from the corner.
func (b *Board) corner2(from, to *block, radiusMM float64) float64 {
	var cosTurn float64
	var change [3]float64
	for axis := range change {
		cosTurn += from.direction[axis] * to.direction[axis]
		change[axis] = to.direction[axis] - from.direction[axis]
	}
	if cosTurn < -0.999999 {
		return restMMPerS * restMMPerS
	}
	cosTurn = min(cosTurn, 0.999999)
	change, _ = normalise(change)
	if radiusMM == 0 {
		cosHalf := math.Sqrt((1 + cosTurn) / 2)
		radiusMM = b.settings.JunctionDeviationMM * cosHalf / (1 - cosHalf)
		if to.mm < 1 && cosTurn > math.Sqrt2/2 {
			// A short move after a slight turn is taken for a chord of a curve. The
			// firmware's rough arc cosine never gives less than 0.033, even on a straight.
			radiusMM = min(radiusMM, to.mm/max(math.Acos(cosTurn), 0.033))
		}
	}
	slower := min(from.mmPerS, to.mmPerS)
	return min(radiusMM*limitByAxis(to.mmPerS2, change, b.settings.MaxMMPerS2), slower*slower)
}

// exit2 is the squared speed at which the oldest move can end, so that the
// machine can take every corner that is known and stop after the last.
func (p *planner) exit2(entry2 float64) float64 {
	speed2 := p.blocks[len(p.blocks)-1].lastExit2
	for i := len(p.blocks) - 1; i > 0; i-- {
		m := &p.blocks[i]
		speed2 = min(m.maxEntry2, speed2+2*m.mmPerS2*m.mm)
	}
	return min(speed2, entry2+2*p.blocks[0].mmPerS2*p.blocks[0].mm)
}

// limitByAxis lowers a speed or an acceleration until no axis's share is over its limit.
func limitByAxis(value float64, direction, limits [3]float64) float64 {
	for axis, share := range direction {
		if share != 0 {
			value = min(value, limits[axis]/math.Abs(share))
		}
	}
	return max(value, least)
}

func normalise(v [3]float64) (direction [3]float64, length float64) {
	if length = math.Sqrt(v[X]*v[X] + v[Y]*v[Y] + v[Z]*v[Z]); length < 1e-12 {
		return direction, 0
	}
	return [3]float64{v[X] / length, v[Y] / length, v[Z] / length}, length
}

// setPosition declares where the queued moves end.
func (b *Board) setPosition(mm [3]float64) {
	steps := b.toSteps(mm)
	for axis := range steps {
		b.countedSteps[axis] += steps[axis] - b.plannedSteps[axis]
	}
	b.atMM, b.plannedSteps = mm, steps
}
