package host

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"sync"

	"periph.io/x/conn/v3/driver/driverreg"
	"periph.io/x/conn/v3/gpio"
	"periph.io/x/conn/v3/gpio/gpioreg"
	"periph.io/x/host/v3/bcm283x"
	"periph.io/x/host/v3/distro"
	"periph.io/x/host/v3/gpioioctl"
)

func (p *realPorts) Pin(number int) (gpio.PinIO, error) {
	if err := p.needPi(); err != nil {
		return nil, err
	}
	path, label, err := p.headerChip()
	if err != nil {
		return nil, err
	}
	if err := p.claims.take("GPIO"+strconv.Itoa(number), path, number); err != nil {
		return nil, err
	}
	pins, err := p.startGPIO(label)
	if err != nil {
		return nil, fmt.Errorf("starting GPIO: %w", err)
	}
	if number >= len(pins) {
		return nil, fmt.Errorf("this Pi has no pin GPIO%d; use BCM numbers, and not places on the header", number)
	}
	return pins[number], nil
}

// headerChip goes by the label, because a Pi 5's header has been chip 4, 0 and 15
// under different kernels. Of several, it takes the first by label, as periph does.
func (p *realPorts) headerChip() (path, label string, err error) {
	var firstErr error
	devices, _ := fs.Glob(os.DirFS(p.root), "dev/gpiochip*") // Only a bad pattern fails.
	for _, device := range devices {
		file, err := p.open(device, "gpio", "it is a broken link, so remove it")
		if err != nil {
			firstErr = cmp.Or(firstErr, err)
			continue
		}
		found, err := p.chipLabel(file)
		if errors.Join(err, file.Close()) == nil && strings.HasPrefix(found, "pinctrl-") && (label == "" || found < label) {
			path, label = file.Name(), found
		}
	}
	if label == "" {
		return "", "", cmp.Or(firstErr, errors.New("no /dev/gpiochip device is the header's, which gpiodetect lists as pinctrl-…; "+
			"use Raspberry Pi OS, or pass that device into the container"))
	}
	return path, label, nil
}

var startingGPIO sync.Mutex

// startGPIO returns the pins of the chip with a label, by their BCM numbers. Only its first call starts periph.
func startGPIO(label string) ([]gpio.PinIO, error) {
	startingGPIO.Lock()
	defer startingGPIO.Unlock()
	if label != "pinctrl-bcm2835" && label != "pinctrl-bcm2711" {
		// periph takes any later Broadcom processor for a Pi 4's, and as root maps
		// /dev/mem at that one's address. It has no switch for this, but its register
		// driver stays off if its own copy of the device tree names no processor.
		clear(distro.DTCompatible())
	}
	if err := keepingStdin(func() error { _, err := driverreg.Init(); return err }); err != nil {
		return nil, err
	}
	// The register driver falls back on the first chip, whichever that is.
	if len(gpioioctl.Chips) == 0 || gpioioctl.Chips[0].Label() != label {
		return nil, fmt.Errorf("the lines of the chip %s cannot be read; use Linux 5.10 or later", label)
	}
	return fastestPins(gpioioctl.Chips[0].Lines()), nil
}

// fastestPins takes a line's registers where periph has them, and else the line itself.
// No other pin of the same name will do, since any chip may call a line GPIO17.
func fastestPins[Line gpio.PinIO](lines []Line) []gpio.PinIO {
	pins := make([]gpio.PinIO, len(lines))
	for number, line := range lines {
		pins[number] = line
		if registers, ok := gpioreg.ByName("GPIO" + strconv.Itoa(number)).(*bcm283x.Pin); ok {
			pins[number] = registers
		}
	}
	return pins
}
