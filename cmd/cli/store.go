package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"

	"hanoibot/configs"
	"hanoibot/internal/control/journal"
	"hanoibot/planner/puzzle"
)

// store is a rig's state folder, locked, and what its journal said.
type store struct {
	// folder and journal are nil for a simulated run without --state.
	folder  *journal.Folder
	journal *journal.Journal
	rig     journal.Rig

	// last is the journal's state if found is true. It may be another rig's.
	last  journal.State
	found bool
	// damage is why a journal that is there cannot be read.
	damage error
}

func (f machineFlags) openStore(rig *configs.Rig) (*store, error) {
	s := &store{rig: journal.Identify(rig, f.simulates(rig))}
	path := f.State
	if path == "" && f.simulates(rig) {
		return s, nil
	}
	var err error
	if path == "" {
		if path, err = defaultStateFolder(s.rig.Name); err != nil {
			return nil, refuse(fmt.Errorf("there is no folder for the journal: %w; give one with --state", err))
		}
	}
	if s.folder, err = journal.Lock(path); err != nil {
		return nil, refuse(err)
	}
	s.journal = journal.New(s.folder)
	s.journal.Background = true
	s.last, err = s.journal.Read()
	if s.found = err == nil; !s.found && !errors.Is(err, fs.ErrNotExist) {
		s.damage = fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func (s *store) close() {
	if s.folder != nil {
		_ = s.journal.Close() // Whoever wrote a record has waited for it.
		s.folder.Unlock()
	}
}

// ours reports whether the journal holds a state of this rig.
func (s *store) ours() bool { return s.found && s.last.Rig.ID == s.rig.ID }

// untrusted says why the journal that is there tells nothing about this rig, or returns nil.
func (s *store) untrusted() error {
	if s.found && !s.ours() {
		if s.last.Rig.Name == s.rig.Name {
			return fmt.Errorf("%s: the journal is from another rig called %q, whose set or machine is not this one's", s.folder.Path, s.last.Rig.Name)
		}
		return fmt.Errorf("%s: the journal is from another rig, %q, and this is %q", s.folder.Path, s.last.Rig.Name, s.rig.Name)
	}
	return s.damage
}

// fresh is the state for a run that starts anew. A stop outlasts any run.
func (s *store) fresh() journal.State {
	state := journal.State{Rig: s.rig, Stopped: s.last.Stopped}
	if s.ours() {
		state.Parked, state.Board = s.last.Parked, s.last.Board
	}
	return state
}

// latch records a stop outside a run. With no run on record, the state is a
// finished one at the given position.
func (s *store) latch(position puzzle.Position) error {
	// A damaged journal keeps every run from starting as it is.
	if s.journal == nil || s.damage != nil {
		return nil
	}
	if !s.found {
		s.last = journal.State{Rig: s.rig, Position: position, Goal: position}
	}
	s.last.Stopped, s.last.Parked = true, false
	return s.journal.Write(s.last)
}

// defaultStateFolder gives each rig's name a folder among the user's own.
func defaultStateFolder(rigName string) (string, error) {
	words := strings.FieldsFunc(strings.ToLower(rigName), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	name := []rune(strings.Join(append([]string{"rig"}, words...), "-"))
	base, err := userStateFolder()
	return filepath.Join(base, "hanoi", string(name[:min(len(name), 60)])), err
}

func userStateFolder() (string, error) {
	if path := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(path) {
		return path, nil
	}
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return os.UserConfigDir()
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state"), err
}
