//go:build !darwin

package host

import (
	"strings"

	"go.bug.st/serial/enumerator"
)

func listUSB() ([]usbPort, error) {
	all, err := enumerator.GetDetailedPortsList()
	var ports []usbPort
	for _, port := range all {
		if port.IsUSB {
			id := strings.ToLower("usb:"+port.VID+":"+port.PID) + ":" + port.SerialNumber
			ports = append(ports, usbPort{port.Name, strings.TrimSuffix(id, ":")})
		}
	}
	return ports, err
}
