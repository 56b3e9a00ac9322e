package grbl

import (
	"math"
	"time"
)

// slowestMMPerS is the least feed that the firmware plans: 1 mm/min.
const slowestMMPerS = 1.0 / 60

type vector [axes]float64

// normalised returns the direction and the length.
func (v vector) normalised() (vector, float64) {
	length := math.Sqrt(v[X]*v[X] + v[Y]*v[Y] + v[Z]*v[Z])
	return vector{v[X] / length, v[Y] / length, v[Z] / length}, length
}

// move is a straight line as the parser asks for it.
type move struct {
	target point
	// feed is in mm/min, or in moves a minute if inverseTime is set.
	feed               float32
	rapid, inverseTime bool
	// fixedFeed exempts jogs and homing from the feed override.
	fixedFeed bool
	outputs
}

// block is a move in the planner. Its lengths are in mm and its times in seconds.
type block struct {
	move
	steps  [axes]int
	events int // the most steps of any axis

	length, accel, topSpeed, feedSpeed float64
	// corner is the most that the junction with the block before allows.
	corner float64
	// exit is the fastest that it may end and still obey all that follows.
	exit float64
	// exitAwaitsMore says that the end of the queue is what holds exit down.
	exitAwaitsMore bool
}

type planner struct {
	blocks    []block
	position  [axes]int
	direction vector
}

func (b *Board) plannerFull() bool { return len(b.planner.blocks) >= b.traits().blocks }

// workToAdd grows with the blocks that the end of the queue holds back, since
// the firmware goes over each of them again.
func (p *planner) workToAdd() time.Duration {
	work := timePerMove
	for i := range len(p.blocks) - 1 {
		if p.blocks[i].exitAwaitsMore {
			work += timePerReplan
		}
	}
	return work
}

// along is the most that a direction can have before some axis reaches its own setting.
func (b *Board) along(direction vector, number int) float64 {
	most := math.Inf(1)
	for axis := range axes {
		if direction[axis] != 0 {
			most = min(most, float64(b.ofAxis(number, axis))/math.Abs(direction[axis]))
		}
	}
	return most
}

// plan queues a move, and reports whether it was long enough to make a step.
func (b *Board) plan(m move) bool {
	p, next := &b.planner, block{move: m}
	var travel vector
	for axis := range axes {
		perMM := b.ofAxis(stepsPerMM, axis)
		end := math.Round(float64(m.target[axis] * perMM))
		// The firmware's arithmetic breaks down with $100=0, or past its 32-bit
		// counters. Here such an axis stays still. Written to catch NaN too.
		if countable := perMM > 0 && math.Abs(end) < 1<<30; !countable {
			continue
		}
		if steps := int(end) - p.position[axis]; steps != 0 {
			next.steps[axis], next.events = steps, max(next.events, steps, -steps)
			travel[axis] = float64(steps) / float64(perMM)
			p.position[axis] += steps
		}
	}
	if next.events == 0 {
		return false
	}
	direction, length := travel.normalised()
	next.length, next.accel, next.topSpeed = length, b.along(direction, acceleration), b.along(direction, maxRate)/60
	switch {
	case m.rapid:
		next.feedSpeed = next.topSpeed
	case m.inverseTime:
		next.feedSpeed = float64(m.feed) / 60 * length
	default:
		next.feedSpeed = float64(m.feed) / 60
	}
	next.corner = b.cornerSpeed(p.direction, direction)
	p.blocks, p.direction = append(p.blocks, next), direction
	b.replan()
	return true
}

// cornerSpeed is the junction-deviation rule: the speed at which the machine
// could go round a circle that touches both lines and passes within $11 of the
// corner. The machine does not go round it, but turns on the spot.
func (b *Board) cornerSpeed(from, to vector) float64 {
	var cosine float64 // of the angle inside the corner
	var turn vector
	for axis := range axes {
		cosine -= from[axis] * to[axis]
		turn[axis] = to[axis] - from[axis]
	}
	switch {
	case cosine > 0.999999:
		return 0
	case cosine < -0.999999:
		return math.Inf(1)
	}
	turn, _ = turn.normalised()
	halfSine := math.Sqrt((1 - cosine) / 2)
	radius := float64(b.value(junctionDeviation)) * halfSine / (1 - halfSine)
	return math.Sqrt(b.along(turn, acceleration) * radius)
}

func (b *Board) cruiseSpeed(k *block) float64 {
	percent := b.overrides.feed
	switch {
	case k.rapid:
		percent = b.overrides.rapid
	case k.fixedFeed:
		percent = 100
	}
	return max(min(k.feedSpeed*(float64(percent)/100), k.topSpeed), slowestMMPerS)
}

// replan works back from a stop at the end of the queue. No forward pass is
// needed, because the slicer accelerates from whatever speed it has reached.
func (b *Board) replan() {
	blocks := b.planner.blocks
	exit, awaitsMore := 0.0, true
	for i := len(blocks) - 1; i >= 0; i-- {
		k := &blocks[i]
		k.exit, k.exitAwaitsMore = exit, awaitsMore
		if i == 0 {
			break
		}
		exit = math.Sqrt(exit*exit + 2*k.accel*k.length)
		if limit := min(k.corner, b.cruiseSpeed(k), b.cruiseSpeed(&blocks[i-1])); limit <= exit {
			exit, awaitsMore = limit, false
		}
	}
}

// queue is a task that checks a move against the soft limits, waits for room, and plans it.
func (b *Board) queue(m move) task {
	return func() bool {
		if b.keepsSoftLimits() && b.outOfTravel(m.target) {
			b.raiseSoftLimit()
			return true
		}
		if b.state == checking {
			return true
		}
		if b.plannerFull() {
			b.startIfQueued()
		}
		if !b.checkpoint() || b.plannerFull() {
			return false
		}
		b.compute(b.planner.workToAdd())
		b.do(once(func() {
			if !b.plan(m) && b.isSet(laserMode) && m.spindle == spindleForward {
				b.do(b.atRest(func() { b.commandSpindle(m.outputs) }))
			}
		}))
		return true
	}
}

func (b *Board) outOfTravel(target point) bool {
	for axis := range axes {
		if target[axis] > 0 || target[axis] < -b.ofAxis(maxTravel, axis) {
			return true
		}
	}
	return false
}

func (b *Board) raiseSoftLimit() {
	b.softLimit = true
	b.do(once(func() {
		b.kill()
		b.alarm = alarmSoftLimit
	}), b.checkpoint)
	if b.state == running {
		b.requests.hold = true
		b.do(func() bool { return b.checkpoint() && b.state == idle })
	}
}
