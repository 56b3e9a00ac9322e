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
	"hanoibot/internal/rigtest"
	"hanoibot/planner"
	"hanoibot/sim"
)

// life is one start of the program. It makes the calls of the controller that run and resume make.
type life struct {
	*story
	plan *planner.Plan
	// feels says that the machine is to feel for a disc in doubt, and that nobody has said where it is.
	feels bool
	// startedStopped says that an earlier life has left a stop latched.
	startedStopped bool
	// beyondProbe says that the disc in doubt is on neither of its pegs.
	beyondProbe bool

	sim      *assemble.Simulation
	injector fault.Injector
	machine  *control.Controller
	// attended says that the operator is there to clear a stop, and connected that there is work to stop.
	attended, connected bool
	spy                 *spy
	// stopHoming is what the first Ctrl-C does while the machine first homes.
	stopHoming func()

	scheduled []scheduledFault
	// early holds what the operator does as soon as the machine is connected.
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
	// restartedLast says that a board restarted in closing, and that no byte was sent to it afterwards.
	restartedLast bool
	// warned says that the operator was told that an output may still be on.
	warned bool
}

// live reports whether the puzzle is solved and the program says so.
func (l *life) live() (done bool) {
	l.sim = rigtest.Must(assemble.Simulate(l.rig, [3][]int{}))
	l.sim.Host.Memory = &l.memory
	l.check(l.sim.Machine.Restore(l.table))
	l.injector = fault.Injector{Simulation: l.sim, Stop: l.machine.PressStop, Struck: l.struck}
	l.pressed = l.startedStopped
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

// takeControl starts the program, which reads the journal.
func (l *life) takeControl() {
	config := control.Config{
		Rig: l.rig, Disk: &l.disk, AwaitClear: l.whileStopped,
		Simulate: func([3][]int) (*assemble.Simulation, error) { return l.sim, nil },
		Notice: func(text string) {
			l.logf("%v: notice: %s", l.sim.Clock.Now(), text)
			l.warned = l.warned || strings.Contains(text, "may still be on")
		},
		Wrap: func(d driver.Driver) driver.Driver {
			if l.sabotage.driver != nil {
				d = l.sabotage.driver(d, l.sim)
			}
			l.spy = &spy{Driver: d, life: l}
			return l.spy
		},
	}
	if l.sabotage.disk != nil {
		config.Disk = l.sabotage.disk(config.Disk)
	}
	l.machine = control.New(config)
}

func (l *life) runProgram() error {
	l.nextCall(time.Second)
	l.machine.Prepare(l.plan, 0)
	err := l.machine.Connect(l.ctx)
	if err == nil {
		err = l.solve()
	}
	if errors.Is(err, fault.ErrPowerCut) {
		return err
	}
	l.seen, l.closing = l.sim.Machine.Report(), true
	if l.connected {
		l.nextCall(20 * time.Millisecond)
	}
	l.closeErr = l.machine.Close()
	return err
}

func (l *life) solve() error {
	l.connected, l.attended = true, l.lives >= faultyLives || !l.oneIn(4)
	homing, cancel := context.WithCancel(l.ctx)
	defer cancel()
	l.stopHoming = cancel
	for _, f := range l.early {
		l.strike(f)
	}
	if !l.feels {
		if err := l.machine.Begin(false); err != nil {
			return err
		}
	}
	if err := l.machine.Home(homing); err != nil {
		return err
	}
	return l.machine.Play(l.ctx, l.checkMove)
}

func (l *life) interrupt() {
	l.stopHoming()
	l.machine.Interrupt()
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

func (l *life) whileStopped() (attended bool) {
	if !l.attended {
		return false
	}
	w, now := &l.waiting, l.sim.Clock.Now()
	if stops := l.machine.Progress().Stops; w.number != stops {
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
		return true
	}
	// They may well try while the stop button is still down.
	w.next, w.mayClear = now+500*time.Millisecond, true
	if h := l.sim.Hardware; h != nil && h.StartButton != nil && !l.oneIn(3) {
		h.StartButton.Press()
		l.after(100*time.Millisecond, h.StartButton.Release)
	} else {
		_ = l.machine.Clear()
	}
	return true
}
