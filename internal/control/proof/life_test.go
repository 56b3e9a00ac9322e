package proof

import (
	"context"
	"errors"
	"strings"
	"time"

	"hanoibot/driver"
	"hanoibot/internal/control"
	"hanoibot/internal/control/assemble"
	"hanoibot/internal/control/fault"
	"hanoibot/internal/control/journal"
	"hanoibot/internal/rigtest"
	"hanoibot/planner"
	"hanoibot/sim"
)

// life is one start of the program, put together as the command does it.
type life struct {
	*story
	plan  *planner.Plan
	start journal.State
	// beyondProbe says that the disc in doubt is on neither of its pegs.
	beyondProbe bool

	sim      *assemble.Simulation
	injector fault.Injector
	loop     *control.Loop
	spy      *spy
	// stopHoming is what the first Ctrl-C does while the machine first homes.
	stopHoming func()

	ambushes []ambush
	// early holds what the operator does as soon as there is a loop to do it to.
	early []fault.Fault
	// atTool holds the faults that wait for the next grip or release.
	atTool []fault.Fault
	calls  int
	here   []*strike
	over   bool

	// pressed says that there has been a stop since the last was cleared.
	pressed   bool
	pressedAt time.Duration
	waiting   stopWait

	// seen is from before closing, and closeErr from that.
	seen     sim.Report
	closing  bool
	closeErr error
	// warned says that the operator was told that an output may still be on.
	warned bool
}

// live reports whether the puzzle is solved and the program says so.
func (l *life) live() (done bool) {
	l.sim = rigtest.Must(assemble.Simulate(l.rig, [3][]int{}))
	l.check(l.sim.Machine.Restore(l.table))
	l.injector = fault.Injector{Simulation: l.sim, Stop: func() { l.loop.Stop() }, Struck: l.struck}
	l.sim.Host.Notice = func(text string) {
		l.logf("%v: notice: %s", l.sim.Clock.Now(), text)
		l.warned = l.warned || strings.Contains(text, "may still be on")
	}
	l.pressed = l.start.Stopped
	l.drawFaults()
	l.after(time.Hour, func() { panic("the program has hung") })

	err := fault.UntilPowerCut(l.runProgram)
	l.over = true
	l.logf("%v: exit: %v", l.sim.Clock.Now(), errors.Join(err, l.closeErr))
	l.table = l.sim.Machine.Snapshot()
	if errors.Is(err, fault.ErrPowerCut) {
		if !l.closing {
			l.seen = l.sim.Machine.Report()
		}
		l.disk.Cut(l.random)
	} else {
		l.checkOutputs(err)
	}
	l.logf("table: %v, astray %v", l.table.Stacks, l.table.Astray())
	return l.checkEnd(err)
}

func (l *life) runProgram() error {
	l.nextCall(time.Second)
	d, err := l.sim.Open(l.ctx, l.rig)
	if err == nil {
		if l.sabotage.driver != nil {
			d = l.sabotage.driver(d, l.sim)
		}
		err = l.runLoop(d)
	}
	l.seen, l.closing = l.sim.Machine.Report(), true
	if d != nil {
		l.nextCall(20 * time.Millisecond)
		l.closeErr = l.spy.Close()
	}
	return err
}

func (l *life) runLoop(d driver.Driver) error {
	l.spy = &spy{Driver: d, life: l}
	buttons := rigtest.Must(assemble.OpenButtons(l.rig, l.sim.Host))
	var disk journal.Disk = &l.disk
	if l.sabotage.disk != nil {
		disk = l.sabotage.disk(disk)
	}
	l.loop = control.New(l.spy, l.sim.Clock, l.plan, control.Safety{
		Journal: journal.New(disk), State: l.start,
		Attended: l.lives >= faultyLives || !l.oneIn(4), Engaged: buttons.Engaged, Waiting: l.whileStopped,
		Notice: l.sim.Host.Notice,
	})
	defer buttons.Watch(l.loop.Stop, l.loop.Clear)()

	homing, cancel := context.WithCancel(l.ctx)
	defer cancel()
	l.stopHoming = cancel
	for _, f := range l.early {
		l.strike(f)
	}
	if err := l.loop.Home(homing); err != nil {
		return err
	}
	return l.loop.Run(l.ctx, l.checkMove)
}

func (l *life) interrupt() {
	l.stopHoming()
	l.loop.Interrupt()
}

// stopWait is the operator's part in one stop.
type stopWait struct {
	number uint64
	// next is when they next try to clear it.
	since, next time.Duration
	// joints is where the machine had come to rest, if rested is true.
	joints driver.Joints
	rested bool
	// mayClear says that they have tried to, with the button out.
	mayClear bool
}

func (l *life) whileStopped() {
	w, now := &l.waiting, l.sim.Clock.Now()
	if stops := l.loop.Progress().Stops; w.number != stops {
		wait := time.Millisecond + l.upTo(3*time.Second)
		if l.oneIn(6) {
			wait *= 10
		}
		*w = stopWait{number: stops, since: now, next: now + wait}
		l.latched = true
		l.logf("%v: holds for a stop", now)
		l.duringWait(wait)
	}
	l.checkStandsStill()
	if now < w.next {
		return
	}
	// They may well try while the stop button is still down.
	w.next, w.mayClear = now+500*time.Millisecond, true
	if h := l.sim.Hardware; h != nil && h.StartButton != nil && !l.oneIn(3) {
		h.StartButton.Press()
		l.after(100*time.Millisecond, h.StartButton.Release)
	} else {
		l.loop.Clear()
	}
}
