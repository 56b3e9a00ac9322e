package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/internal/control"
	"hanoibot/internal/control/assemble"
	"hanoibot/internal/control/fault"
	"hanoibot/internal/control/journal"
	"hanoibot/internal/text/view"
	"hanoibot/planner"
	"hanoibot/sim"
)

// runFlags are the flags that run and resume share.
type runFlags struct {
	machineFlags
	speedFlag
	Watch bool     `help:"Draw the run in real time. In a pipe, print each move as it is made."`
	Trace string   `placeholder:"FILE" help:"Write what the simulated tool did to FILE as CSV, a row per millisecond."`
	Try   bool     `help:"Run even if check says that the machine is not exact enough for the set."`
	JSON  bool     `help:"Print the result as one JSON object."`
	Fault []string `placeholder:"KIND@MOVE" help:"Rehearse a fault in a simulated run; repeat it for more. The kinds: missed-pick, sticking-disc, dropped-disc, lost-steps, brown-out, board-reset, dropped-byte, garbled-byte, i2c-error, stop, power-cut."`
}

// run is one run under way, for the commands run and resume alike.
type run struct {
	runFlags
	con   *console
	rig   *configs.Rig
	plan  *planner.Plan
	store *store
	start journal.State
	// table is what an earlier simulated run left, or nil to lay one out anew.
	table *sim.Snapshot
	// overrules says that the journal holds something that this run will not go on from.
	overrules bool
	// wrongEnd says that the controller finished, and the simulator saw the discs end elsewhere.
	wrongEnd bool

	machine *machine
	loop    *control.Loop
	// prompt asks at the terminal for a stop to be cleared.
	prompt stopPrompt
}

func (r *run) capabilities() driver.Capabilities {
	caps, _ := assemble.Capabilities(r.rig, r.cores())
	return caps
}

// execute opens the machine, and carries out the plan.
func (r *run) execute(untilSignal context.Context) (err error) {
	if err := r.checkTrace(r.simulates(r.rig)); err != nil {
		return refuse(err)
	}
	if err := refuseMisfit(r.rig, r.plan.Budget()); err != nil && !r.Try {
		return err
	}
	faults, err := r.plannedFaults()
	if err != nil {
		return err
	}
	for _, note := range slowedBy(r.rig, r.cores()) {
		r.con.note("%s", note)
	}

	position := r.plan.Solution().From()
	simulation, err := r.simulation()
	if err != nil {
		return err
	}
	if r.machine, err = r.connect(untilSignal, r.con, r.rig, simulation, &r.start); err != nil {
		return err
	}
	// This is for the early returns and for panics. Closing twice does no harm.
	defer func() { _ = r.machine.Close() }()
	if r.machine.simulation == nil {
		question := fmt.Sprintf("%s\n%s is about to move.\nDoes the set stand like this (%v), with hands clear?",
			view.Towers(position.Stacks()), r.rig.Name, position)
		if disc := r.start.Carrying.Disc; disc != 0 {
			question = fmt.Sprintf("%s is about to move, and to feel for disc %d.\nAre hands clear?", r.rig.Name, disc)
		}
		if err := r.confirm(untilSignal, r.con, question); err != nil {
			return err
		}
	}
	defer r.rehearse(faults)()
	r.loop = control.New(r.machine, r.machine.clock, r.plan, r.safety())
	defer r.machine.buttons.Watch(r.loop.Stop, r.loop.Clear)()
	return r.solve(untilSignal)
}

func (r *run) safety() control.Safety {
	r.prompt = stopPrompt{con: r.con, asks: isTerminal(os.Stdin)}
	simulated := r.machine.simulation != nil
	return control.Safety{
		Journal: r.store.journal, State: r.start,
		Attended: r.prompt.asks || r.machine.buttons.HasStart() && !simulated,
		Engaged:  r.machine.buttons.Engaged,
		Notice:   r.con.notice,
		Waiting: func() {
			r.prompt.poll(r.loop)
			if simulated && !r.Watch {
				time.Sleep(2 * time.Millisecond) // A person lives in real time.
			}
		},
	}
}

func (r *run) solve(untilSignal context.Context) (err error) {
	finishTrace := func() error { return nil }
	if r.Trace != "" {
		if finishTrace, err = startTrace(r.Trace, r.machine.simulation.Machine, r.loop.Interrupt); err != nil {
			return err
		}
	}
	if r.overrules {
		if err := r.store.journal.SetAside(); err != nil {
			return err
		}
	}
	finishTable, err := r.keepTable()
	if err != nil {
		return err
	}
	defer onSignals(r.interrupt)()

	// There is no move to finish during homing, so the first signal stops it.
	// It comes before the views, since it may have a question.
	if r.machine.simulation == nil {
		r.con.note("homing")
	}
	if err = r.loop.Home(untilSignal); errors.As(err, new(badInputError)) {
		return err
	} else if err == nil {
		err = fault.UntilPowerCut(r.drive)
		r.machine.powerCut = errors.Is(err, fault.ErrPowerCut)
	}

	// Closing switches the tool off, so first note what it holds.
	result, err := r.result(err)
	err = errors.Join(err, finishTrace(), r.machine.Close(), finishTable())
	if printErr := result.print(r.con, r.JSON); err == nil {
		return printErr
	}
	return errors.Join(err, r.whatNext())
}

func (r *run) interrupt() {
	if r.loop.Finishing() && r.machine.simulation != nil {
		// A dry run that is stuck on a full pipe has no outputs to make safe.
		time.AfterFunc(2*time.Second, func() { os.Exit(exitFault) })
	}
	r.loop.Interrupt()
}
