package host

import "errors"

// The library lists USB ids on macOS only through cgo.
func listUSB(string) ([]usbPort, error) {
	return nil, errors.New("USB ids cannot be read on macOS, where boards are /dev/cu.usb*")
}
