package control

import (
	"fmt"
	"slices"
	"time"

	"hanoibot/driver"
	"hanoibot/internal/control/assemble"
	"hanoibot/internal/control/fault"
	"hanoibot/internal/control/journal"
	"hanoibot/planner"
	"hanoibot/planner/puzzle"
	"hanoibot/sim"
)

// table is the simulated set, which the state folder keeps from one program to the next.
type table struct {
	// stored is what the last program left, unless missing says why there is none.
	// Without one, the discs are laid out in stacks.
	stored  *sim.Snapshot
	missing error
	stacks  [3][]int
	// knocks are the camera's, which laying the discs out anew does not undo.
	knocks int
	// kept says that the simulation is being saved, and never that it is not to be.
	kept, never bool
}

func (c *Controller) readTable() {
	c.table.stacks = c.State().Position.Stacks()
	if folder := c.config.Folder; folder != nil && c.config.Simulate != nil {
		rigs := []journal.Rig{c.State().Rig}
		if trust, _ := c.Trust(); trust == Trusted {
			rigs = append(rigs, c.Found().Rig) // under its old name
		}
		var err error
		if c.table.stored, err = folder.LoadTable(rigs...); err != nil {
			c.table.missing = fmt.Errorf("%s: %w", folder.Path, err)
		}
	}
}

// Simulation is nil on hardware, and before the host has been reached.
func (c *Controller) Simulation() *assemble.Simulation { return c.simulation }

// Table is the simulated set as it stands, or as the last program left it. It is
// nil on hardware, and if the error says why there is none.
func (c *Controller) Table() (*sim.Snapshot, error) {
	if c.simulation != nil {
		return new(c.simulation.Machine.Snapshot()), nil
	}
	return c.table.stored, c.table.missing
}

// LayOut has the next simulation start anew, with the discs in these stacks. It does nothing on hardware.
func (c *Controller) LayOut(stacks [3][]int) {
	if c.config.Simulate == nil {
		return
	}
	_ = c.leaveHost() // That simulation is thrown away, with whatever it has to complain of.
	knocks := c.table.knocks
	if s := c.simulation; s != nil && s.Camera != nil {
		knocks = s.Camera.Knocks()
	}
	c.host, c.simulation, c.table = nil, nil, table{stacks: stacks, knocks: knocks}
}

// LeaveTableAlone has the next simulation start without discs, and never be saved.
func (c *Controller) LeaveTableAlone() { c.table = table{never: true} }

// TidyTable is the simulated person, who has said where the discs are. They make
// that true of the disc that was in doubt and of any that is astray, and touch no other.
func (c *Controller) TidyTable(said puzzle.Position) {
	stored := c.table.stored
	if stored == nil {
		c.LayOut(said.Stacks())
		return
	}
	for _, disc := range append(stored.Astray(), c.Found().Carrying.Disc) {
		if disc == 0 || disc > said.Discs() {
			continue
		}
		peg := said.Peg(disc)
		if slices.Contains(stored.Astray(), disc) || !slices.Contains(stored.Stacks[peg], disc) {
			c.notice("the simulated person puts disc %d on %v", disc, peg)
			stored.Put(disc, int(peg))
		}
	}
	_ = c.config.Folder.SaveTable(c.State().Rig, *stored) // The run tries again.
}

func (c *Controller) simulate() error {
	s, err := c.config.Simulate(c.table.stacks)
	if err != nil {
		return err
	}
	if c.table.stored != nil {
		if err := s.Machine.Restore(*c.table.stored); err != nil {
			return fmt.Errorf("%s: the simulated table is damaged: %w; delete it, and say where the discs are", c.config.Folder.Path, err)
		}
	}
	for s.Camera != nil && s.Camera.Knocks() < c.table.knocks {
		s.Camera.Knock()
	}
	c.simulation = s
	return nil
}

// keepTable saves the table from now on, whenever it changes. One that belongs with another journal is left alone.
func (c *Controller) keepTable() {
	s := c.simulation
	if _, distrust := c.Trust(); s == nil || c.config.Folder == nil || c.table.kept || c.table.never || distrust != nil {
		return
	}
	c.table.kept = true
	var saved driver.Joints
	save := func() {
		saved = s.Machine.Joints()
		_ = c.saveTable() // Close tries once more, and reports that.
	}
	save()
	s.Machine.OnChange(save)
	if c.config.Watched {
		s.Clock.Every(100*time.Millisecond, func() {
			if s.Machine.Joints() != saved {
				save()
			}
		})
	}
}

func (c *Controller) saveTable() error {
	if !c.table.kept {
		return nil
	}
	return c.config.Folder.SaveTable(c.State().Rig, c.simulation.Machine.Snapshot())
}

// Rehearse plans faults for the simulation. Their moves count from the controller's first.
func (c *Controller) Rehearse(faults []fault.Planned) { c.rehearsal.Pending = faults }

// PendingFaults lists the planned faults whose moves have not come.
func (c *Controller) PendingFaults() []fault.Planned { return c.rehearsal.Pending }

// rehearsing has the planned faults strike in a driver's moves.
func (c *Controller) rehearsing(d driver.Driver) driver.Driver {
	if len(c.PendingFaults()) == 0 {
		return d
	}
	c.rehearsal = fault.Rehearsal{
		Driver: d, Pending: c.PendingFaults(),
		Under: func() (move uint64, carrying bool) {
			if c.progress.Probing {
				return 0, false
			}
			return c.movesMade + 1, c.progress.Command.Kind == planner.Carry
		},
		Injector: fault.Injector{
			Simulation: c.simulation, Stop: c.PressStop,
			Struck: func(f fault.Fault) { c.notice("fault: %s in move %d", f.Kind, c.movesMade+1) },
		},
	}
	return &c.rehearsal
}
