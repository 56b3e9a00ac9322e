// Package simtable keeps a simulated machine and set in a file, so that they
// outlast the process as real ones do.
package simtable

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"

	"hanoibot/internal/control/journal"
	"hanoibot/sim"
)

const (
	fileName      = "table"
	formatVersion = 1
	// mostBytes is several times what 64 discs take.
	mostBytes = 64 << 10
)

// The file is the CRC-32 of this JSON as eight hex digits, a space, and the JSON.
type record struct {
	Version int    `json:"v"`
	Rig     string `json:"rig"`
	sim.Snapshot
}

// Save replaces the table at a stroke. It does not sync: the table has to
// outlast a killed process, and no real power cut.
func Save(disk journal.Disk, rig journal.Rig, table sim.Snapshot) error {
	text, err := json.Marshal(record{formatVersion, rig.ID, table})
	var file journal.File
	if err == nil {
		file, err = disk.Create(fileName + ".new")
	}
	if err == nil {
		_, err = fmt.Fprintf(file, "%08x %s\n", crc32.ChecksumIEEE(text), text)
		err = errors.Join(err, file.Close())
	}
	if err == nil {
		err = disk.Rename(fileName+".new", fileName)
	}
	if err != nil {
		// The last one is no longer true, and must not be taken for it.
		SetAside(disk)
		return fmt.Errorf("the simulated table cannot be saved: %w; free some space, or give --state a folder that can be written", err)
	}
	return nil
}

// SetAside keeps any saved table from being read again.
func SetAside(disk journal.Disk) { _ = disk.Rename(fileName, fileName+".old") }

// Load reads the rig's table.
func Load(disk journal.Disk, rig journal.Rig) (sim.Snapshot, error) {
	file, err := disk.Open(fileName)
	if errors.Is(err, fs.ErrNotExist) {
		return sim.Snapshot{}, errors.New("the simulated table is missing")
	}
	var line []byte
	if err == nil {
		line, err = io.ReadAll(io.LimitReader(file, mostBytes))
		_ = file.Close()
	}
	if err != nil {
		return sim.Snapshot{}, fmt.Errorf("the simulated table cannot be read: %w", err)
	}
	sum, text, _ := bytes.Cut(bytes.TrimSpace(line), []byte(" "))
	var r record
	switch err := json.Unmarshal(text, &r); {
	case string(sum) != fmt.Sprintf("%08x", crc32.ChecksumIEEE(text)):
		return sim.Snapshot{}, errors.New("the simulated table is damaged, and fails its checksum")
	case r.Version > formatVersion:
		return sim.Snapshot{}, fmt.Errorf("the simulated table is from a newer hanoi (format %d; this one knows %d)", r.Version, formatVersion)
	case r.Version != formatVersion:
		return sim.Snapshot{}, errors.New("the simulated table is damaged, and states no known format")
	case err != nil:
		return sim.Snapshot{}, fmt.Errorf("the simulated table is damaged: %w", err)
	case r.Rig != rig.ID:
		return sim.Snapshot{}, errors.New("the simulated table is from another rig")
	}
	return r.Snapshot, nil
}
