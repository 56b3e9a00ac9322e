//go:build !darwin && !linux

package host

import "go.bug.st/serial/enumerator"

func listUSB(string) ([]usbPort, error) {
	all, err := enumerator.GetDetailedPortsList()
	var ports []usbPort
	for _, port := range all {
		if port.IsUSB {
			ports = append(ports, newUSBPort(port.Name, port.VID, port.PID, port.SerialNumber))
		}
	}
	return ports, err
}
