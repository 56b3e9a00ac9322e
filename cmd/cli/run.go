package cli

import "fmt"

type runCommand struct {
	runFlags
	puzzleFlags
	Discard bool `help:"Start even though the journal holds an unfinished or a damaged run. It is kept as journal.old."`
}

func (c *runCommand) Run(con *console) error {
	rig, solution, err := c.load(con, c.puzzleFlags)
	if err != nil {
		return err
	}
	r := &run{runFlags: c.runFlags, con: con, rig: rig}
	if r.plan, err = c.planAtSpeed(rig, solution, c.cores()); err != nil {
		return err
	}
	if r.store, err = c.openStore(r.rig); err != nil {
		return err
	}
	defer r.store.close()

	atStake := r.store.untrusted()
	// To start the very run that is unfinished discards nothing.
	last := r.store.last
	same := last.Position == solution.From() && last.Goal == solution.To() && last.Doubt() == ""
	if r.store.ours() && !last.Finished() && !same {
		atStake = fmt.Errorf("%s: an unfinished run stands at %q, on its way to %q", r.store.folder.Path, last.Position, last.Goal)
	}
	if r.overrules = atStake != nil; r.overrules && !c.Discard {
		_ = r.loadTable() // It is only to be shown.
		return refuse(fmt.Errorf("%w\nSet the discs up anew and add --discard, or go on with: %s%s", atStake, c.resumeLine(), tableText(r.table)))
	}
	r.start = r.store.fresh()

	ctx, release := untilSignal()
	defer release()
	return r.execute(ctx)
}
