//go:build unix

package host

import (
	"errors"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// deviceLock keeps other processes off a port. The library's own exclusion does
// not hold against root.
type deviceLock struct {
	device string
	fd     int
}

func lockDevice(device string) (deviceLock, error) {
	fd, err := unix.Open(device, unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err == nil {
		if err = unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB); err == nil {
			return deviceLock{device, fd}, nil
		}
		_ = unix.Close(fd)
	}
	if errors.Is(err, unix.EWOULDBLOCK) || errors.Is(err, unix.EBUSY) {
		return deviceLock{}, errLocked
	}
	return deviceLock{}, err
}

// opened takes the library's exclusion off a pseudo-terminal. There it would
// outlast a killed process, and shut out the release that has to follow.
func (l deviceLock) opened() {
	if path, _ := filepath.EvalSymlinks(l.device); strings.HasPrefix(path, "/dev/pts/") {
		_ = unix.IoctlSetInt(l.fd, unix.TIOCNXCL, 0)
	}
}

func (l deviceLock) unlock() { _ = unix.Close(l.fd) }
