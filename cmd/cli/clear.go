package cli

import (
	"context"
	"errors"
	"fmt"

	"hanoibot/internal/control"
	"hanoibot/internal/control/journal"
)

type clearCommand struct {
	rigFlag
	Sim   bool   `help:"Clear the stop of a simulated run."`
	State string `placeholder:"DIR" help:"The folder for the journal, if the run was given one."`
}

func (c *clearCommand) Run(con *console) error {
	flags := machineFlags{rigFlag: c.rigFlag, Sim: c.Sim, State: c.State}
	rig, err := loadRig(con, c.Rig)
	if err != nil {
		return err
	}
	if flags.simulates(rig) && c.State == "" {
		// Only a show has a folder of its own.
		flags.State, _ = control.DefaultFolder(rig, true)
		if last, _ := journal.Peek(flags.State); !last.Stopped {
			return refuse(fmt.Errorf("%s has no stopped show, and a run keeps no journal by itself; give the -c and --state that the run was given", title(rig.Name, true)))
		}
	}
	return flags.control(flags.controlConfig(con, rig), func(ctx context.Context, machine *control.Controller) (err error) {
		text := "There is no stop to clear."
		if machine.Stopped() {
			text = "The stop is cleared, and nothing has moved."
		}
		if trust, _ := machine.Trust(); trust != control.Unreadable {
			err = errors.Join(machine.Clear(), machine.CarryOutClear(ctx))
		} else {
			text = "Any stop is cleared, and nothing has moved. The journal still cannot be read, so a run will ask where the discs are."
			err = machine.ClearUnreadable()
		}
		if err == nil {
			_, err = fmt.Fprintln(con.out, text)
		}
		return err
	})
}
