package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"

	"hanoibot/configs"
)

// handover is what a show runs with, kept for the release that follows it. By
// then the rig's file and the options may have been edited, and an upgrade may
// have brought a later program, so these keys are for good.
type handover struct {
	Source string `json:"source"`
	Text   []byte `json:"text"`
	Sim    bool   `json:"sim"`
	State  string `json:"state"`
}

// maxHandoverBytes has room for the largest rig file in base 64.
const maxHandoverBytes = 2 << 20

// writeHandover replaces an earlier handover, and no other file.
func writeHandover(con *console, path string, flags machineFlags, running *configs.Rig) error {
	if _, err := readHandover(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w; name a new file", err)
	}
	h := handover{Source: flags.Rig, Sim: flags.Sim}
	var err error
	if h.Text, err = configs.PresetText(flags.Rig); err != nil {
		h.Text, _ = readRegular(flags.Rig) // A failure shows in the comparison.
	}
	if rig, err := parseRig(con, h.Source, h.Text); err != nil || !reflect.DeepEqual(rig, running) {
		return fmt.Errorf("%s does not read the same twice; give -c a plain file, and start once it is saved", running.Source)
	}
	if h.State, err = filepath.Abs(flags.State); err != nil {
		return err
	}
	text, err := json.Marshal(h)
	if err != nil {
		return err
	}
	if err := os.WriteFile(path, text, 0o600); err != nil {
		return fmt.Errorf("%w; name a file in a folder that can be written", err)
	}
	return nil
}

func readHandover(path string) (handover, error) {
	text, err := readRegular(path)
	if err != nil {
		return handover{}, err
	}
	var h handover
	if json.Unmarshal(text, &h) != nil || h.Source == "" || len(h.Text) == 0 {
		return handover{}, fmt.Errorf("%s was not written by \"hanoi serve --handover\"", path)
	}
	return h, nil
}

// readRegular refuses a pipe or a device, which could keep it waiting.
func readRegular(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, maxHandoverBytes))
}
