package control

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"hanoibot/driver/host"
	"hanoibot/internal/control/journal"
)

const (
	factsName    = "facts.json"
	factsVersion = 1
	// freshFor is too short for another job, such as a print.
	freshFor = 5 * time.Minute
)

type storedFacts struct {
	Version int               `json:"version"`
	Backend string            `json:"back_end"`
	Facts   map[string]string `json:"facts"`
}

// memory is the back end's on hardware. A file that is damaged, newer or another
// back end's holds no facts, so that a person is asked again.
func (c *Controller) memory() *host.Memory {
	folder, backend := c.config.Folder, string(c.config.Rig.Driver.Kind)
	memory := &host.Memory{Store: func(facts map[string]string) error {
		text, _ := json.Marshal(storedFacts{factsVersion, backend, facts}) // Text and numbers cannot fail.
		if err := folder.Replace(factsName, text); err != nil {
			return fmt.Errorf("%s cannot be written: %w; free some space, or give --state a folder that can be written", factsName, err)
		}
		return nil
	}}
	var stored storedFacts
	text, _ := journal.ReadFile(folder, factsName, 64<<10)
	if json.Unmarshal(text, &stored) == nil && stored.Version == factsVersion && stored.Backend == backend {
		memory.Facts = stored.Facts
	}
	if file, err := os.Stat(filepath.Join(folder.Path, factsName)); err == nil && c.config.Attended {
		memory.Stale = time.Since(file.ModTime()).Abs() > freshFor
	}
	return memory
}
