package cli

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"hanoibot/internal/control"
	"hanoibot/planner"
	"hanoibot/planner/puzzle"
)

type (
	homeCommand struct{ machineFlags }
	parkCommand struct{ machineFlags }
)

func (c *homeCommand) Run(con *console) error {
	return c.act(con, func(ctx context.Context, m *machine, plan *planner.Plan) (string, error) {
		err := m.Home(ctx)
		return "homed at " + poseText(plan.Pose(m.State().Joints)), err
	})
}

func (c *parkCommand) Run(con *console) error {
	return c.act(con, func(ctx context.Context, m *machine, plan *planner.Plan) (string, error) {
		// A machine whose motors have been off may stand anywhere.
		if err := m.Home(ctx); err != nil {
			return "", err
		}
		stroke, err := plan.StrokeToPark(m.Capabilities().Home)
		if err != nil {
			return "", err
		}
		return "parked at " + poseText(plan.Pose(stroke.End())), m.Move(ctx, stroke)
	})
}

// act opens the machine, does one thing, switches everything off, and says what
// was done. The action gets a plan of no moves.
func (f machineFlags) act(con *console, action func(context.Context, *machine, *planner.Plan) (done string, err error)) error {
	standStill := puzzleFlags{From: puzzle.A.String(), To: puzzle.A.String()}
	rig, plan, err := f.plan(con, standStill, f.cores())
	if err != nil {
		return err
	}
	s, err := f.openStore(rig)
	if err != nil {
		return err
	}
	defer s.close()
	if s.last.Stopped {
		return fmt.Errorf("%w; see that it is safe, and run: %s", control.ErrLatched, f.commandLine("clear"))
	}
	ctx, release := untilSignal()
	defer release()
	m, err := f.open(ctx, con, rig, plan.Solution().From().Stacks(), new(s.fresh()))
	if err != nil {
		return err
	}
	defer func() { _ = m.Close() }() // for a panic
	var pressed atomic.Bool
	defer m.buttons.Watch(func() { pressed.Store(true); m.Stop() }, func() {})()
	done, err := action(ctx, m, plan)
	if pressed.Load() {
		err = errors.Join(control.ErrLatched, s.latch(plan.Solution().From()))
	}
	if err := errors.Join(err, m.Close()); err != nil {
		return err
	}
	_, err = fmt.Fprintf(con.out, "%s: %s.\n", title(rig.Name, m.simulation != nil), done)
	return err
}
