package host

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// listUSB reads only sysfs. The library's own list opens every ttyS, which switches
// its DTR and RTS and changes its settings. A board that is unplugged meanwhile is left out.
func listUSB(root string) (ports []usbPort, err error) {
	// In a container, sysfs also has the ports that /dev does not.
	for _, pattern := range []string{"dev/ttyACM[0-9]*", "dev/ttyUSB[0-9]*"} {
		devices, _ := fs.Glob(os.DirFS(root), pattern) // Only a bad pattern fails.
		for _, device := range devices {
			if port, ok := readUSBPort(root, filepath.Base(device)); ok {
				ports = append(ports, port)
			}
		}
	}
	return ports, nil
}

func readUSBPort(root, name string) (port usbPort, ok bool) {
	folder, err := filepath.EvalSymlinks(filepath.Join(root, "sys/class/tty", name, "device"))
	if err != nil {
		return port, false
	}
	// That is an interface of the USB device, or for an adapter, a port of an interface.
	if subsystem, _ := os.Readlink(filepath.Join(folder, "subsystem")); filepath.Base(subsystem) == "usb-serial" {
		folder = filepath.Dir(folder)
	}
	folder = filepath.Dir(folder)
	var id [3]string
	for i, attribute := range []string{"serial", "idVendor", "idProduct"} {
		text, err := os.ReadFile(filepath.Join(folder, attribute))
		if err != nil && (attribute != "serial" || !errors.Is(err, fs.ErrNotExist)) {
			return port, false
		}
		line, _, _ := strings.Cut(string(text), "\n")
		id[i] = strings.TrimSuffix(line, "\r")
	}
	return newUSBPort(filepath.Join(root, "dev", name), id[1], id[2], id[0]), true
}
