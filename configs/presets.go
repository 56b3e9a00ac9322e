package configs

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"

	"hanoibot/configs/internal/message"
	"hanoibot/configs/internal/spelling"
)

//go:embed presets/*.toml
var presetFiles embed.FS

// Presets returns the names of the embedded rigs, in alphabetical order.
func Presets() []string {
	files, _ := fs.ReadDir(presetFiles, "presets") // embedded, so it cannot fail
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = strings.TrimSuffix(file.Name(), ".toml")
	}
	return names
}

// PresetText returns the TOML of an embedded rig.
func PresetText(name string) ([]byte, error) {
	text, err := presetFiles.ReadFile("presets/" + name + ".toml")
	if err != nil {
		return nil, fmt.Errorf("no preset is called %s; %s", message.Quote(name), offerPresets(name))
	}
	return text, nil
}

// offerPresets is the remedy for a name that is not a preset's.
func offerPresets(typed string) string {
	all := strings.Join(Presets(), ", ")
	if near := spelling.Nearest(strings.TrimSuffix(typed, ".toml"), Presets()); near != "" {
		return fmt.Sprintf("did you mean the preset %s? The presets are %s", near, all)
	}
	return "the presets are " + all
}
