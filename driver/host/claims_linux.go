package host

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// lockPart locks a file, or one byte of it, until the result is closed.
func lockPart(path string, part int) (*os.File, error) {
	mode := os.O_RDWR
	if part == wholeFile {
		mode = os.O_RDONLY // It may be a folder.
	}
	file, err := os.OpenFile(path, mode, 0)
	if err != nil {
		return nil, err
	}
	if part == wholeFile {
		err = unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	} else {
		// The older kind of lock would end when periph closes the same device.
		err = unix.FcntlFlock(file.Fd(), unix.F_OFD_SETLK, &unix.Flock_t{Type: unix.F_WRLCK, Start: int64(part), Len: 1})
	}
	if err == nil {
		return file, nil
	}
	_ = file.Close()
	if errors.Is(err, unix.EWOULDBLOCK) {
		return nil, errLocked
	}
	return nil, err
}
