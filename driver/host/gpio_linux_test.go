package host

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"periph.io/x/conn/v3/gpio"
	"periph.io/x/conn/v3/gpio/gpioreg"
	"periph.io/x/conn/v3/gpio/gpiotest"
	"periph.io/x/host/v3/bcm283x"
	"periph.io/x/host/v3/distro"
)

const (
	modelFile = "proc/device-tree/model"
	pi4       = "Raspberry Pi 4 Model B Rev 1.4\x00"
	pi5       = "Raspberry Pi 5 Model B Rev 1.0\x00"
)

// labelInFile reads a made-up chip, which is a file that holds its label.
func labelInFile(chip *os.File) (string, error) {
	label, err := io.ReadAll(chip)
	return string(label), err
}

// madeUpPins are named after their chip.
func madeUpPins(label string) (pins []gpio.PinIO, _ error) {
	for number := range 54 {
		pins = append(pins, &gpiotest.Pin{N: label, Num: number})
	}
	return pins, nil
}

func addLinks(t *testing.T, root string, targets map[string]string) {
	for name, target := range targets {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.Symlink(filepath.Join(root, target), path)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTheHeaderIsFoundAndLockedByItsLabel(t *testing.T) {
	const other, rp1 = "gpio-brcmstb@107d508500", "pinctrl-rp1"
	for _, tc := range []struct {
		name, model, header string
		files, links        map[string]string
	}{
		{"Pi 3", "Raspberry Pi 3 Model B", "dev/gpiochip0", map[string]string{"dev/gpiochip0": "pinctrl-bcm2835", "dev/gpiochip1": "brcmvirt-gpio"}, nil},
		{"Pi 4", pi4, "dev/gpiochip0", map[string]string{"dev/gpiochip0": "pinctrl-bcm2711", "dev/gpiochip1": "raspberrypi-exp-gpio"},
			map[string]string{"dev/gpiochip4": "dev/gpiochip0"}},
		{"Pi 5 on 6.1", pi5, "dev/gpiochip4", map[string]string{"dev/gpiochip0": other, "dev/gpiochip3": other, "dev/gpiochip4": rp1}, nil},
		{"Pi 5 on 6.6.45", pi5, "dev/gpiochip0", map[string]string{"dev/gpiochip0": rp1, "dev/gpiochip10": other},
			map[string]string{"dev/gpiochip4": "dev/gpiochip0"}},
		{"Pi 5 on 6.12.96", pi5, "dev/gpiochip15", map[string]string{"dev/gpiochip11": other, "dev/gpiochip15": rp1}, nil},
		{"Pi 5 with a stale link and a USB adapter's pins", pi5, "dev/gpiochip15", map[string]string{"dev/gpiochip0": "ftdi-cbus", "dev/gpiochip15": rp1},
			map[string]string{"dev/gpiochip4": "dev/gone"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			files := maps.Clone(tc.files)
			files[modelFile] = tc.model
			pi := computer(t, files)
			addLinks(t, pi.root, tc.links)
			if pin, err := pi.Pin(17); err != nil || pin.Name() != tc.files[tc.header] || pin.Number() != 17 {
				t.Fatalf("Pin(17) = %v, %v", pin, err)
			}
			if _, err := lockPart(filepath.Join(pi.root, tc.header), 17); !errors.Is(err, errLocked) {
				t.Errorf("locking the pin again = %v", err)
			}
			_, err := pi.Pin(54)
			wantError(t, err, "no pin GPIO54")
		})
	}
}

func TestPinsAreRefusedWithoutTheHeader(t *testing.T) {
	_, err := computer(t, map[string]string{modelFile: "Orange Pi 5\x00", "dev/gpiochip0": "pinctrl-rockchip"}).Pin(17)
	wantError(t, err, "not a Raspberry Pi")
	_, err = computer(t, map[string]string{modelFile: pi5}).Pin(17)
	wantError(t, err, "pass that device into the container")
	_, err = computer(t, map[string]string{modelFile: pi5, "dev/gpiochip0": "gpio-brcmstb@107d508500"}).Pin(17)
	wantError(t, err, "no /dev/gpiochip device is the header's")

	noChip := computer(t, map[string]string{modelFile: pi5, "dev/gpiochip0": "pinctrl-rp1"})
	noChip.chipLabel = chipLabel
	_, err = noChip.Pin(17)
	wantError(t, err, "no /dev/gpiochip device is the header's")
}

func TestAPinIsItsRegistersOrItsOwnLine(t *testing.T) {
	for _, pin := range []gpio.PinIO{&gpiotest.Pin{N: "GPIO17"}, bcm283x.GPIO18} {
		if err := gpioreg.Register(pin); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = gpioreg.Unregister(pin.Name()) })
	}
	lines, _ := madeUpPins("the header")
	want := slices.Clone(lines)
	want[18] = bcm283x.GPIO18
	if got := fastestPins(lines); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

// periph reads fixed paths, and only once. So it starts in a process of its own, whose root is a made-up Pi.
func TestPeriphMapsRegistersOnlyUpToAPi4(t *testing.T) {
	const rootKey, labelKey = "HANOI_TEST_ROOT", "HANOI_TEST_LABEL"
	if root, label := os.Getenv(rootKey), os.Getenv(labelKey); root != "" {
		if err := syscall.Chroot(root); err != nil {
			t.Skip(err)
		}
		_, err := startGPIO(label)
		wantError(t, err, "the lines of the chip "+label+" cannot be read")
		// This is what periph's register driver goes by.
		if sees := slices.Contains(distro.DTCompatible(), "brcm,bcm27xx"); sees != (label != "pinctrl-rp1") {
			t.Errorf("periph sees the processor as %q", distro.DTCompatible())
		}
		return
	}
	root := computer(t, map[string]string{"proc/device-tree/compatible": "raspberrypi,model-b\x00brcm,bcm27xx\x00"}).root
	for _, label := range []string{"pinctrl-bcm2835", "pinctrl-bcm2711", "pinctrl-rp1"} {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.v")
		child.Env = append(os.Environ(), rootKey+"="+root, labelKey+"="+label)
		child.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER, UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}}
		out, err := child.CombinedOutput()
		if child.Process == nil || bytes.Contains(out, []byte("--- SKIP")) {
			t.Skipf("a process cannot be given a root of its own: %v %s", err, out)
		}
		// Under -cover it also fails to write its counts, so its verdict is read.
		if !bytes.Contains(out, []byte("--- PASS")) {
			t.Errorf("%s: %v\n%s", label, err, out)
		}
	}
}
