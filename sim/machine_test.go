package sim

import "testing"

// Each servo calls it on every millisecond of a run.
func TestSetJointDoesNotAllocate(t *testing.T) {
	m := newScript(t, pads).machine
	xMM := 50.0
	allocations := testing.AllocsPerRun(100, func() {
		xMM++
		m.SetJoint(0, xMM)
	})
	if allocations != 0 || m.Joints()[0] != xMM || m.Crash() != nil {
		t.Errorf("%g allocations, at %v, with crash %v", allocations, m.Joints(), m.Crash())
	}
}
