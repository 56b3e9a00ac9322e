package cli

import (
	"errors"
	"fmt"

	"hanoibot/internal/control"
	"hanoibot/internal/control/fault"
)

// plannedFaults reads --fault.
func (r *run) plannedFaults() ([]fault.Planned, error) {
	if len(r.Fault) > 0 && !r.simulates(r.rig) {
		return nil, refuse(errors.New("--fault is for simulated runs, and this rig drives hardware; add --sim"))
	}
	var planned []fault.Planned
	for _, text := range r.Fault {
		f, err := fault.Parse(text, r.rig, r.plan.Solution().Len())
		if err != nil {
			return nil, refuse(fmt.Errorf("--fault %.60q: %w", text, err))
		}
		planned = append(planned, f)
	}
	return planned, nil
}

// rehearse has the faults strike the simulated machine. The function that it
// returns names those whose moves never came.
func (r *run) rehearse(planned []fault.Planned) (finish func()) {
	if len(planned) == 0 {
		return func() {}
	}
	rehearsal := &fault.Rehearsal{
		Driver: r.machine.Driver, Pending: planned,
		Progress: func() control.Progress { return r.loop.Progress() },
		Injector: fault.Injector{
			Simulation: r.machine.simulation,
			Stop:       func() { r.loop.Stop() },
			Struck:     func(f fault.Fault) { r.con.note("fault: %s in move %d", f.Kind, r.loop.Progress().Command.Number) },
		},
	}
	r.machine.Driver = rehearsal
	return func() {
		for _, f := range rehearsal.Pending {
			r.con.note("the run ended before the fault %v", f)
		}
	}
}
