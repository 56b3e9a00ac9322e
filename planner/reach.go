package planner

import (
	"errors"
	"fmt"
	"math"

	"hanoibot/configs"
	"hanoibot/planner/puzzle"
)

// checkReach lists the pegs along which the machine cannot go from the bottom disc
// to the clear height, and whether it can leave its rest, if it has one.
func (p *Plan) checkReach() error {
	var faults []error
	fault := func(key, format string, args ...any) {
		faults = append(faults, fmt.Errorf("%s: %s: %w", p.rig.Source, key, fmt.Errorf(format, args...)))
	}
	for peg := range puzzle.Peg(3) {
		pose, topMM := p.rig.Set.PegsMM[peg], p.rig.ClearHeightMM()
		bottomMM := p.topMM(peg, 1)
		const steps = 20
		for step := range steps + 1 {
			pose.Z = bottomMM + (topMM-bottomMM)*float64(step)/steps
			if err := p.machine.Reaches(p.caps, p.machine.Joints(pose)); err != nil {
				fault("set.pegs_mm."+peg.String(), "peg %v is out of reach at the height %.1f, where %w; "+
					"move the peg, raise the set on a plinth, or use a lower set", peg, pose.Z, err)
				break
			}
		}
	}
	if p.rig.Machine.RestDeg == nil {
		return errors.Join(faults...)
	}

	if err := p.machine.Reaches(p.caps, p.caps.Home); err != nil {
		fault("machine.rest_deg", "the arm cannot start from its rest, where %w; choose another", err)
	}
	rest, off, set, machine := p.machine.Pose(p.caps.Home), p.errorAt(p.caps.Home), p.rig.Set, p.rig.Machine
	fromBaseMM := func(at configs.Point) float64 {
		return math.Hypot(at.X-machine.AxisMM[0], at.Y-machine.AxisMM[1]) - machine.BaseDiameterMM/2
	}
	radiusMM, floorMM := set.DiscDiametersMM[len(set.DiscDiametersMM)-1]/2, 0.0
	for peg, foot := range set.PegsMM {
		floorMM = min(floorMM, foot.Z)
		errorMM := p.poseErrors[peg].SidewaysMM
		needMM := radiusMM + p.rig.ToolReachMM() + max(p.rig.Motion.ClearanceMM, errorMM+off.SidewaysMM)
		if rest.Z < p.rig.ClearHeightMM() && math.Hypot(rest.X-foot.X, rest.Y-foot.Y) < needMM {
			fault("machine.rest_deg", "the tool would rest at x %.1f, y %.1f, z %.1f mm, in the way of the stack on %v; "+
				"choose a rest beside the set or above it", rest.X, rest.Y, rest.Z, puzzle.Peg(peg))
		}
		if shortMM := max(radiusMM, p.rig.ToolReachMM()) + errorMM - fromBaseMM(foot); shortMM > flexMM {
			fault("set.pegs_mm."+puzzle.Peg(peg).String(), "the arm can be off by %.1f mm there, and would then strike its own base; "+
				"put the peg at least %.1f mm further out", errorMM, math.Ceil(shortMM*10)/10)
		}
	}
	if fromBaseMM(rest) < p.rig.ToolReachMM()+off.SidewaysMM {
		fault("machine.rest_deg", "the tool would rest against the arm's own base; choose a rest further out")
	}
	if lowestMM := floorMM + p.rig.Tool.JawDepthMM + off.VerticalMM; rest.Z < lowestMM-flexMM {
		fault("machine.rest_deg", "the tool would rest at z %.1f mm, and so could be driven into the table, which is taken to be at z %g; "+
			"choose a rest at z %.1f or higher", rest.Z, floorMM, math.Ceil(lowestMM*10)/10)
	}
	return errors.Join(faults...)
}

// checkUsableTravel reports a machine with a lift whose stated travel is enough,
// but not once its back end keeps off the switches, or the tool allows for its errors.
func (p *Plan) checkUsableTravel() error {
	if !p.rig.Machine.HasLift() {
		return nil
	}
	var faults []error
	for j, stated := range p.rig.Machine.Joints() {
		low, high := math.Inf(1), math.Inf(-1)
		for peg := range puzzle.Peg(3) {
			for _, zMM := range [...]float64{p.topMM(peg, 1), p.rig.ClearHeightMM()} {
				low, high = min(low, p.over(peg, zMM)[j]), max(high, p.over(peg, zMM)[j])
			}
		}
		usable := p.caps.Joints[j]
		const rounding = 1e-9
		within := func(from, to float64) bool { return low >= from-rounding && high <= to+rounding }
		if park := p.rig.Motion.ParkMM; park != nil {
			if at := p.machine.Joints(*park)[j]; at < usable.Min-rounding || at > usable.Max+rounding {
				faults = append(faults, fmt.Errorf("%s: motion.park_mm: it has %s at %.6g %s, and the back end, which keeps off its switches, "+
					"uses only %g to %g; park within that", p.rig.Source, stated.Name, at, usable.Unit, usable.Min, usable.Max))
			}
		}
		if within(stated.Min, stated.Max) && !within(usable.Min, usable.Max) {
			faults = append(faults, fmt.Errorf("%s: machine.%s: the set needs it from %.6g to %.6g %s, and the back end, which keeps off its switches, "+
				"uses only %g to %g; move the set, or use a machine that travels from %.6g to %.6g", p.rig.Source, stated.Name, low, high, usable.Unit,
				usable.Min, usable.Max, min(stated.Min, low-(usable.Min-stated.Min)), max(stated.Max, high+stated.Max-usable.Max)))
		} else if stated.Lifts && !within(usable.Min+p.pressMM, usable.Max-p.marginMM) {
			faults = append(faults, fmt.Errorf("%s: machine.%s: the tool can be off by %.2f mm in height, and to allow for that it has to go from %.6g to %.6g mm; "+
				"lengthen the travel, which leaves it %g to %g, or move the set", p.rig.Source, stated.Name, p.worstError().VerticalMM,
				math.Floor((low-p.pressMM)*100)/100, math.Ceil((high+p.marginMM)*100)/100, usable.Min, usable.Max))
		}
	}
	return errors.Join(faults...)
}
