package bench

import (
	"hanoibot/configs"
	"hanoibot/internal/control/assemble"
	"hanoibot/planner"
)

// Raise is by how much [CostliestLimit] tries each limit higher.
const Raise = 1.25

// Limit is one of a rig's keys, and what raising it would save.
type Limit struct {
	Key           string
	Value, SavedS float64
}

// CostliestLimit plans the run again with each speed and acceleration raised in
// turn. Its Key is empty if none saves anything, as when the bus sets the pace.
func CostliestLimit(plan *planner.Plan, cores int) (best Limit) {
	// A copy, deep enough that the plan's own rig stays as it is.
	rig := *plan.Rig()
	m := &rig.Machine
	limits := map[string][2]*float64{}
	if m.Y != nil {
		m.Y = new(*m.Y)
		limits["y"] = [2]*float64{&m.Y.SpeedMMPerS, &m.Y.AccelMMPerS2}
	}
	for name, axis := range map[string]*configs.Axis{"x": &m.X, "z": &m.Z} {
		limits[name] = [2]*float64{&axis.SpeedMMPerS, &axis.AccelMMPerS2}
	}
	for name, pivot := range map[string]*configs.Pivot{
		"swing": &m.Swing, "shoulder": &m.Shoulder, "forearm": &m.Forearm, "elbow": &m.Elbow, "wrist": &m.Wrist,
	} {
		limits[name] = [2]*float64{&pivot.SpeedDegPerS, &pivot.AccelDegPerS2}
	}

	for _, joint := range m.Joints() {
		keys := [2]string{".speed_mm_s", ".accel_mm_s2"}
		if joint.Turns {
			keys = [2]string{".speed_deg_s", ".accel_deg_s2"}
		}
		for i, value := range limits[joint.Name] {
			stated := *value
			*value *= Raise
			caps, _ := assemble.Capabilities(&rig, cores)
			// A rig that could not be raised so far has nothing to save.
			if raised, err := planner.New(&rig, caps, plan.Solution(), planner.Options{}); err == nil {
				if savedS := plan.SolveS() - raised.SolveS(); savedS > max(best.SavedS, plan.SolveS()*1e-4) {
					best = Limit{"machine." + joint.Name + keys[i], stated, savedS}
				}
			}
			*value = stated
		}
	}
	return best
}
