package show

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"hanoibot/driver"
	"hanoibot/internal/control"
	"hanoibot/internal/control/assemble"
	"hanoibot/internal/control/journal"
	"hanoibot/planner"
	"hanoibot/planner/puzzle"
)

const (
	firstRetry, lastRetry = 5 * time.Second, time.Minute
	// mostStrikes is how often the machine may move and fail, with no move made
	// in between, before it waits for a person. Each try could be doing harm.
	mostStrikes = 3
)

// worker is the control goroutine's own, apart from buttons.
type worker struct {
	site    *site
	journal *journal.Journal
	state   journal.State
	// overruled says that the journal on the disk is damaged, or another rig's.
	overruled bool
	// heading is the goal of the last tower, which a challenge only interrupts.
	heading puzzle.Position

	buttons        atomic.Pointer[assemble.Buttons]
	releaseButtons func()
	// machine is nil while the driver is closed, and so is loop, the last run on it.
	machine driver.Driver
	loop    *control.Loop
	// speed is the setting that the last run was planned with.
	speed float64

	resting                           bool
	restFrom, idleFrom, retryAt, wait time.Duration
	backOff                           time.Duration
	strikes                           int
	// repeated is why the driver would not open last time, which is logged once.
	repeated string
}

// work does one job, and deals with its fault.
func (s *Show) work(next job) error {
	err := s.openMachine()
	opened := err == nil
	if opened {
		s.repeated = ""
		if next == homeJob {
			err = s.home()
		} else {
			err = s.play()
		}
	}
	completed := err == nil
	s.active.Store(nil)
	s.idleFrom = s.site.host.Clock.Now()
	if err != nil {
		// A first Interrupt ends homing at once, and no disc is the worse for it.
		harmless := s.finishing.Err() != nil && s.braking.Err() == nil && !s.latch.holds() && errors.Is(err, driver.ErrStopped)
		if harmless {
			err = nil
		}
		if err = errors.Join(err, s.closeMachine()); err != nil {
			s.fault(err, opened)
		}
	}
	s.update(func() {
		s.motion.end(completed)
		s.busy = false
		if s.placed == nil {
			s.position = s.state.Position
			s.settleRound()
		}
	})
	return err
}

func (s *Show) home() error {
	if err := s.prepare(s.state.Goal); err != nil {
		return err
	}
	if err := s.after(s.loop.Home(s.finishing)); err != nil {
		return err
	}
	return s.after(s.loop.Park(s.braking))
}

// play goes on with a round until it ends, or until the show has to stand still.
func (s *Show) play() error {
	for {
		s.resting = false
		round := s.takeRound()
		if err := s.prepare(round.solution.To()); err != nil {
			s.update(func() { s.round = nil })
			return err
		}
		earlier := round.solution.Len() - solve(s.state.Position, round.solution.To()).Len()
		if !s.loop.Homed() {
			if err := s.after(s.loop.Home(s.finishing)); err != nil {
				return err
			}
			if !s.mayPlay() {
				break
			}
		}
		if err := s.after(s.loop.Run(s.braking, s.moved)); !errors.Is(err, control.ErrYielded) {
			return s.reword(err, earlier)
		}
		if !s.mayPlay() {
			break
		}
	}
	return s.after(s.loop.Park(s.braking))
}

// prepare plans from where the discs are, and makes that run the one that a stop reaches.
func (s *Show) prepare(goal puzzle.Position) error {
	s.mu.Lock()
	s.speed = s.Settings.Speed
	s.mu.Unlock()
	s.site.setPace(s.speed)
	plan, err := s.plan(s.state.Position, goal, s.speed)
	if err != nil {
		return err
	}
	made := false
	safety := control.Safety{
		Journal: s.journal, State: s.state, Attended: true,
		Engaged: s.buttons.Load().Engaged, Waiting: s.whileHeld, Notice: s.log,
		Changed: func(p control.Progress) {
			if made {
				s.progressed(p)
			}
		},
	}
	safety.State.Stopped = s.latch.holds()
	if s.loop == nil {
		s.loop = control.New(s.machine, s.site.host.Clock, plan, safety)
	} else {
		s.loop = s.loop.Next(plan, safety)
	}
	made = true
	if s.active.Store(s.loop); s.latch.holds() {
		s.loop.Stop()
	}
	return nil
}

func (s *Show) plan(from, to puzzle.Position, speed float64) (*planner.Plan, error) {
	solution, err := puzzle.Solve(from, to)
	if err != nil {
		return nil, err
	}
	return planner.New(s.config.Rig, s.caps, solution, planner.Options{Speed: min(speed, 1)})
}

// after takes over what the run knows, and passes its error on.
func (s *Show) after(err error) error {
	s.state = s.loop.State()
	return err
}

func (s *Show) progressed(p control.Progress) {
	s.update(func() {
		if s.phase = Solving; p.Command.Kind == "" {
			s.phase, p.Joints = Homing, s.caps.Home
		}
		s.Counts.Retries += p.Retries - min(p.Retries, s.motion.progress.Retries)
		s.motion.follow(p, s.site.pace)
		if s.placed == nil {
			s.position, s.leftS = p.Position, p.LeftS/s.site.pace
		}
	})
}

func (s *Show) moved(control.Progress) {
	s.strikes, s.backOff = 0, 0
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Counts.Moves++
	s.detail = ""
	if next, _, _ := s.decide(); next != playJob || s.Settings.Speed != s.speed || !s.roundGoesOn() {
		s.loop.Yield()
	}
}

// fault decides whether the show tries again by itself, now that the driver is closed.
func (s *Show) fault(err error, opened bool) {
	text := err.Error()
	isNews := opened || text != s.repeated
	if isNews {
		s.log(text)
	}
	if opened {
		s.strikes++
	} else {
		s.repeated = text
	}
	s.backOff = min(max(firstRetry, 2*s.backOff), lastRetry)
	s.retryAt = s.site.host.Clock.Now() + s.backOff
	s.update(func() {
		if s.placed != nil {
			return // The operator has ended the run.
		}
		if isNews {
			s.Counts.Faults++
		}
		s.detail = text
		switch {
		case s.state.Doubt() != "":
			s.hold = Attention
			s.weighDoubt()
		case errors.Is(err, errDeclined):
			s.hold = Waiting
		case s.strikes >= mostStrikes:
			s.hold, s.detail = Attention, fmt.Sprintf("the machine has failed %d times in a row, and waits for Start: %s", s.strikes, text)
		}
	})
	signal(s.saveWanted)
}
