package cli

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/driver/host"
	"hanoibot/internal/control/assemble"
	"hanoibot/internal/control/journal"
)

// machineFlags are the flags of the commands that move a machine.
type machineFlags struct {
	rigFlag
	Sim    bool   `help:"Put emulators in place of the rig's hardware. A rig without a [driver] table is always simulated."`
	SimRig string `placeholder:"RIG" help:"With --sim, build the simulated machine from this rig, to rehearse a -c that is wrong."`
	State  string `placeholder:"DIR" help:"The folder for the journal. Hardware has one in your state folder by default; a simulated run has none."`
	Yes    bool   `short:"y" help:"Ask nothing: the set stands as expected, and a machine without switches is on its marks."`
}

// Validate is called by kong, so that a forgotten --sim never reaches hardware.
func (f machineFlags) Validate() error {
	if f.SimRig != "" && !f.Sim {
		return errors.New("--sim-rig describes a simulated machine, so add --sim")
	}
	return nil
}

func (f machineFlags) simulates(rig *configs.Rig) bool { return f.Sim || rig.Driver == nil }

func (f machineFlags) cores() int {
	if f.Sim {
		return assemble.SimulatedCores
	}
	return runtime.NumCPU()
}

// machine is an open driver, real or simulated.
type machine struct {
	driver.Driver
	clock   driver.Clock
	buttons *assemble.Buttons
	// simulation is nil on hardware.
	simulation *assemble.Simulation
	// powerCut says that a rehearsed power cut has left no driver to close.
	powerCut bool
}

// Close switches the tool and the motors off.
func (m *machine) Close() error {
	if m.powerCut {
		return nil
	}
	return m.Driver.Close()
}

// open connects to the rig's machine, and moves nothing. A simulated one starts
// with the given stacks. The state says how the last run left the machine.
func (f machineFlags) open(ctx context.Context, con *console, rig *configs.Rig, stacks [3][]int, state *journal.State) (*machine, error) {
	if !f.simulates(rig) {
		return f.connect(ctx, con, rig, nil, state)
	}
	simulation, err := f.simulate(con, rig, stacks)
	if err != nil {
		return nil, err
	}
	return f.connect(ctx, con, rig, simulation, state)
}

// simulate builds the machine that the rig's driver will meet: that of
// --sim-rig, or else the rig's own. Its errors are marked as bad input.
func (f machineFlags) simulate(con *console, rig *configs.Rig, stacks [3][]int) (*assemble.Simulation, error) {
	truth := rig
	if f.SimRig != "" {
		var err error
		if truth, err = loadRig(con, f.SimRig); err != nil {
			return nil, fmt.Errorf("--sim-rig: %w", err)
		}
		if err := assemble.CanStandIn(truth, rig); err != nil {
			return nil, refuse(fmt.Errorf("--sim-rig: %w", err))
		}
	}
	s, err := assemble.Simulate(truth, stacks)
	if err != nil {
		return nil, refuse(err)
	}
	if truth != rig {
		s.KeepToItsPort()
	}
	s.Host.Notice = con.notice
	return s, nil
}

// connect is open, for a simulation that has been set up already, or for hardware if that is nil.
func (f machineFlags) connect(ctx context.Context, con *console, rig *configs.Rig, simulation *assemble.Simulation, state *journal.State) (*machine, error) {
	m := &machine{simulation: simulation}
	var h host.Host
	var err error
	if simulation != nil {
		h, m.clock = m.simulation.Host, m.simulation.Clock
		m.Driver, err = m.simulation.Open(ctx, rig)
	} else {
		h = host.Real(f.cores(), con.notice)
		m.clock = h.Clock
		h.Ask = func(ctx context.Context, request string) error { return f.confirm(ctx, con, request+"\nIs that done?") }
		m.Driver, err = assemble.Reopen(ctx, rig, h, state.Parked, &state.Board)
	}
	if err == nil {
		if m.buttons, err = assemble.OpenButtons(rig, h); err != nil {
			err = errors.Join(err, m.Close())
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", rig.Source, err)
	}
	return m, nil
}

func (f machineFlags) confirm(ctx context.Context, con *console, question string) error {
	if f.Yes {
		return nil
	}
	return con.confirm(ctx, question)
}
