package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"

	"hanoibot/configs"
	"hanoibot/internal/files"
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

// writeHandover replaces an earlier handover, and no other file.
func writeHandover(con *console, path string, flags machineFlags, running *configs.Rig) error {
	if err := files.CheckOutput(path, handoverKind, flags.State); err != nil {
		return err
	}
	h := handover{Source: flags.Rig, Sim: flags.Sim}
	var err error
	if h.Text, err = configs.PresetText(flags.Rig); err != nil {
		h.Text, _ = files.ReadStart(flags.Rig) // A failure shows in the comparison.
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
	if info, statErr := os.Stat(path); statErr == nil && !info.Mode().IsRegular() {
		err = os.WriteFile(path, text, 0o600) // A pipe or a device must stay what it is.
	} else {
		err = files.Replace(files.Target(path), text, 0o600)
	}
	if err != nil {
		return fmt.Errorf("%w; name a file in a folder that can be written", err)
	}
	return nil
}

func readHandover(path string) (handover, error) {
	text, err := files.ReadStart(path)
	if err != nil {
		return handover{}, err
	}
	h, ok := parseHandover(text)
	if !ok {
		return handover{}, fmt.Errorf("%s was not written by \"hanoi serve --handover\"", path)
	}
	return h, nil
}

func parseHandover(text []byte) (h handover, ok bool) {
	err := json.Unmarshal(text, &h)
	return h, err == nil && h.Source != "" && len(h.Text) > 0
}
