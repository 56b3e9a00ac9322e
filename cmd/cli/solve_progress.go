package cli

import (
	"context"
	"errors"
	"sync"

	"hanoibot/internal/control"
	"hanoibot/internal/text/view"
)

// playInView plays to the end, and shows the progress.
func (r *run) playInView() (err error) {
	var pace view.Pace = view.MachinePace{Clock: r.machine.Clock(), Controller: r.machine}
	if r.Watch && r.machine.Simulation() != nil {
		pace = view.NewPacer(r.machine.Simulation().Clock)
	}
	// With --json, standard output holds that object and nothing else.
	watchOut, errs := r.con.out, r.con.errs
	if r.JSON {
		watchOut = errs
	}

	done := make(chan struct{})
	var showing sync.WaitGroup
	var showErr error
	// Deferred, so that even a panic gives the terminal back.
	defer func() {
		close(done)
		showing.Wait()
		err = errors.Join(err, showErr)
	}()
	show := func(view func() error) {
		showing.Go(func() {
			if showErr = catchPanic(view); showErr != nil {
				// Nobody can see the run or press its keys any more.
				r.machine.Interrupt()
			}
		})
	}

	var moved func(control.Progress)
	switch {
	case r.Watch && isTerminal(watchOut):
		r.viewHasKeys = true
		show(func() error { return view.Watch(watchOut, r.rig, r.plan, r.machine, pace, done) })
	case r.Watch:
		moved = view.MoveLines(watchOut, r.machine)
	case isTerminal(errs):
		show(func() error {
			view.Bar(errs, func() int { return terminalWidth(errs) }, r.machine, done)
			return nil
		})
	default:
		moved = view.Lines(errs)
	}
	return r.machine.Play(context.Background(), moved)
}
