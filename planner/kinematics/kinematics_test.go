package kinematics_test

import (
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"hanoibot/configs"
	"hanoibot/configs/schema"
	"hanoibot/internal/rigtest"
	"hanoibot/planner/kinematics"
	"hanoibot/sim"
)

// A kind that the loader accepts, and that has no preset, would escape the tests of every package.
func TestEveryKindHasAPreset(t *testing.T) {
	for _, kind := range schema.For[configs.Machine]().Fields[0].OneOf {
		if !slices.ContainsFunc(configs.Presets(), func(name string) bool { return string(rigtest.Preset(name).Machine.Kind) == kind }) {
			t.Errorf("no preset is a %s", kind)
		}
	}
}

func TestEveryMachineAgreesWithTheSimulator(t *testing.T) {
	for _, name := range configs.Presets() {
		rig := rigtest.Preset(name)
		machine, caps, simulated := kinematics.For(rig.Machine), sim.Capabilities(rig), rigtest.Must(sim.New(rig, [3][]int{}))
		for _, pose := range rig.Set.PegsMM {
			pose.Z = rig.ClearHeightMM()
			joints := machine.Joints(pose)
			simulated.Place(joints)
			got := simulated.Report().Pose
			if err := machine.Reaches(caps, joints); err != nil || cmplx.Abs(kinematics.Flat(got)-kinematics.Flat(pose)) > 0.1 || math.Abs(got.Z-pose.Z) > 1e-9 {
				t.Errorf("%s: the joints for %v put the tool at %v: %v", name, pose, got, err)
			}
			reach := machine.Reach(caps)
			_, outMM := reach.Polar(kinematics.Flat(pose))
			if heights := reach.Heights(outMM); heights.Nearest(pose.Z) != pose.Z || machine.TiltDeg(joints) > 1e-9 {
				t.Errorf("%s: at %v the reach is %v, and the tilt %g°", name, pose, heights, machine.TiltDeg(joints))
			}
		}
		for j, joint := range caps.Joints {
			guide := machine.Guides()[joint.Name]
			if sinks := simulated.Sinks(j); guide.Part == "" || guide.Growing == guide.Shrinking || sinks != 0 && guide.GrowsDownwards != (sinks > 0) {
				t.Errorf("%s: %s sinks by %g, and is described as %+v", name, joint.Name, sinks, guide)
			}
		}
	}
}

func TestAnUnknownKindIsNoOtherKind(t *testing.T) {
	rig := rigtest.Preset("desk")
	rig.Machine.Kind = "delta"
	if _, err := sim.NewWired(rig, [3][]int{}); err == nil || rig.Validate() == nil || rig.Machine.Joints() != nil || rig.Machine.JointsArePose() {
		t.Errorf("it was taken for a machine with the joints %v", rig.Machine.Joints())
	}
}
