package host

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"go.bug.st/serial"
	"periph.io/x/conn/v3/i2c"
)

// SerialDevice is a serial port that is plugged in.
type SerialDevice struct {
	Device string
	// Port is the name for a rig: its USB id if that tells it from the others, or else the device.
	Port string
}

// SerialDevices lists the boards on USB. It opens none of them, since that resets some.
func SerialDevices() ([]SerialDevice, error) { return thisComputer.serialDevices(serial.GetPortsList) }

func (p *realPorts) serialDevices(withoutIDs func() ([]string, error)) (devices []SerialDevice, err error) {
	ports, err := p.listUSB()
	if err != nil {
		names, err := withoutIDs() // as on macOS
		for _, name := range names {
			devices = append(devices, SerialDevice{name, name})
		}
		return devices, err
	}
	for _, board := range boards(ports, func(string) bool { return true }) {
		device := SerialDevice{board.device, board.id}
		if len(boards(ports, func(id string) bool { return covers(board.id, id) })) > 1 {
			device.Port = board.device
		}
		devices = append(devices, device)
	}
	return devices, nil
}

// I2CDevices lists the addresses that answer on the bus of a Pi's header, of
// those at which a servo board or a Motor HAT is usually found.
func I2CDevices() ([]int, error) {
	const bus, slowestHz = 1, 10000
	// On another computer, that bus may lead to its memory or its display.
	if thisComputer.needPi() != nil {
		return nil, errors.New("this computer is not a Raspberry Pi")
	}
	opened, err := thisComputer.I2C(bus, slowestHz)
	if err != nil {
		return nil, err
	}
	return ScanI2C(os.DirFS(thisComputer.root), opened, bus), opened.Close()
}

// FirstChip and LastChip bound a scan. It stops short of 0x68 to 0x77, where clock chips that cannot be read and bus switches live.
const (
	FirstChip = 0x40
	LastChip  = 0x67
)

// ScanI2C lists the addresses that answer on a bus with a number. It passes over the chips that
// belong to a kernel driver, by the computer's file system from its root, unless that is nil.
func ScanI2C(computer fs.FS, opened i2c.Bus, bus int) (addresses []int) {
	for address := FirstChip; address <= LastChip; address++ {
		if computer != nil {
			if _, err := fs.Stat(computer, fmt.Sprintf("sys/bus/i2c/devices/%d-%04x", bus, address)); err == nil {
				continue
			}
		}
		if Answers(opened, address) {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// Answers reads one byte. It never writes, not even a register's number, which some chips take for a command.
func Answers(bus i2c.Bus, address int) bool {
	return bus.Tx(uint16(address), nil, make([]byte, 1)) == nil
}
