package journal

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync"
	"time"
)

const (
	fileName = "journal"
	// setAsideName keeps a journal that was overruled, until the next one is.
	setAsideName = "journal.old"
	// rewriteAt is the size at which the file starts again with one record.
	// Appending is gentler on a flash card than rewriting, so this is rare.
	rewriteAt = 256 << 10
	// syncPatience is how long a disk may take, with the tool on, before it counts as dead.
	syncPatience = 10 * time.Second
)

// Disk is one folder, of which only what has been synced outlasts a power cut.
type Disk interface {
	Open(name string) (io.ReadCloser, error)
	// Create makes a file, or empties it.
	Create(name string) (File, error)
	Rename(from, to string) error
	// Sync makes the folder's names last.
	Sync() error
}

// File is a file that is being written.
type File interface {
	io.WriteCloser
	Sync() error
}

// errDamaged marks a journal that is there, and cannot be trusted.
var errDamaged = errors.New("the journal is damaged")

// Journal reads and writes one folder's journal. Apart from RecordStop, it
// belongs to one goroutine.
type Journal struct {
	// Background has records synced while the caller goes on. Without it they
	// are synced when they are waited for, which is exactly repeatable.
	Background bool

	mu sync.Mutex
	// last is the state that was last begun, or nil before the first and after Close.
	last *State

	disk   Disk
	file   File // nil until the first record
	size   int
	number uint64

	// finish completes the record that is on its way.
	finish func() error
	// err is the first failure. After one, the file's end is not to be built on.
	err error
}

// New reads and writes nothing yet.
func New(disk Disk) *Journal { return &Journal{disk: disk} }

// Read returns the last state. Its error is [fs.ErrNotExist] if there has never
// been one. Any other says that there is one that cannot be known.
func (j *Journal) Read() (State, error) {
	file, err := j.disk.Open(fileName)
	if errors.Is(err, fs.ErrNotExist) {
		// A cut between setting one aside and starting the next leaves this.
		if old, oldErr := j.disk.Open(setAsideName); oldErr == nil {
			_ = old.Close()
			return State{}, fmt.Errorf("%w: it is missing, though there has been one", errDamaged)
		}
		return State{}, err
	}
	var text []byte
	if err == nil {
		text, err = io.ReadAll(io.LimitReader(file, 2*rewriteAt+1))
		_ = file.Close()
	}
	if err == nil && len(text) > 2*rewriteAt {
		err = errors.New("it is larger than a journal ever grows")
	}
	var state State
	if err == nil {
		state, err = parse(text)
	}
	if newer, ok := errors.AsType[newerFormat](err); ok {
		return State{}, newer
	}
	if err != nil {
		return State{}, fmt.Errorf("%w: %w", errDamaged, err)
	}
	return state, nil
}

// SetAside keeps a journal that is about to be overruled under another name.
func (j *Journal) SetAside() error {
	// Otherwise later records would follow the open file to its new name.
	if err := j.Close(); err != nil {
		return err
	}
	if err := j.disk.Rename(fileName, setAsideName); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return failed(err)
	}
	return nil
}

// Write returns once the state is on the disk.
func (j *Journal) Write(s State) error {
	j.Begin(s)
	return j.Wait()
}

// Begin starts to write the state, after whatever was begun before. Wait reports its errors.
func (j *Journal) Begin(s State) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.begin(s)
}

// RecordStop adds a stop to the last state, if it still holds by then. It is for
// the moments in which the journal's own goroutine is braking the machine, and
// waits for nothing. Without Background it does nothing.
func (j *Journal) RecordStop(holds func() bool) {
	if !j.Background {
		return
	}
	go func() {
		j.mu.Lock()
		defer j.mu.Unlock()
		if j.last != nil && !j.last.Stopped && holds() {
			j.last.Stopped = true
			j.begin(*j.last)
		}
	}()
}

func (j *Journal) begin(s State) {
	if j.wait() != nil {
		return
	}
	j.last = &s
	j.number++
	line := encode(j.number, s)
	if !j.Background {
		j.finish = func() error { return j.store(line) }
		return
	}
	done := make(chan error, 1)
	go func() { done <- j.store(line) }()
	j.finish = func() error {
		select {
		case err := <-done:
			return err
		case <-time.After(syncPatience):
			return errNoAnswer
		}
	}
}

var errNoAnswer = fmt.Errorf("the disk has not answered for %v", syncPatience)

// Wait returns once all that was begun is on the disk.
func (j *Journal) Wait() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.wait()
}

func (j *Journal) wait() error {
	if finish := j.finish; finish != nil {
		j.finish = nil
		if err := finish(); err != nil {
			j.err = failed(err)
		}
	}
	return j.err
}

func failed(err error) error {
	return fmt.Errorf("the journal cannot be written: %w; free some space, or give --state a folder that can be written", err)
}

// Close waits for the last record.
func (j *Journal) Close() error {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.last = nil
	err := j.wait()
	// A write that never answered still has the file.
	if !errors.Is(err, errNoAnswer) && j.file != nil {
		_ = j.file.Close() // All of it has been synced, or has failed.
		j.file = nil
	}
	return err
}

func (j *Journal) store(line []byte) error {
	if j.file != nil && j.size < rewriteAt {
		return j.append(line)
	}
	// A new file also leaves behind any torn end of the old one.
	const newName = fileName + ".new"
	file, err := j.disk.Create(newName)
	if err != nil {
		return err
	}
	if j.file != nil {
		_ = j.file.Close()
	}
	j.file, j.size = file, 0
	if err := j.append(line); err != nil {
		return err
	}
	if err := j.disk.Rename(newName, fileName); err != nil {
		return err
	}
	return j.disk.Sync()
}

func (j *Journal) append(line []byte) error {
	j.size += len(line)
	if _, err := j.file.Write(line); err != nil {
		return err
	}
	return j.file.Sync()
}
