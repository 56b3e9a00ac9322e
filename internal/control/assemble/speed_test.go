package assemble_test

import (
	"math"
	"strings"
	"testing"

	"hanoibot/configs"
	"hanoibot/internal/control/assemble"
	"hanoibot/internal/rigtest"
	"hanoibot/planner/puzzle"
)

func TestAJointIsSlowedToWhatItsMotorCanDo(t *testing.T) {
	fastX := func(r *configs.Rig) { r.Machine.X.SpeedMMPerS, r.Machine.X.AccelMMPerS2 = 700, 6000 }
	for _, tc := range []struct {
		name, preset string
		change       func(*configs.Rig)
		joint        int
		wantMMPerS   float64
	}{
		// 2,250 full steps a second, of 0.2 mm on a belt and 0.04 mm on a screw.
		{"a GRBL belt", "grbl", fastX, 0, 450},
		{"a printer's belt", "ender3", fastX, 0, 450},
		{"a printer's screw", "ender3", func(r *configs.Rig) { r.Machine.Z.SpeedMMPerS, r.Machine.Z.AccelMMPerS2 = 200, 3000 }, 2, 90},
		// 2,500 and 500 full steps a second, of 0.2 mm.
		{"a step/dir belt", "stepdir", func(r *configs.Rig) { fastX(r); r.Driver.MaxStepsPerS = 30000 }, 0, 500},
		{"a belt on the HAT", "motorhat", func(r *configs.Rig) {
			r.Machine.X.SpeedMMPerS, r.Machine.X.AccelMMPerS2, r.Driver.X.FullSteps = 130, 1000, true
		}, 0, 100},
	} {
		t.Run(tc.name, func(t *testing.T) {
			rig := rigtest.Preset(tc.preset)
			tc.change(rig)
			caps, notes := assemble.Capabilities(rig, assemble.SimulatedCores)
			joint := caps.Joints[tc.joint]
			if math.Abs(joint.SpeedPerS-tc.wantMMPerS) > 1e-9 || len(notes) != 1 || !strings.HasPrefix(notes[0], "Slowed "+joint.Name) {
				t.Errorf("%s goes at %g mm/s, want %g; notes: %q", joint.Name, joint.SpeedPerS, tc.wantMMPerS, notes)
			}
			rigtest.NewBench(t, rig, puzzle.Classic(2)).Solve()
		})
	}
}
