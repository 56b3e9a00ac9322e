package control

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"hanoibot/configs"
	"hanoibot/driver/host"
	"hanoibot/internal/control/journal"
)

// A default state folder belongs to a machine, and not to a rig's name, so that
// no edit makes the controller forget a stop or a position. This file in the
// folder says how the machine was last reached.
const ownerName = "machine.json"

// simulatedEnding sets a simulation's folder apart. No rig's name makes a folder with a dot in it.
const simulatedEnding = ".simulated"

type owner struct {
	Version int `json:"version"`
	// File is the rig's file, or its preset.
	File string `json:"file"`
	// Wires are the pins, chips or port that the joints are driven through.
	Wires []string `json:"wires"`
}

func ownerOf(rig *configs.Rig, simulated bool) owner {
	o := owner{Version: 1, File: rig.Source}
	if !slices.Contains(configs.Presets(), rig.Source) {
		o.File = resolved(rig.Source)
	}
	if simulated {
		return o
	}
	// Two machines that take turns on one port are still two, if their firmware differs.
	add := func(format string, args ...any) {
		o.Wires = append(o.Wires, string(rig.Driver.Kind)+" "+fmt.Sprintf(format, args...))
	}
	for _, wire := range rig.Wires() {
		switch port := rig.Driver.Port; {
		case !wire.Drives:
		case wire.Kind == configs.I2CWire:
			add("I2C %d %#x", rig.Driver.I2CBus, wire.Number)
		case wire.Kind != configs.PortWire:
			add("GPIO%d", wire.Number)
		case filepath.IsAbs(port) && resolved(port) != port:
			add("port %s", resolved(port))
			fallthrough
		default:
			add("port %s", port)
		}
	}
	slices.Sort(o.Wires)
	// A USB id names one board only if it ends in a serial number.
	if _, id, _ := host.FindBoard(rig.Driver.Port, "", func(string) {}); strings.Count(id, ":") > 2 {
		add("port %s", id)
	}
	return o
}

// resolved is one spelling for all the paths that lead to a file.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return path
}

// match is how well a folder fits a rig, from the least up.
type match int

const (
	noMatch match = iota
	// A folder that names no machine yet goes by its journal, or by the rig's name.
	sameButForName
	sameName
	sameWires
	sameFile
	// mayBeStopped is the same wires or the same file, with a stop that must not be missed.
	mayBeStopped
	sameFileAndWires
)

func (o owner) match(path, namedPath string, rig *configs.Rig, simulated bool) match {
	last, journalErr := journal.Peek(path)
	var theirs owner
	if text, err := os.ReadFile(filepath.Join(path, ownerName)); err != nil || json.Unmarshal(text, &theirs) != nil {
		switch {
		case path == namedPath:
			return sameName
		case journalErr == nil && last.Rig.Is(rig, simulated):
			return sameButForName
		}
		return noMatch
	}
	file := o.File == theirs.File
	wires := slices.ContainsFunc(o.Wires, func(wire string) bool { return slices.Contains(theirs.Wires, wire) })
	switch {
	case file && wires:
		return sameFileAndWires
	case !file && !wires:
		return noMatch
	case last.Stopped || journalErr != nil && !errors.Is(journalErr, fs.ErrNotExist):
		return mayBeStopped
	case file:
		return sameFile
	}
	return sameWires
}

// DefaultFolder finds the state folder of a rig's machine among the user's own,
// or else names a new one after the rig. It changes nothing.
func DefaultFolder(rig *configs.Rig, simulated bool) (string, error) {
	base, err := UserStateFolder()
	if err != nil {
		return "", fmt.Errorf("there is no folder for the journal: %w; give one with --state", err)
	}
	name, ending := rig.Name, simulatedEnding
	if !simulated {
		name, ending = journal.Identify(rig, false).Name, ""
	}
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	letters := []rune(strings.Join(append([]string{"rig"}, words...), "-"))
	stem := filepath.Join(base, "hanoi", string(letters[:min(len(letters), 60)]))

	ours, best, found := ownerOf(rig, simulated), noMatch, ""
	var taken []string
	entries, _ := os.ReadDir(filepath.Dir(stem)) // Locking a folder there says what is wrong.
	for _, entry := range entries {
		path := filepath.Join(filepath.Dir(stem), entry.Name())
		taken = append(taken, path)
		if !strings.HasPrefix(entry.Name(), "rig") || filepath.Ext(path) != ending {
			continue
		}
		if m := ours.match(path, stem+ending, rig, simulated); m > best {
			best, found = m, path
		}
	}
	if best != noMatch {
		return found, nil
	}
	found = stem + ending
	for n := 2; slices.Contains(taken, found); n++ {
		found = fmt.Sprintf("%s_%d%s", stem, n, ending)
	}
	return found, nil
}

// LockFolder locks the state folder at a path, or the machine's own if the path is empty.
func LockFolder(path string, rig *configs.Rig, simulated bool) (*journal.Folder, error) {
	if path != "" {
		return journal.Lock(path)
	}
	path, err := DefaultFolder(rig, simulated)
	if err != nil {
		return nil, err
	}
	folder, err := journal.Lock(path)
	if err != nil {
		return nil, err
	}
	text, _ := json.Marshal(ownerOf(rig, simulated)) // Text and numbers cannot fail.
	if old, _ := os.ReadFile(filepath.Join(path, ownerName)); !slices.Equal(old, text) {
		if err := folder.Replace(ownerName, text); err != nil {
			folder.Unlock()
			return nil, fmt.Errorf("the state folder cannot be written: %w; free some space, or give --state another", err)
		}
	}
	return folder, nil
}

// UserStateFolder is where this user's programs keep their state.
func UserStateFolder() (string, error) {
	if path := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(path) {
		return path, nil
	}
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return os.UserConfigDir()
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state"), err
}
