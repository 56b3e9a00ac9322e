package show

import (
	"errors"
	"fmt"
	"io/fs"

	"hanoibot/internal/control"
	"hanoibot/internal/control/journal"
	"hanoibot/planner/puzzle"
)

// readJournal finds out where the discs are, and whether the show starts by itself.
func (s *Show) readJournal() {
	s.openJournal()
	last, err := s.journal.Read()
	start := s.tower.Solution().From()
	s.state = journal.State{Rig: journal.Identify(s.config.Rig, s.config.Simulated), Position: start, Goal: start, Stopped: last.Stopped}
	if last.Stopped {
		s.latch.Store(latched)
	}
	found := err == nil
	if found && last.Rig.ID != s.state.Rig.ID {
		err = fmt.Errorf("the journal is from another rig, %q, or from this one before its set or machine changed", last.Rig.Name)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.overruled, s.hold, s.doubt = true, Attention, fmt.Sprintf("%v; look at the set, and say where the discs are", err)
		s.log(s.config.Folder.Path + ": " + s.doubt)
		return
	}
	if found {
		s.state, s.heading = last, last.Goal
	}
	s.Settings.Discs = min(s.Settings.Discs, s.state.Position.Discs())
	switch {
	case s.config.Simulated:
		// Its set is about to be built from this very position, which leaves no doubt.
		s.state.Carrying, s.state.Suspect = puzzle.Move{}, ""
	case s.state.Doubt() != "":
		s.hold = Attention
		s.weighDoubt()
	case !found || !s.Settings.CarryOn || !s.Running || last.Stopped:
		s.hold, s.detail = Waiting, "check that the discs stand as drawn and that hands are clear, and press Start"
	}
}

// weighDoubt says who has to settle the doubt that there is.
func (s *Show) weighDoubt() {
	if s.state.Suspect == "" && control.CanProbe(s.tower, s.caps) {
		s.detail = s.state.Doubt() + " Say where the discs are, or press Start to have the machine feel for it."
	} else {
		s.doubt = s.state.Doubt() + " Put every disc on a peg, and say where they are."
	}
}

func (s *Show) openJournal() {
	s.journal = journal.New(s.config.Folder)
	s.journal.Background = true
}

// renewJournal gives a disk that has failed another chance, in a new file.
func (s *Show) renewJournal() {
	if s.journal.Wait() != nil {
		_ = s.journal.Close() // Its failure has been logged.
		s.openJournal()
	}
}

// record writes the state between runs. If that fails, so does the next run,
// before it moves.
func (s *Show) record() {
	if s.overruled {
		return // Such a journal keeps the machine still by itself.
	}
	s.renewJournal()
	if err := s.journal.Write(s.state); err != nil {
		s.log(err.Error())
	}
}

// SetPosition takes the operator's word for where the discs are. Their hands have
// been in the machine, so the show then waits for Start. A stopped move is abandoned.
func (s *Show) SetPosition(position puzzle.Position) error {
	if have := len(s.config.Rig.Set.DiscDiametersMM); position.Discs() > have {
		return fmt.Errorf("the position has %d discs, and the set has %d; use at most %[2]d", position.Discs(), have)
	}
	var err error
	s.update(func() {
		if held := s.motion.progress.Stopped && s.latch.holds(); s.busy && !held {
			err = notNow("the machine is at work; pause or stop it, and then say where the discs are")
			return
		}
		if position.Discs() != s.position.Discs() {
			s.Settings.Discs, s.queue = position.Discs(), nil
		}
		s.placed, s.position, s.round, s.homeWanted = &position, position, nil, false
		s.hold, s.doubt, s.detail = Waiting, "", "check that hands are clear, and press Start"
	})
	signal(s.saveWanted)
	return err
}

// takePosition carries out SetPosition.
func (s *Show) takePosition() (err error) {
	s.mu.Lock()
	placed := s.placed
	s.placed = nil
	s.mu.Unlock()
	if placed == nil {
		return nil
	}
	if s.overruled {
		if err := s.journal.SetAside(); err != nil {
			s.log(err.Error())
		}
		s.overruled = false
	}
	s.state.Position, s.state.Goal, s.state.Carrying, s.state.Suspect = *placed, *placed, puzzle.Move{}, ""
	s.record()
	if !s.config.Simulated {
		return nil
	}
	_ = s.leaveSite() // This simulation is thrown away, with whatever it has to complain of.
	s.resting, s.retryAt, s.idleFrom = false, 0, 0
	if s.site, err = s.newSite(*placed); err != nil {
		return err
	}
	return s.watchButtons()
}
