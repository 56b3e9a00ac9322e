package proof

import (
	"bytes"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"syscall"

	"hanoibot/internal/control/journal"
)

// diskOp is one call that changes the disk.
type diskOp string

// The calls.
const (
	Create     diskOp = "create"
	Write      diskOp = "write"
	SyncFile   diskOp = "sync"
	Rename     diskOp = "rename"
	Remove     diskOp = "remove"
	SyncFolder diskOp = "sync folder"
)

// memDisk is a journal's disk in memory. It can fail, and a power cut takes what
// was not synced. The zero value is an empty one.
type memDisk struct {
	// Before, if set, is called before each change.
	Before func(diskOp)
	// Full lets half of a write through, and ReadOnly no change at all.
	Full, ReadOnly bool

	names map[string]*file
	// earlier holds the names as they were before each change since the folder was synced.
	earlier []map[string]*file
}

type file struct {
	disk   *memDisk
	data   []byte
	synced int
}

// Cut loses the power. Some of the changes to names that were not synced are
// undone, the latest first, and each file keeps a part of its unsynced tail.
func (d *memDisk) Cut(random *rand.Rand) {
	if kept := random.IntN(len(d.earlier) + 1); kept < len(d.earlier) {
		d.names = d.earlier[kept]
	}
	d.earlier = nil
	// One draw serves every file, since a map has no order to repeat.
	share, zeros := [...]float64{0, 1, random.Float64()}[random.IntN(3)], random.IntN(2) == 0
	for _, f := range d.names {
		end := f.synced + int(share*float64(len(f.data)-f.synced))
		if zeros {
			clear(f.data[end:]) // The length reached the disk, and the data did not.
		} else {
			f.data = f.data[:end]
		}
		f.synced = len(f.data)
	}
}

// Synced is a copy that holds only what no power cut can take.
func (d *memDisk) Synced() *memDisk {
	names := d.names
	if len(d.earlier) > 0 {
		names = d.earlier[0]
	}
	synced := &memDisk{names: map[string]*file{}}
	for name, f := range names {
		synced.names[name] = &file{synced, bytes.Clone(f.data[:f.synced]), f.synced}
	}
	return synced
}

func (d *memDisk) begin(op diskOp) error {
	if d.Before != nil {
		d.Before(op)
	}
	if d.ReadOnly {
		return syscall.EROFS
	}
	return nil
}

func (d *memDisk) changeNames() {
	d.earlier = append(d.earlier, maps.Clone(d.names))
	if d.names == nil {
		d.names = map[string]*file{}
	}
}

// Open reads a file as it is now, synced or not.
func (d *memDisk) Open(name string) (io.ReadCloser, error) {
	if f := d.names[name]; f != nil {
		return io.NopCloser(bytes.NewReader(f.data)), nil
	}
	return nil, fs.ErrNotExist
}

// Create makes a file. One that is there loses its data at once, and for good.
func (d *memDisk) Create(name string) (journal.File, error) {
	if err := d.begin(Create); err != nil {
		return nil, err
	}
	if d.names[name] == nil {
		d.changeNames()
		d.names[name] = new(file)
	}
	*d.names[name] = file{disk: d}
	return d.names[name], nil
}

// Rename replaces one file by another.
func (d *memDisk) Rename(from, to string) error {
	if err := d.begin(Rename); err != nil {
		return err
	}
	if d.names[from] == nil {
		return fs.ErrNotExist
	}
	d.changeNames()
	d.names[to] = d.names[from]
	delete(d.names, from)
	return nil
}

// Remove deletes a file.
func (d *memDisk) Remove(name string) error {
	if d.names[name] == nil {
		return fs.ErrNotExist
	}
	err := d.begin(Remove)
	if err == nil {
		d.changeNames()
		delete(d.names, name)
	}
	return err
}

// Sync makes the names last.
func (d *memDisk) Sync() error {
	err := d.begin(SyncFolder)
	if err == nil {
		d.earlier = nil
	}
	return err
}

func (f *file) Write(data []byte) (int, error) {
	err := f.disk.begin(Write)
	if err != nil {
		return 0, err
	}
	if f.disk.Full {
		data, err = data[:len(data)/2], syscall.ENOSPC
	}
	f.data = append(f.data, data...)
	return len(data), err
}

func (f *file) Sync() error {
	err := f.disk.begin(SyncFile)
	if err == nil {
		f.synced = len(f.data)
	}
	return err
}

func (f *file) Close() error { return nil }
