package journal

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"hanoibot/sim"
)

const (
	tableName    = "table"
	tableVersion = 1
	// largestTable is several times what 64 discs take, in bytes.
	largestTable = 64 << 10
)

// The file is one line, with a checksum as in the journal.
type tableRecord struct {
	Version int    `json:"v"`
	Rig     string `json:"rig"`
	sim.Snapshot
}

// SaveTable keeps a simulated machine and set, so that they outlast the process as real ones do.
func (f *Folder) SaveTable(rig Rig, table sim.Snapshot) error {
	text, err := json.Marshal(tableRecord{tableVersion, rig.ID, table})
	if err == nil {
		err = f.Replace(tableName, withChecksum(text))
	}
	if err != nil {
		// The last one is no longer true, and must not be taken for it.
		_ = f.Rename(tableName, tableName+".old")
		return fmt.Errorf("the simulated table cannot be saved: %w; free some space, or give --state a folder that can be written", err)
	}
	return nil
}

// LoadTable reads a table that was saved for one of the rigs.
func (f *Folder) LoadTable(rigs ...Rig) (*sim.Snapshot, error) {
	line, err := ReadFile(f, tableName, largestTable)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("the simulated table is missing")
	}
	if err != nil {
		return nil, fmt.Errorf("the simulated table cannot be read: %w", err)
	}
	text, ok := intact(line)
	var r tableRecord
	switch err := json.Unmarshal(text, &r); {
	case !ok:
		return nil, errors.New("the simulated table is damaged, and fails its checksum")
	case r.Version > tableVersion:
		return nil, fmt.Errorf("the simulated table is from a newer hanoi (format %d; this one knows %d)", r.Version, tableVersion)
	case r.Version != tableVersion:
		return nil, errors.New("the simulated table is damaged, and states no known format")
	case err != nil:
		return nil, fmt.Errorf("the simulated table is damaged: %w", err)
	case !slices.ContainsFunc(rigs, func(rig Rig) bool { return rig.ID == r.Rig }):
		return nil, errors.New("the simulated table is from another rig")
	}
	return &r.Snapshot, nil
}
