package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"hanoibot/internal/control"
	"hanoibot/internal/text/view"
	"hanoibot/planner/puzzle"
)

type resumeCommand struct {
	runFlags
	From string `placeholder:"WHERE" help:"Where the discs really are: a peg, or a position such as \"A:5,4 B:3 C:2,1\"."`
	To   string `placeholder:"WHERE" help:"Where the discs end, if that is not where the interrupted run was going."`
}

func (c *resumeCommand) Run(con *console) (err error) {
	r := &run{runFlags: c.runFlags, con: con}
	if r.rig, err = loadRig(con, c.Rig); err != nil {
		return err
	}
	if c.simulates(r.rig) && c.State == "" {
		return refuse(errors.New("a simulated run keeps no journal by itself; give --state the folder that the run was given"))
	}
	if r.store, err = c.openStore(r.rig); err != nil {
		return err
	}
	defer r.store.close()
	ctx, release := untilSignal()
	defer release()

	last, tableErr := r.store.last, r.loadTable()
	listed := 0
	if from, err := parsePlace("--from", c.From); err == nil { // Planning reports one that cannot be read.
		listed = from.position.Discs()
	}
	switch untrusted := r.store.untrusted(); {
	case untrusted != nil && c.From == "":
		return refuse(fmt.Errorf("%w; check -c and --sim, or look at the set and say where the discs are, "+
			"as in: %s --from \"A:5,4 B:3 C:2,1\" --to C%s", untrusted, c.resumeLine(), tableText(r.table)))
	case untrusted == nil && !r.store.found:
		return refuse(fmt.Errorf("%s: there is no run to resume; check --state, or start one with hanoi run", r.store.folder.Path))
	case tableErr != nil && c.From == "":
		return refuse(fmt.Errorf("%w; lay out a new one by saying where the discs are: --from %q", tableErr, last.Position))
	case untrusted != nil:
		r.overrules = true
		err = c.planFrom(r, c.From, cmp.Or(c.To, "C"), len(r.rig.Set.DiscDiametersMM))
	case c.To == "" && listed > 0 && listed != last.Goal.Discs():
		return refuse(fmt.Errorf("--from lists %s, and the interrupted run has %s; put every disc on a peg and list them all, "+
			"or add --to to play with another number", nDiscs(listed), nDiscs(last.Goal.Discs())))
	default:
		err = c.planFrom(r, cmp.Or(c.From, last.Position.String()), cmp.Or(c.To, last.Goal.String()), last.Position.Discs())
	}
	if err != nil {
		return err
	}

	r.start = r.store.fresh()
	said, inDoubt := c.From != "", 0
	if r.store.ours() {
		inDoubt = last.Carrying.Disc
	}
	if !said {
		var question control.Question
		r.start, question = control.Resume(last, r.plan, r.capabilities())
		if said = question != control.NoQuestion; said {
			position, err := c.askPosition(ctx, r, question)
			if err == nil {
				err = c.planFrom(r, position.String(), r.plan.Solution().To().String(), position.Discs())
			}
			if err != nil {
				return err
			}
		}
	}
	if said {
		r.tidyTable(r.plan.Solution().From(), inDoubt)
	}
	return r.execute(ctx)
}

func (c *resumeCommand) planFrom(r *run, from, to string, discs int) error {
	solution, err := puzzleFlags{From: from, To: to}.solution(discs)
	if err == nil {
		r.plan, err = c.planAtSpeed(r.rig, solution, c.cores())
	}
	return err
}

// askPosition has a person settle what the journal cannot.
func (c *resumeCommand) askPosition(ctx context.Context, r *run, question control.Question) (puzzle.Position, error) {
	con, last := r.con, r.store.last
	doubt := last.Doubt() + tableText(r.table)
	unsettled := refuse(errors.New(doubt + "\n" + c.remedyText(last)))
	if c.Yes || !isTerminal(os.Stdin) {
		return last.Position, unsettled
	}
	if question == control.WholeSet {
		text := fmt.Sprintf("%s\n%s\nDoes the set stand like this (%v), with every disc flat?", doubt, view.Towers(last.Position.Stacks()), last.Position)
		if con.confirm(ctx, text) != nil {
			return last.Position, unsettled
		}
		return last.Position, nil
	}
	move := last.Carrying
	notMoved, moved := last.Candidates()
	con.note("%s", doubt)
	for {
		answer, answered := con.ask(ctx, fmt.Sprintf("If it is on neither, put it on one. Which peg is disc %d on? [%v/%v] ", move.Disc, move.From, move.To))
		switch strings.ToUpper(answer) {
		case move.From.String():
			return notMoved, nil
		case move.To.String():
			return moved, nil
		}
		if !answered {
			return last.Position, unsettled
		}
	}
}
