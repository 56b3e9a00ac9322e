package host

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFindingABoardAgain(t *testing.T) {
	const ours, twin, clone, maestro = "usb:2341:0043:A", "usb:2341:0043:B", "usb:1a86:7523", "usb:1ffb:0089:7"
	type plugged = map[string]string
	for _, tc := range []struct {
		name, port, lastID string
		plugged            plugged
		found, id, said    string
	}{
		{"the first run", "tty0", "", plugged{"tty0": ours}, "tty0", ours, ""},
		{"where it was", "tty0", clone, plugged{"tty0": clone, "tty1": clone}, "tty0", clone, ""},
		{"through a link", "by-path/link", ours, plugged{"tty0": ours}, "by-path/link", ours, ""},
		{"renamed", "tty0", ours, plugged{"tty1": twin, "tty2": ours}, "tty2", ours, "tty0 does not exist, so using"},
		{"swapped", "tty0", ours, plugged{"tty0": twin, "tty1": ours}, "tty1", ours, "tty0 is now another board"},
		{"unplugged", "tty0", ours, plugged{"tty1": twin}, "tty0", ours, ""},
		{"a stranger in its place", "tty0", ours, plugged{"tty0": twin}, "", "", `set driver.port = "` + twin},
		{"ambiguous", "tty0", clone, plugged{"tty1": clone, "tty2": clone}, "", "", "2 devices have the id"},
		{"replaced, and named by id", twin, ours, plugged{"tty0": twin, "tty1": ours}, twin, twin, ""},
		{"replaced, and named by its link", "by-id/link", ours, plugged{"tty0": twin, "tty1": ours}, "by-id/link", twin, ""},
		{"one of two of its make", "usb:2341:0043", ours, plugged{"tty0": twin, "tty1": ours}, "tty1", ours, "2 devices are"},
		{"moved off USB", "uart", ours, plugged{"tty0": ours}, "uart", "", ""},
		{"a Maestro's two ports", "tty0", maestro, plugged{"tty10": maestro, "tty9": maestro}, "tty9", maestro, "back as"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			files, usb := map[string]string{"uart": "", "by-id/.keep": "", "by-path/.keep": ""}, []usbPort(nil)
			for device, id := range tc.plugged {
				files[device], usb = "", append(usb, usbPort{device, id})
			}
			p := computer(t, files, usb...)
			t.Chdir(p.root)
			if err := errors.Join(os.Symlink("../tty0", "by-id/link"), os.Symlink("../tty0", "by-path/link")); err != nil {
				t.Fatal(err)
			}
			said := ""
			found, id, err := p.findBoard(tc.port, tc.lastID, func(text string) { said = text })
			if err != nil {
				said = err.Error()
			}
			if found != tc.found || id != tc.id || !strings.Contains(said, tc.said) || (said == "") != (tc.said == "") {
				t.Errorf("found %q, %q, and said %q", found, id, said)
			}
		})
	}
}

// Locks belong to open files, so a second realPorts meets them as a second process does.
func TestOneProcessAtATime(t *testing.T) {
	first := computer(t, map[string]string{
		"proc/device-tree/model": "Raspberry Pi 4", "dev/gpiochip0": "pinctrl-bcm2711", "dev/i2c-1": "", filepath.Join(pwmFolder, "pwmchip0/npwm"): "2",
	})
	second := computer(t, nil)
	second.root = first.root
	uses := map[string]func(*realPorts) error{
		"GPIO20":           func(p *realPorts) error { _, err := p.Pin(20); return err },
		"I2C bus 1":        func(p *realPorts) error { _, err := p.I2C(1, 100000); return err },
		"the hardware PWM": func(p *realPorts) error { _, err := p.PWMFiles(); return err },
	}
	wantNoLock := func(err error) {
		t.Helper()
		if err != nil && (strings.Contains(err.Error(), "in use") || strings.Contains(err.Error(), "locking")) {
			t.Error(err)
		}
	}
	for name, use := range uses {
		wantNoLock(use(first))
		wantNoLock(use(first))
		wantError(t, use(second), name+" is in use by another process")
	}
	_, err := second.Pin(21)
	wantNoLock(err)

	// This is all that the kernel does for a process that is killed.
	for _, file := range first.claims.held {
		_ = file.Close()
	}
	for _, use := range uses {
		wantNoLock(use(second))
	}
}
