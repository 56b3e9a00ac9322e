package host

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

// chipLabel asks a GPIO chip itself, since sysfs has its label only in some kernels.
func chipLabel(chip *os.File) (string, error) {
	// This is the kernel's struct gpiochip_info.
	var info struct {
		_, label [32]byte
		_        uint32
	}
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, chip.Fd(), unix.GPIO_GET_CHIPINFO_IOCTL, uintptr(unsafe.Pointer(&info))); errno != 0 {
		return "", errno
	}
	return unix.ByteSliceToString(info.label[:]), nil
}
