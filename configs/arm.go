package configs

import (
	"fmt"
	"math"

	"hanoibot/configs/schema"
)

// These checks need no kinematics. Whether an arm reaches each disc is for the planner to say.

func checkLinkage(rig Rig, report *schema.Report) {
	soundRest(rig.Machine, report)
	for i, coupling := range rig.Machine.Couplings {
		if exceeds(coupling.MinDeg, coupling.MaxDeg) {
			report.Add(fmt.Sprintf("machine.couplings[%d]", i+1), "max_deg is below min_deg; put the lower limit in min_deg")
		}
	}
	checkBase(rig, report)
}

func checkArticulated(rig Rig, report *schema.Report) {
	if rest := soundRest(rig.Machine, report); rest != nil && exceeds(math.Abs(rest[1]+rest[2]+rest[3]-90), 0) {
		report.Add("machine.rest_deg", "the hand must point down, so shoulder, elbow and wrist must add up to 90; make the wrist %s", 90-rest[1]-rest[2])
	}
	checkBase(rig, report)
}

// soundRest checks each joint's travel and its rest. It returns the rest, if that has an angle for each joint.
func soundRest(machine Machine, report *schema.Report) []float64 {
	joints := machine.Joints()
	if machine.RestDeg != nil && len(machine.RestDeg) != len(joints) {
		report.Add("machine.rest_deg", "it has %d angles, and the arm has %d joints; give one for each, from the swing outwards", len(machine.RestDeg), len(joints))
		machine.RestDeg = nil
	}
	for j, joint := range joints {
		if joint = soundTravel(joint, report); machine.RestDeg == nil {
			continue
		}
		if rest := machine.RestDeg[j]; exceeds(joint.Min, rest) || exceeds(rest, joint.Max) {
			report.Add("machine.rest_deg", "%s rests at %s, outside its travel of %s to %s; choose a rest within it", joint.Name, rest, joint.Min, joint.Max)
		}
	}
	return machine.RestDeg
}

func checkBase(rig Rig, report *schema.Report) {
	machine := rig.Machine
	needMM := machine.BaseDiameterMM/2 + max(rig.Set.diameterMM(len(rig.Set.DiscDiametersMM))/2, rig.ToolReachMM())
	for peg, foot := range rig.Set.PegsMM {
		if outMM := math.Hypot(foot.X-machine.AxisMM[0], foot.Y-machine.AxisMM[1]); exceeds(needMM, outMM) {
			report.Add("set.pegs_mm."+pegNames[peg], "peg %s is %s mm from the arm's axis, so the discs or the tool strike the arm's base; put it at least %s mm out",
				pegNames[peg], hundredths(outMM), needMM)
		}
	}
}
