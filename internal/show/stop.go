package show

import (
	"errors"
	"fmt"

	"hanoibot/internal/control/journal"
)

// Stop brakes the machine at once, and latches. It returns nil once the stop is stored.
func (s *Show) Stop() error {
	if err := s.machine.Stop(); err != nil {
		return refusal{ErrNotSaved, fmt.Sprintf("the machine is stopped, but a restart could forget that, so switch its supply off before you reach in: %v", err)}
	}
	return nil
}

// Clear ends a stop, unless the stop button is still down.
func (s *Show) Clear() error {
	if err := s.machine.Clear(); errors.Is(err, journal.ErrNotStored) {
		return refusal{ErrNotSaved, err.Error()}
	} else if err != nil {
		return notNow(err.Error())
	}
	return nil
}

// Progressed reports whether the machine's work has gone on since the last call. It serves one caller.
func (s *Show) Progressed() bool { return s.machine.Progressed() }
