package cli

import (
	"fmt"
	"slices"
	"time"

	"hanoibot/internal/control/assemble"
	"hanoibot/internal/control/simtable"
	"hanoibot/planner/puzzle"
	"hanoibot/sim"
)

// loadTable reads the simulated table that the last run left. It does nothing on hardware.
func (r *run) loadTable() error {
	if !r.simulates(r.rig) {
		return nil
	}
	table, err := simtable.Load(r.store.folder, r.store.rig)
	if err != nil {
		return fmt.Errorf("%s: %w", r.store.folder.Path, err)
	}
	r.table = &table
	return nil
}

// tidyTable is the simulated person, who has said where the discs are. They make
// that true of the disc in doubt and of any that is astray, and touch no other.
func (r *run) tidyTable(said puzzle.Position, inDoubt int) {
	if r.table == nil {
		return
	}
	for _, disc := range append(r.table.Astray(), inDoubt) {
		if disc == 0 || disc > said.Discs() {
			continue
		}
		peg := said.Peg(disc)
		if slices.Contains(r.table.Astray(), disc) || !slices.Contains(r.table.Stacks[peg], disc) {
			r.con.note("the simulated person puts disc %d on %v", disc, peg)
			r.table.Put(disc, int(peg))
		}
	}
}

// tableText stands in for a look at the set. It is a line with its own start, or nothing.
func tableText(table *sim.Snapshot) string {
	if table == nil {
		return ""
	}
	text := fmt.Sprintf("\nThe simulated table shows %q", positionText(table.Stacks))
	if len(table.Lying) > 0 {
		text += ", with " + discsText(table.Lying) + " lying beside the pegs"
	}
	if table.Stuck != 0 {
		text += fmt.Sprintf(", with disc %d stuck to the tool", table.Stuck)
	}
	return text + "."
}

// simulation lays the table out anew, or as the last run left it. It is nil on hardware.
func (r *run) simulation() (*assemble.Simulation, error) {
	if !r.simulates(r.rig) {
		return nil, nil
	}
	s, err := r.simulate(r.con, r.rig, r.plan.Solution().From().Stacks())
	if err == nil && r.table != nil {
		if err = s.Machine.Restore(*r.table); err != nil {
			return nil, refuse(fmt.Errorf("%s: the simulated table is damaged: %w; delete it, and give --from", r.store.folder.Path, err))
		}
	}
	return s, err
}

// keepTable saves the simulated table now, and whenever it changes. The function
// that it returns saves it for the last time, and gives the first error.
func (r *run) keepTable() (finish func() error, err error) {
	s := r.machine.simulation
	if s == nil || r.store.folder == nil {
		return func() error { return nil }, nil
	}
	var failure error
	saved := s.Machine.Joints()
	save := func() {
		if failure != nil {
			return
		}
		saved = s.Machine.Joints()
		if failure = simtable.Save(r.store.folder, r.store.rig, s.Machine.Snapshot()); failure != nil {
			r.loop.Interrupt()
		}
	}
	s.Machine.OnChange(save)
	if r.Watch {
		// Only in real time can someone choose the moment of a kill.
		s.Clock.Every(20*time.Millisecond, func() {
			if s.Machine.Joints() != saved {
				save()
			}
		})
	}
	save()
	return func() error { save(); return failure }, failure
}
