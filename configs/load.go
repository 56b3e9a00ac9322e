package configs

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"hanoibot/configs/internal/message"
)

const maxFileBytes = 1 << 20

// Load reads a preset or a file. A preset's bare name always means the
// preset, whatever the working directory holds; "./desk" is a file.
//
// The rig may name any of the back ends, and keeps the list. With none, it may
// name any kind, and the keys and checks that belong to a back end are passed over.
func Load(fileOrPreset string, backends ...Backend) (*Rig, error) {
	text, err := PresetText(fileOrPreset)
	if err != nil {
		if text, err = readStart(fileOrPreset); err != nil {
			return nil, explainUnreadable(fileOrPreset, err)
		}
	}
	return Parse(fileOrPreset, text, backends...)
}

// readStart reads no more than shows that a file is too large. Asking for the
// size would not do: a pipe has none, and may never end.
func readStart(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, maxFileBytes+1))
}

func explainUnreadable(path string, err error) error {
	shown := message.Printable(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // without the path, which may not be safe to print
	}
	if path == "" {
		return fmt.Errorf("the rig's name is empty; name a file or a preset (%s)", offerPresets(path))
	}
	if info, statErr := os.Stat(path); statErr == nil && info.IsDir() {
		return fmt.Errorf("%s: this is a directory; name a rig file", shown)
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: cannot be read: %w; check the path and its permissions", shown, err)
	}
	remedy := "check the path"
	if filepath.Base(path) == path {
		remedy = "nor is it a preset; " + offerPresets(path)
	}
	// Windows hides these endings, and Notepad adds the second.
	for _, ending := range []string{".toml", ".txt"} {
		if _, statErr := os.Stat(path + ending); statErr == nil {
			remedy = "did you mean " + shown + ending + "?"
		}
	}
	return fmt.Errorf("%s: %w; %s", shown, fs.ErrNotExist, remedy)
}

// Parse reads a rig from TOML, and calls it source in messages. The error
// lists every fault, one to a line, as "source:line: key: cause; remedy".
func Parse(source string, text []byte, backends ...Backend) (*Rig, error) {
	source = message.Printable(source)
	if len(text) > maxFileBytes {
		return nil, fmt.Errorf("%s: the file is larger than the limit of 1 MiB; check that it is a rig file", source)
	}
	rig := new(Rig)
	report := specFor(backends).Decode(text, rig)
	if d := rig.Driver; d != nil {
		d.Backends = backends
		rules := d.Rules(d.Kind)
		d.Baud, d.Address = cmp.Or(d.Baud, rules.Baud), cmp.Or(d.Address, rules.Address)
	}
	decoded := report.Err(source) == nil
	checkGeometry(*rig, report)
	rig.Source = source
	if err := report.Err(source); err != nil {
		if decoded && onlyMisplaced(rig, report.Keys()) {
			err = misplacedError{err, rig}
		}
		return nil, err
	}
	return rig, nil
}

// Validate holds a rig that was built or changed in Go to the rules for a
// file. It lists every fault, one to a line, and leaves the rig unchanged.
func (r *Rig) Validate() error {
	var sound Rig
	var backends []Backend
	if r.Driver != nil {
		backends = r.Driver.Backends
	}
	report := specFor(backends).Check(r, &sound)
	if sound.Driver != nil {
		sound.Driver.Backends = backends
	}
	checkGeometry(sound, report)
	return report.Err(message.Printable(cmp.Or(r.Source, "rig")))
}
