package pwm

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"hanoibot/driver/host"
)

// The header's PWM block is known by its address, since the chips' numbers
// change with the kernel, and a Pi 5 has another block that runs its fan.
const (
	pi5Device = "1f00098000.pwm"
	// Earlier boards have it at this offset from the start of their peripherals.
	olderDeviceEnd = "20c000.pwm"
)

var (
	pi5Channels   = map[int]int{12: 0, 13: 1, 18: 2, 19: 3}
	olderChannels = map[int]int{12: 0, 13: 1, 18: 0, 19: 1}
)

// findChip returns the folder of the header's chip, and each pin's channel on it.
func findChip(files fs.FS) (chip string, channels map[int]int, err error) {
	entries, err := fs.ReadDir(files, ".")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", nil, explain("listing the PWM chips", err)
	}
	for _, entry := range entries {
		// What has no such link is no chip, and matches nothing.
		target, _ := fs.ReadLink(files, path.Join(entry.Name(), "device"))
		switch device := path.Base(target); {
		case device == pi5Device:
			return entry.Name(), pi5Channels, nil
		case strings.HasSuffix(device, olderDeviceEnd):
			return entry.Name(), olderChannels, nil
		}
	}
	return "", nil, errors.New("the kernel has no PWM chip for the header's pins; add dtoverlay=pwm-2chan to /boot/firmware/config.txt " +
		"for GPIO18 and 19, or dtoverlay=pwm-2chan,pin=12,func=4,pin2=13,func2=4 for GPIO12 and 13, and reboot")
}

// checkHost fails unless the kernel has a chip for the header's pins. It writes nothing.
func checkHost(ports host.Ports) (check, ifPassed string, err error) {
	files, err := ports.PWMFiles()
	if err == nil {
		_, _, err = findChip(files)
	}
	return "PWM", "the overlay is loaded", err
}
