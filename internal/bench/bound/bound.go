// Package bound works out a time that no controller can beat on a rig.
//
// It shares nothing with the planner, and takes the rig's own speeds, whatever
// a back end makes of them. Below the clear height the tool is on a peg's axis,
// so a stroke is at least a rise to that height, a traverse, and a descent.
package bound

import (
	"math"

	"hanoibot/configs"
	"hanoibot/planner/puzzle"
)

// SolveS is the least time in seconds from the first grip to the end of the
// last release. It walks the moves.
func SolveS(rig *configs.Rig, solution *puzzle.Solution) float64 {
	b := bounder{rig, leastStrokeS[rig.Machine.Kind], map[stroke]float64{}}
	if b.leastS == nil {
		panic("bound: there is none for the kind " + rig.Machine.Kind)
	}
	set, totalS := rig.Set, 0.0
	var heights [3]int
	for peg, stack := range solution.From().Stacks() {
		heights[peg] = len(stack)
	}
	top := func(peg puzzle.Peg) configs.Point {
		pose := set.PegsMM[peg]
		pose.Z += float64(heights[peg]) * set.DiscThicknessMM
		return pose
	}
	// On pads this leaves out the third stack, which can only add time.
	clearMM := func(from, to configs.Point) float64 {
		if set.HasPegs() {
			return max(set.PegsMM[0].Z, set.PegsMM[1].Z, set.PegsMM[2].Z) + set.PegHeightMM + rig.Motion.ClearanceMM
		}
		return max(from.Z, to.Z) + rig.Motion.ClearanceMM
	}

	var released *configs.Point
	for move := range solution.Moves() {
		from := top(move.From)
		if released != nil {
			totalS += b.strokeS(stroke{*released, from, clearMM(*released, from)})
		}
		heights[move.From]--
		heights[move.To]++
		to := top(move.To)
		carryMM := clearMM(from, to)
		if set.HasPegs() {
			carryMM += set.DiscThicknessMM
			to.Z = min(to.Z+rig.Motion.MaxDropMM, set.PegsMM[move.To].Z+set.PegHeightMM)
		}
		totalS += b.toolS(move.Disc) + b.strokeS(stroke{from, to, carryMM})
		released = &to
	}
	return totalS
}

type stroke struct {
	from, to configs.Point
	clearMM  float64
}

// leastStrokeS has each kind of machine's bound on one stroke.
var leastStrokeS = map[configs.MachineKind]func(configs.Machine, stroke) float64{
	configs.Gantry: gantryS, configs.Turret: turretS, configs.Linkage: linkageS, configs.Articulated: articulatedS,
}

type bounder struct {
	rig    *configs.Rig
	leastS func(configs.Machine, stroke) float64
	known  map[stroke]float64
}

// toolS is the tool's rests, and a claw's way from open to the disc and back.
func (b bounder) toolS(disc int) float64 {
	tool := b.rig.Tool
	restsS := tool.GripS + tool.ReleaseS
	if tool.Kind == configs.Claw {
		restsS += 2 * ((b.rig.ClawOpenMM()-b.rig.Set.DiscDiametersMM[disc-1])/tool.JawSpeedMMPerS + b.settleS())
	}
	return restsS
}

func (b bounder) settleS() float64 {
	if b.rig.Driver == nil {
		return 0
	}
	return b.rig.Driver.SettleS
}

func (b bounder) strokeS(s stroke) float64 {
	timeS, known := b.known[s]
	if known {
		return timeS
	}
	// Servos settle before they go down a peg, and again before they grip or release.
	timeS = b.leastS(b.rig.Machine, s) + 2*b.settleS()
	b.known[s] = timeS
	return timeS
}

// travelS is the least time over a distance, between two speeds that can be joined within it.
func travelS(distance, from, to, topSpeed, accel float64) float64 {
	peak := min(topSpeed, math.Sqrt(accel*distance+(from*from+to*to)/2))
	if peak == 0 {
		return 0
	}
	return (2*peak-from-to)/accel + (distance-(2*peak*peak-from*from-to*to)/(2*accel))/peak
}

func axisS(axis configs.Axis, distanceMM, from, to float64) float64 {
	return travelS(math.Abs(distanceMM), from, to, axis.SpeedMMPerS, axis.AccelMMPerS2)
}

// reachable is an axis's speed after a run-up from rest.
func reachable(axis configs.Axis, runUpMM float64) float64 {
	return min(axis.SpeedMMPerS, math.Sqrt(2*axis.AccelMMPerS2*max(0, runUpMM)))
}

// riseS may end at speed. Backwards it is a descent that may start at speed.
func riseS(lift configs.Axis, riseMM float64) float64 {
	return axisS(lift, max(0, riseMM), 0, reachable(lift, riseMM))
}

func swingS(machine configs.Machine, s stroke) float64 {
	heading := func(pose configs.Point) float64 {
		return math.Atan2(pose.Y-machine.AxisMM[1], pose.X-machine.AxisMM[0]) * 180 / math.Pi
	}
	deg := math.Abs(math.Remainder(heading(s.to)-heading(s.from), 360))
	return travelS(deg, 0, 0, machine.Swing.SpeedDegPerS, machine.Swing.AccelDegPerS2)
}

func turretS(machine configs.Machine, s stroke) float64 {
	return riseS(machine.Z, s.clearMM-s.from.Z) + swingS(machine, s) + riseS(machine.Z, s.clearMM-s.to.Z)
}

// gantryS is the exact limit. It searches the two speeds at which the lift
// crosses the clear height, between which it has to turn round.
func gantryS(machine configs.Machine, s stroke) float64 {
	traverseS := axisS(machine.X, s.to.X-s.from.X, 0, 0)
	if machine.Y != nil {
		traverseS = max(traverseS, axisS(*machine.Y, s.to.Y-s.from.Y, 0, 0))
	}
	z := machine.Z
	upMM, downMM, headroomMM := max(0, s.clearMM-s.from.Z), max(0, s.clearMM-s.to.Z), z.MaxMM-s.clearMM
	return least(reachable(z, min(upMM, headroomMM)), func(up float64) float64 {
		return least(reachable(z, min(downMM, headroomMM)), func(down float64) float64 {
			turnMM := max(up*up, down*down) / (2 * z.AccelMMPerS2)
			turnS := axisS(z, turnMM, up, 0) + axisS(z, turnMM, 0, down)
			return axisS(z, upMM, 0, up) + max(traverseS, turnS) + axisS(z, downMM, down, 0)
		})
	})
}

// least finds the least of f from 0 to high, on ever finer grids round the best so far.
func least(high float64, f func(float64) float64) float64 {
	const steps = 16
	low, best, bestAt := 0.0, math.Inf(1), 0.0
	for range 7 {
		step := (high - low) / steps
		for i := range steps + 1 {
			if value := f(low + step*float64(i)); value < best {
				best, bestAt = value, low+step*float64(i)
			}
		}
		low, high = max(low, bestAt-step), min(high, bestAt+step)
	}
	return best
}
