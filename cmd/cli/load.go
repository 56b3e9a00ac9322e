package cli

import (
	"cmp"
	"os"

	"hanoibot/configs"
	"hanoibot/internal/setup/teach"
)

// loadRig reads the rig that a user named, and says so when a preset hides a
// file of the same name. Its errors are marked as bad input.
func loadRig(con *console, fileOrPreset string) (*configs.Rig, error) {
	if _, err := configs.PresetText(fileOrPreset); err == nil {
		if info, err := os.Stat(fileOrPreset); err == nil && !info.IsDir() {
			con.note("%[1]s means the preset; for the file of that name, write ./%[1]s", fileOrPreset)
		}
	}
	rig, err := configs.Load(fileOrPreset, con.backends...)
	if err != nil {
		return nil, refuse(err)
	}
	rig.Name = cmp.Or(rig.Name, rig.Source)
	return rig, nil
}

// parseRig is loadRig for a rig's text.
func parseRig(con *console, source string, text []byte) (*configs.Rig, error) {
	rig, err := configs.Parse(source, text, con.backends...)
	if err != nil {
		return nil, refuse(err)
	}
	rig.Name = cmp.Or(rig.Name, rig.Source)
	return rig, nil
}

// openLesson reads a rig file that is to be taught.
func openLesson(con *console, path string) (*teach.Lesson, error) {
	lesson, err := teach.Open(path, con.backends)
	if err != nil {
		return nil, refuse(err)
	}
	return lesson, nil
}
