package host

import (
	"errors"

	"golang.org/x/sys/unix"
)

// keepingStdin undoes what periph's start does to descriptor 0. On finding a
// chip twice, as it does under Raspberry Pi OS, it closes that descriptor, and
// the next file to be opened takes its place.
func keepingStdin(start func() error) error {
	saved, err := unix.FcntlInt(0, unix.F_DUPFD_CLOEXEC, 3)
	if err != nil {
		return start()
	}
	err = start()
	return errors.Join(err, unix.Dup3(saved, 0, 0), unix.Close(saved))
}
