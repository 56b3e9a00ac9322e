package cli

import (
	"context"
	"errors"
	"sync"

	"hanoibot/internal/control"
	"hanoibot/internal/text/view"
)

// drive runs the loop to its end, and shows its progress.
func (r *run) drive() (err error) {
	var pace view.Pace = view.MachinePace{Clock: r.machine.clock, Loop: r.loop}
	if r.Watch && r.machine.simulation != nil {
		pace = view.NewPacer(r.machine.simulation.Clock)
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
				r.loop.Interrupt()
			}
		})
	}

	moved := func(control.Progress) {}
	switch {
	case r.Watch && isTerminal(watchOut):
		r.prompt.asks = false // The view has the keyboard, and a key for it.
		show(func() error { return view.Watch(watchOut, r.rig, r.plan, r.loop, pace, done) })
	case r.Watch:
		moved = view.MoveLines(watchOut, r.loop)
	case isTerminal(errs):
		show(func() error {
			view.Bar(errs, func() int { return terminalWidth(errs) }, r.loop, done)
			return nil
		})
	default:
		moved = view.Lines(errs)
	}
	return r.loop.Run(context.Background(), moved)
}
