package show

import (
	"context"
	"errors"
	"time"

	"hanoibot/driver"
	"hanoibot/internal/control"
	"hanoibot/internal/control/assemble"
	"hanoibot/internal/text/view"
)

// takeControl makes the controller report to the show, and keeps a simulation to real time.
func (s *Show) takeControl() {
	config := s.config.Config
	config.Ask, config.Notice, config.Changed, config.Watchdog = s.ask, s.log, s.progressed, true
	config.AskInPerson, config.Attended = s.ask, false
	config.StopChanged = func() { signal(s.changed) }
	config.AwaitClear = func() bool { return true }
	if simulate := config.Simulate; simulate != nil && !s.config.Unpaced {
		config.Simulate = func(stacks [3][]int) (*assemble.Simulation, error) {
			simulation, err := simulate(stacks)
			if err == nil {
				s.pacer, s.timeScale = view.NewPacer(simulation.Clock), 1
			}
			return simulation, err
		}
	}
	s.machine, s.timeScale = control.New(config), 1
	s.machine.Rehearse(s.config.Faults)
}

// reachMachine has the buttons watched from now on, whether or not the driver is open.
func (s *Show) reachMachine() error {
	if _, err := s.machine.Host(); err != nil {
		return err
	}
	// No job starts without the buttons, and each tries them again.
	if err := s.machine.WatchButtons(); err != nil {
		s.log(err.Error())
	}
	return nil
}

func (s *Show) simulated() bool { return s.config.Simulate != nil }

// now is the time on the machine's clock.
func (s *Show) now() time.Duration { return s.machine.Clock().Now() }

// scaleTime runs a simulation's clock faster for a speed above full.
func (s *Show) scaleTime(speed float64) {
	if want := max(speed, 1); s.pacer != nil && want != s.timeScale {
		s.pacer.ScaleSpeed(want / s.timeScale)
		s.timeScale = want
	}
}

// question is the driver's, and waits for the operator.
type question struct {
	ID       uint64 `json:"id"`
	Text     string `json:"text"`
	answered bool
	yes      bool
}

var errDeclined = errors.New("the operator's answer was no")

func (s *Show) ask(ctx context.Context, request string) error {
	q := &question{Text: request}
	s.update(func() {
		s.asked++
		q.ID, s.question = s.asked, q
	})
	defer s.update(func() { s.question = nil })
	for ; ctx.Err() == nil && s.finishing.Err() == nil; s.machine.Sleep(idleTick) {
		s.mu.Lock()
		answered, yes := q.answered, q.yes
		s.mu.Unlock()
		if yes {
			return nil
		}
		if answered {
			return errDeclined
		}
	}
	return driver.ErrStopped
}
