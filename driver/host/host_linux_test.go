package host

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"go.bug.st/serial"
	"golang.org/x/sys/unix"
	"periph.io/x/host/v3/sysfs"
)

// computer has only the given files, and never starts periph.
func computer(t *testing.T, files map[string]string, usb ...usbPort) *realPorts {
	root := t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return &realPorts{
		root: root, chipLabel: labelInFile, startGPIO: madeUpPins,
		openI2C: func(int) (*sysfs.I2C, error) { return nil, errors.ErrUnsupported },
		listUSB: func() ([]usbPort, error) { return usb, nil },
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("err = %v, want %q in it", err, want)
	}
}

func TestNoPermission(t *testing.T) {
	pi := computer(t, map[string]string{"dev/i2c-1": "", modelFile: pi5, "dev/gpiochip15": "pinctrl-rp1"})
	wantError(t, pi.explain("/dev/ttyUSB0", 115200, fs.ErrPermission), "usermod -aG dialout")
	if err := errors.Join(os.Chmod(filepath.Join(pi.root, "dev/i2c-1"), 0), os.Chmod(filepath.Join(pi.root, "dev/gpiochip15"), 0),
		os.Chmod(filepath.Dir(pi.root), 0o755)); err != nil {
		t.Fatal(err)
	}
	if os.Geteuid() == 0 {
		// Root may open anything, so this thread gives that up. It ends with the test.
		NewClock(1)
		if err := unix.Setfsuid(65534); err != nil {
			t.Fatal(err)
		}
		defer func() { _ = unix.Setfsuid(0) }()
	}
	_, err := pi.I2C(1, 100000)
	wantError(t, err, "no permission to use /dev/i2c-1; run \"sudo usermod -aG i2c")
	_, err = pi.Pin(17)
	wantError(t, err, "no permission to use /dev/gpiochip15; run \"sudo usermod -aG gpio")
}

func TestI2C(t *testing.T) {
	_, err := computer(t, nil).I2C(1, 100000)
	wantError(t, err, "dtparam=i2c_arm=on")
	slow := computer(t, map[string]string{"dev/i2c-1": "", "sys/bus/i2c/devices/i2c-1/of_node/clock-frequency": "\x00\x01\x86\xa0"})
	_, err = slow.I2C(1, 400000)
	wantError(t, err, "runs at 100000 Hz, and driver.i2c_hz says 400000")
}

func TestStdinSurvivesPeriph(t *testing.T) {
	var before, after unix.Stat_t
	if err := unix.Fstat(0, &before); err != nil {
		t.Fatal(err)
	}
	if err := keepingStdin(func() error { return unix.Close(0) }); err != nil {
		t.Fatal(err)
	}
	if err := unix.Fstat(0, &after); err != nil || after.Ino != before.Ino {
		t.Errorf("descriptor 0 is now inode %d, and was %d (%v)", after.Ino, before.Ino, err)
	}
}

func TestFindingByUSBID(t *testing.T) {
	p := computer(t, nil, usbPort{"ttyA", "usb:1a86:7523"}, usbPort{"ttyB", "usb:2341:0043:X1"}, usbPort{"ttyC", "usb:2341:0043:X12"})
	for name, want := range map[string]string{"USB:1A86:7523": "ttyA", "usb:2341:0043:X1": "ttyB", "COM3": "COM3"} {
		if got, err := p.findDevice(name); got != want {
			t.Errorf("%s is %q, %v; want %s", name, got, err, want)
		}
	}
	_, err := p.findDevice("usb:2341:0043")
	wantError(t, err, "2 devices are usb:2341:0043: ttyB")
	_, err = p.findDevice("usb:0403:6001")
	wantError(t, err, `use one of ttyA ("usb:1a86:7523")`)
}

func TestSerial(t *testing.T) {
	p := computer(t, map[string]string{"file": ""})
	_, err := p.Serial(filepath.Join(p.root, "gone"), 115200)
	wantError(t, err, "does not exist; plug the board in")
	_, err = p.Serial(filepath.Join(p.root, "file"), 115200)
	wantError(t, err, "is not a serial port")

	board, terminal, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = board.Close(), terminal.Close() })
	open := func() serial.Port {
		port, err := p.Serial(terminal.Name(), 115200)
		if err != nil {
			t.Fatal(err)
		}
		return port
	}
	port := open()
	_, err = p.Serial(terminal.Name(), 115200)
	wantError(t, err, "is in use")
	if exclusive, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGEXCL); exclusive != 0 || err != nil {
		t.Errorf("after a kill, only root could open the terminal again (%v)", err)
	}
	if err := port.Close(); err != nil {
		t.Fatal(err)
	}
	// This takes over the descriptor.
	again := open()
	if _, err := port.Write([]byte("M8\n")); !errors.Is(err, os.ErrClosed) {
		t.Errorf("a write after Close returned %v", err)
	}
	if err := again.Close(); err != nil {
		t.Error(err)
	}
}

func TestTheClockNeverWakesEarly(t *testing.T) {
	for _, cores := range []int{1, 4} {
		c := NewClock(cores)
		if spins := c.(*clock).spin > 0; spins != (cores > 1) {
			t.Errorf("with %d cores, spinning is %t", cores, spins)
		}
		for _, wait := range []time.Duration{-time.Hour, 2 * time.Microsecond, 200 * time.Microsecond, 3 * time.Millisecond} {
			due := c.Now() + wait
			if c.SleepUntil(due); c.Now() < due {
				t.Errorf("a wait of %v ended early", wait)
			}
		}
	}
}
