package fault_test

import (
	"slices"
	"testing"
	"time"

	"hanoibot/configs"
	"hanoibot/internal/control/assemble"
	"hanoibot/internal/control/fault"
	"hanoibot/internal/rigtest"
)

func TestHowLongTheCamerasFaultsLast(t *testing.T) {
	rig := rigtest.Preset("desk")
	rig.Camera = &configs.Camera{Source: "rpicam"}
	for _, tc := range []struct {
		fault fault.Fault
		// seen says whether the disc on A shows after 2, 4 and 60 seconds.
		seen []bool
	}{
		{fault.Fault{Kind: fault.CameraFrozen}, []bool{false, true, true}},
		{fault.Fault{Kind: fault.CameraFrozen, ForGood: true}, []bool{false, false, false}},
		{fault.Fault{Kind: fault.CameraDark, Skip: 20}, []bool{false, false, true}},
		{fault.Fault{Kind: fault.CameraKnocked}, []bool{false, false, false}},
		{fault.Fault{Kind: fault.Hand, ForGood: true}, []bool{false, true, true}},
		{fault.Fault{Kind: fault.Hand, Joint: 5}, []bool{true, true, true}},
	} {
		s := rigtest.Must(assemble.Simulate(rig, [3][]int{{1}}))
		still := s.Camera.Still([3][]int{{1}})
		// The lowest red pixel is on the front of the disc's rim.
		var x, y int
		for i := range still.Bounds().Dx() * still.Bounds().Dy() {
			if r, g, _, _ := still.At(i%still.Bounds().Dx(), i/still.Bounds().Dx()).RGBA(); r > 0x7000 && r > 3*g {
				x, y = i%still.Bounds().Dx(), i/still.Bounds().Dx()-2
			}
		}
		(&fault.Injector{Simulation: s, Struck: func(fault.Fault) {}}).Strike(tc.fault)
		var seen []bool
		for _, at := range []time.Duration{2 * time.Second, 4 * time.Second, time.Minute} {
			s.Clock.SleepUntil(at)
			var r, g uint32
			if frames := s.Camera.Since(at - time.Second/2); len(frames) > 0 {
				r, g, _, _ = frames[0].Picture().At(x, y).RGBA()
			}
			seen = append(seen, r > 0x4000 && r > 2*g)
		}
		if !slices.Equal(seen, tc.seen) {
			t.Errorf("%+v: the disc shows %v, want %v", tc.fault, seen, tc.seen)
		}
	}
}
