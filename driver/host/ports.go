package host

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"periph.io/x/conn/v3/gpio"
	"periph.io/x/conn/v3/i2c"
	"periph.io/x/host/v3/sysfs"
)

// RealPorts returns this computer's own pins, buses and serial ports. A pin, an
// I2C bus or the PWM files stay this process's from their first use until it
// ends, and a serial port while it is open.
func RealPorts() Ports { return thisComputer }

var thisComputer = &realPorts{
	root: "/", chipLabel: chipLabel, startGPIO: startGPIO, openI2C: sysfs.NewI2C,
	listUSB: func() ([]usbPort, error) { return listUSB("/") },
}

// realPorts has fields for what a test has to replace.
type realPorts struct {
	root      string
	chipLabel func(*os.File) (string, error)
	startGPIO func(label string) ([]gpio.PinIO, error)
	openI2C   func(bus int) (*sysfs.I2C, error)
	listUSB   func() ([]usbPort, error)

	claims claims
}

const trySim = "or try the rig with --sim"

// needPi refuses other boards, whose lines of the same names could be wired to anything.
func (p *realPorts) needPi() error {
	model, _ := os.ReadFile(filepath.Join(p.root, "proc/device-tree/model"))
	if !strings.HasPrefix(string(model), "Raspberry Pi") {
		return errors.New("the rig uses GPIO pins, and this computer is not a Raspberry Pi; run it on the Pi, " + trySim)
	}
	return nil
}

const pwmFolder = "sys/class/pwm"

func (p *realPorts) PWMFiles() (fs.FS, error) {
	folder, err := filepath.Join(p.root, pwmFolder), p.needPi()
	if err == nil {
		err = p.claims.take("the hardware PWM", folder, wholeFile)
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil // Whoever finds no chip there knows which overlay is missing.
	}
	return os.DirFS(folder), err
}

func (p *realPorts) WritePWM(name, text string) error {
	file, err := os.OpenFile(filepath.Join(p.root, pwmFolder, name), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

func (p *realPorts) I2C(bus, hz int) (i2c.BusCloser, error) {
	device := fmt.Sprintf("i2c-%d", bus)
	file, err := p.open("dev/"+device, "i2c", "on a Pi, add dtparam=i2c_arm=on to /boot/firmware/config.txt, "+
		"load i2c-dev and reboot; check driver.i2c_bus, "+trySim)
	if err != nil {
		return nil, err
	}
	_ = file.Close() // Nothing was written.
	// The rate is fixed at boot. The device tree holds it as one big-endian word.
	rate, _ := os.ReadFile(filepath.Join(p.root, "sys/bus/i2c/devices", device, "of_node/clock-frequency"))
	if len(rate) == 4 && int(binary.BigEndian.Uint32(rate)) < hz {
		return nil, fmt.Errorf("I2C bus %d runs at %d Hz, and driver.i2c_hz says %d; add dtparam=i2c_arm_baudrate=%[3]d "+
			"to /boot/firmware/config.txt and reboot, or set driver.i2c_hz to %[2]d", bus, binary.BigEndian.Uint32(rate), hz)
	}
	if err := p.claims.take("I2C bus "+strconv.Itoa(bus), filepath.Join(p.root, "dev", device), wholeFile); err != nil {
		return nil, err
	}
	opened, err := p.openI2C(bus)
	if err != nil {
		return nil, fmt.Errorf("opening I2C bus %d: %w; check driver.i2c_bus", bus, err)
	}
	return opened, nil
}

// open tries a device itself, because periph flattens the cause into text or
// only logs it.
func (p *realPorts) open(device, group, ifMissing string) (*os.File, error) {
	file, err := os.OpenFile(filepath.Join(p.root, device), os.O_RDWR, 0)
	switch {
	case err == nil:
		return file, nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("/%s does not exist; %s", device, ifMissing)
	case errors.Is(err, fs.ErrPermission):
		return nil, noPermission("/"+device, group)
	}
	return nil, fmt.Errorf("%w; check that it is the device that the rig needs", err)
}

func noPermission(device, group string) error {
	return fmt.Errorf("no permission to use %s; run \"sudo usermod -aG %s $USER\" and log in again", device, group)
}
