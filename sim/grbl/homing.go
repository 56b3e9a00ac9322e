package grbl

import (
	"math"
	"time"
)

const (
	// searchShare is how far the first approach goes, in lengths of the longest travel.
	searchShare = 1.5
	// locateShare is how far the second goes, in pull-offs.
	locateShare = 5
	// timePerPass is the processor's, fitted to the recorded dialogues.
	timePerPass = 2 * time.Millisecond
)

// home serves no request until it has ended.
func (b *Board) home() {
	b.state = homing
	var tasks []task
	for _, group := range b.phases() {
		tasks = append(tasks, b.homeAxes(group...)...)
	}
	b.do(append(tasks, b.checkpoint, once(func() {
		b.adoptPosition()
		b.state, b.homed, b.lastAlarm = idle, true, 0
		b.goIdle()
	}), once(b.runStartupLines))...)
}

func (b *Board) homeAxes(group ...Axis) []task {
	var longestMM float32
	for _, axis := range group {
		longestMM = max(longestMM, b.ofAxis(maxTravel, axis))
	}
	backMM := b.value(pullOff)
	return []task{
		b.homingPass(group, true, searchShare*longestMM, b.value(homingSeek)),
		b.homingPass(group, false, backMM, b.value(homingSeek)),
		b.homingPass(group, true, locateShare*backMM, b.value(homingFeed)),
		b.homingPass(group, false, backMM, b.value(homingSeek)),
		once(func() {
			for _, axis := range group {
				mm := -backMM
				if b.bit(homingDirections, int(axis)) {
					mm = backMM - b.ofAxis(maxTravel, axis)
				}
				b.position[axis] = int(math.Round(float64(mm * b.ofAxis(stepsPerMM, axis))))
			}
		}),
	}
}

// homingPass is a task that goes towards the switches or away from them.
func (b *Board) homingPass(group []Axis, approach bool, mm, feed float32) task {
	return once(func() {
		// Each axis goes at the whole rate.
		m := move{target: b.machinePosition(), feed: feed * float32(math.Sqrt(float64(len(group)))), fixedFeed: true}
		for _, axis := range group {
			b.position[axis], m.target[axis] = 0, mm
			if approach == b.bit(homingDirections, int(axis)) {
				m.target[axis] = -mm
			}
		}
		b.senseSwitches()
		b.planner, b.slicer = planner{position: b.position}, slicer{}
		b.plan(m)
		b.startSteps()
		b.do(func() bool { return b.watchHoming(group, approach) })
	})
}

func (b *Board) watchHoming(group []Axis, approach bool) (finished bool) {
	tripped, found, pressing := b.tripped(), approach, false
	for _, axis := range group {
		parked := &b.stepper.parked[axis]
		*parked = approach && (*parked || tripped[axis])
		found, pressing = found && *parked, pressing || tripped[axis]
	}
	b.slice()

	r := &b.requests
	interrupted := r.reset || r.door || r.stopped
	switch {
	case !interrupted && !found:
		return false
	case interrupted && !approach && pressing:
		b.alarm = alarmStuckSwitch
	case approach && r.stopped:
		b.alarm = alarmAbsentSwitch
	case r.door:
		b.alarm = alarmDoorHoming
	case r.reset:
		b.alarm = alarmResetHoming
	}
	if b.alarm != 0 {
		b.kill()
		b.do(b.checkpoint)
		return true
	}
	r.stopped = false
	b.planner, b.slicer = planner{}, slicer{}
	b.goIdle()
	b.spend(b.milliseconds(homingDebounce) + timePerPass)
	return true
}
