package planner

import (
	"errors"
	"fmt"
	"math"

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
	rest, set := p.machine.Pose(p.caps.Home), p.rig.Set
	for peg, foot := range set.PegsMM {
		needMM := set.DiscDiametersMM[len(set.DiscDiametersMM)-1]/2 + p.rig.ToolReachMM() + p.rig.Motion.ClearanceMM
		if rest.Z < p.rig.ClearHeightMM() && math.Hypot(rest.X-foot.X, rest.Y-foot.Y) < needMM {
			fault("machine.rest_deg", "the tool would rest at x %.1f, y %.1f, z %.1f mm, in the way of the stack on %v; "+
				"choose a rest beside the set or above it", rest.X, rest.Y, rest.Z, puzzle.Peg(peg))
		}
	}
	machine := p.rig.Machine
	if math.Hypot(rest.X-machine.AxisMM[0], rest.Y-machine.AxisMM[1]) < machine.BaseDiameterMM/2+p.rig.ToolReachMM() {
		fault("machine.rest_deg", "the tool would rest against the arm's own base; choose a rest further out")
	}
	return errors.Join(faults...)
}

// checkUsableTravel reports a machine with a lift whose stated travel is enough,
// but whose back end keeps off the switches at its ends.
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
		if within(stated.Min, stated.Max) && !within(usable.Min, usable.Max) {
			faults = append(faults, fmt.Errorf("%s: machine.%s: the set needs it from %.6g to %.6g %s, and the back end, which keeps off its switches, "+
				"uses only %g to %g; move the set, or use a machine that travels from %.6g to %.6g", p.rig.Source, stated.Name, low, high, usable.Unit,
				usable.Min, usable.Max, min(stated.Min, low-(usable.Min-stated.Min)), max(stated.Max, high+stated.Max-usable.Max)))
		}
	}
	return errors.Join(faults...)
}
