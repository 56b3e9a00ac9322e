package journal

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"sync"
	"sync/atomic"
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
	Remove(name string) error
	// Sync makes the folder's names last.
	Sync() error
}

// File is a file that is being written.
type File interface {
	io.WriteCloser
	Sync() error
}

// ReadFile reads a whole file, and refuses one that is larger than a limit.
func ReadFile(disk Disk, name string, mostBytes int) ([]byte, error) {
	file, err := disk.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, int64(mostBytes)+1))
	if len(text) > mostBytes {
		return nil, fmt.Errorf("it is larger than %d KiB, which it never grows to", mostBytes>>10)
	}
	return text, err
}

var (
	// ErrNotStored is the error of a record that is not on the disk.
	ErrNotStored = errors.New("the journal cannot be written")
	// errDamaged marks a journal that is there, and cannot be trusted.
	errDamaged  = errors.New("the journal is damaged")
	errNoAnswer = fmt.Errorf("the disk has not answered for %v", syncPatience)
)

// Journal reads and writes one folder's journal. Begin, Wait and Write may be
// called from any goroutine, and records are written in the order of their Begin.
type Journal struct {
	// Background has records synced while the caller goes on. Without it they
	// are synced when they are waited for, which is exactly repeatable.
	Background bool

	disk   Disk
	marked atomic.Bool

	mu     sync.Mutex
	number uint64
	// finish writes the last record that was begun, once, and done is closed after that.
	finish func() error
	done   chan struct{}

	// These belong to the record that is being written. The file is nil when the next has to start a new one.
	file File
	size int
}

// New reads and writes nothing yet.
func New(disk Disk) *Journal { return &Journal{disk: disk, finish: func() error { return nil }} }

// Read returns the last state. Its error is [fs.ErrNotExist] if there has never
// been one. Any other says that there is one that cannot be known. Even with an
// error, Stopped, Cleared and Incomplete say what can still be told.
func (j *Journal) Read() (State, error) {
	var state State
	text, err := ReadFile(j.disk, fileName, 2*rewriteAt)
	switch {
	case err == nil:
		if state, err = parse(text); err != nil {
			state.Stopped = lastSoundRecordIsStopped(text) && !Marked(j.disk, lacksClear)
		}
	case !errors.Is(err, fs.ErrNotExist):
	case Marked(j.disk, setAsideName):
		// A cut between setting one aside and starting the next leaves this.
		err = errors.New("it is missing, though there has been one")
	default:
		return j.withMarks(state), err
	}
	if newer, ok := errors.AsType[newerFormat](err); ok {
		err = newer
	} else if err != nil {
		err = fmt.Errorf("%w: %w", errDamaged, err)
	}
	return j.withMarks(state), err
}

// SetAside keeps a journal that is about to be overruled under another name.
func (j *Journal) SetAside() error {
	// Otherwise later records would follow the open file to its new name.
	if err := j.Close(); errors.Is(err, errNoAnswer) {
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

// Begin starts to write the state, and waits for nothing.
func (j *Journal) Begin(s State) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.number++
	line, earlier, done := encode(j.number, s), j.finish, make(chan struct{})
	j.done, j.finish = done, sync.OnceValue(func() error {
		defer close(done)
		_ = earlier() // Each record is the whole state, and so makes up for one that failed.
		if err := j.store(line); err != nil {
			j.closeFile() // Its end may be torn, and is not to be built on.
			j.markUnstored(s)
			return failed(err)
		}
		j.removeMarks()
		return nil
	})
	if j.Background {
		go j.finish() //nolint:errcheck // Wait reports it.
	}
}

// Wait returns once the last record that was begun is on the disk.
func (j *Journal) Wait() error {
	j.mu.Lock()
	finish, done := j.finish, j.done
	j.mu.Unlock()
	if j.Background && done != nil {
		select {
		case <-done:
		case <-time.After(syncPatience):
			return failed(errNoAnswer)
		}
	}
	return finish()
}

func failed(err error) error {
	return fmt.Errorf("%w: %w; free some space, or give --state a folder that can be written", ErrNotStored, err)
}

// Close waits for the last record.
func (j *Journal) Close() error {
	err := j.Wait()
	// A write that never answered still has the file.
	if !errors.Is(err, errNoAnswer) {
		j.closeFile()
	}
	return err
}

func (j *Journal) closeFile() {
	if j.file != nil {
		_ = j.file.Close() // All of it has been synced, or has failed.
		j.file = nil
	}
}

func (j *Journal) store(line []byte) error {
	if j.file != nil && j.size < rewriteAt {
		return j.append(line)
	}
	// A new file also leaves behind any torn end of the old one.
	const newName = fileName + ".new"
	j.closeFile()
	file, err := j.disk.Create(newName)
	if err != nil {
		return err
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
