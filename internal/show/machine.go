package show

import (
	"context"
	"errors"

	"hanoibot/driver"
	"hanoibot/driver/host"
	"hanoibot/internal/control/assemble"
	"hanoibot/internal/control/simtable"
	"hanoibot/internal/text/view"
	"hanoibot/planner/puzzle"
)

// site is where the machine stands: at this computer's ports, or in a simulation.
type site struct {
	host host.Host
	// simulation and pacer are nil on hardware.
	simulation *assemble.Simulation
	pacer      *view.Pacer
	// pace is how many times faster than real time the site's clock runs.
	pace float64
}

// buildSite has to run on the control goroutine, to which the real clock ties itself.
func (s *Show) buildSite(position puzzle.Position) (*site, error) {
	if !s.config.Simulated {
		h := host.Real(s.config.Cores, s.log)
		h.Clock = pulsingClock{h.Clock, &s.pulse}
		return &site{host: h, pace: 1}, nil
	}
	simulation, err := assemble.Simulate(s.config.Rig, position.Stacks())
	if err != nil {
		return nil, err
	}
	// Whatever table an earlier run has saved is about to be out of date.
	simtable.SetAside(s.config.Folder)
	simulation.Host.Clock, simulation.Host.Notice = simulation.Clock, s.log
	simulation.Clock.Every(idleTick, s.pulse.beat)
	return &site{host: simulation.Host, simulation: simulation, pacer: view.NewPacer(simulation.Clock), pace: 1}, nil
}

// saveTable lets hanoi resume go on from where a simulated show has ended.
func (s *Show) saveTable() error {
	if s.site == nil || s.site.simulation == nil {
		return nil
	}
	return simtable.Save(s.config.Folder, s.state.Rig, s.site.simulation.Machine.Snapshot())
}

// setPace runs a simulation's clock faster for a speed above full.
func (t *site) setPace(speed float64) {
	if want := max(speed, 1); t.pacer != nil && want != t.pace {
		t.pacer.ScaleSpeed(want / t.pace)
		t.pace = want
	}
}

// watchButtons keeps them watched from now on, whether or not the driver is open.
func (s *Show) watchButtons() error {
	if s.releaseButtons != nil {
		return nil
	}
	buttons, err := assemble.OpenButtons(s.config.Rig, s.site.host)
	if err != nil {
		return err
	}
	s.buttons.Store(buttons)
	// The start button only clears a stop. Anyone can reach it, so it never ends a pause.
	s.releaseButtons = buttons.Watch(s.Stop, func() { _ = s.Clear() })
	return nil
}

func (s *Show) leaveSite() error {
	err := s.closeMachine()
	if s.releaseButtons != nil {
		s.releaseButtons()
		s.releaseButtons = nil
	}
	return err
}

func (s *Show) openMachine() (err error) {
	s.renewJournal()
	if err := s.watchButtons(); err != nil {
		return err
	}
	switch {
	case s.machine != nil && s.machine.State().Stopped:
		// This stop came after the last command, so there is nothing to finish.
		return s.machine.Clear(s.braking)
	case s.machine != nil:
	case s.site.simulation != nil:
		s.machine, err = s.site.simulation.Open(s.finishing, s.config.Rig)
	default:
		h := s.site.host
		h.Ask, h.Notice = s.ask, s.log
		s.machine, err = assemble.Reopen(s.finishing, s.config.Rig, h, s.state.Parked, &s.state.Board)
	}
	return err
}

// closeMachine switches the tool and the motors off.
func (s *Show) closeMachine() error {
	if s.machine == nil {
		return nil
	}
	err := s.machine.Close()
	s.machine, s.loop = nil, nil
	return err
}

// wakesAlone reports whether the machine could start again without a person, if
// its motors were switched off now.
func (s *Show) wakesAlone() bool {
	if s.config.Rig.Machine.IsArm() && !s.state.Parked {
		return false // Anywhere but at its rest, an arm falls.
	}
	return s.caps.HomesAlone || s.state.Parked && assemble.StaysAtRest(s.config.Rig)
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
	for clock := s.site.host.Clock; ctx.Err() == nil && s.finishing.Err() == nil; clock.SleepUntil(clock.Now() + idleTick) {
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
