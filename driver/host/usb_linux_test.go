package host

import (
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/sys/unix"
)

func TestListingPortsReadsSysfsAndOpensNone(t *testing.T) {
	const bus = "sys/devices/platform/xhci-hcd.0/usb1/"
	files := map[string]string{
		bus + "idVendor": "1d6b\n", bus + "idProduct": "0002\n", bus + "serial": "xhci-hcd.0\n",
		"dev/ttyS0": "", "sys/devices/platform/serial8250/uevent": "",
		"dev/ttyUSB7": "", // It has just been unplugged.
	}
	links := map[string]string{"sys/class/tty/ttyS0/device": "sys/devices/platform/serial8250"}
	for _, b := range []struct{ name, socket, below, vendor, product, serial string }{
		{"ttyACM0", "1-1", "1-1:1.0", "2341", "0043", "95Ab3\n"},
		{"ttyACM1", "1-2", "1-2:1.0", "1ffb", "0089", "00 12 \n"},
		{"ttyACM10", "1-2", "1-2:1.2", "1ffb", "0089", "00 12 \n"},
		{"ttyACM2", "1-3", "1-3:1.0", "303a", "1001", "F4:12:FA\r\n"},
		{"ttyUSB0", "1-4", "1-4:1.0/ttyUSB0", "1a86", "7523", ""},
		{"ttyUSB1", "1-5/1-5.1", "1-5.1:1.0/ttyUSB1", "0403", "6001", "A50285BI\n"},
		{"ttyUSB2", "1-6", "1-6:1.0/ttyUSB2", "10c4", "ea60", "\n"},
		{"ttyUSB3", "1-7", "1-7:1.0/ttyUSB3", "10c4", "ea60", "outside the container\n"},
	} {
		folder := bus + b.socket + "/"
		files["dev/"+b.name], files[folder+b.below+"/uevent"] = "", ""
		files[folder+"idVendor"], files[folder+"idProduct"] = b.vendor+"\n", b.product+"\n"
		if b.serial != "" {
			files[folder+"serial"] = b.serial
		}
		links["sys/class/tty/"+b.name+"/device"] = folder + b.below
		links[folder+b.below+"/subsystem"] = map[string]string{"ttyACM": "sys/bus/usb", "ttyUSB": "sys/bus/usb-serial"}[b.name[:6]]
	}
	delete(files, "dev/ttyUSB3")
	root := computer(t, files).root
	addLinks(t, root, links)
	dev := filepath.Join(root, "dev") + "/"

	watcher, err := unix.InotifyInit1(unix.IN_NONBLOCK)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = unix.Close(watcher) }()
	for _, name := range []string{"ttyS0", "ttyACM0", "ttyUSB0"} {
		if _, err := unix.InotifyAddWatch(watcher, dev+name, unix.IN_OPEN); err != nil {
			t.Fatal(err)
		}
	}
	want := []usbPort{
		{dev + "ttyACM0", "usb:2341:0043:95Ab3"}, {dev + "ttyACM1", "usb:1ffb:0089:00 12 "}, {dev + "ttyACM10", "usb:1ffb:0089:00 12 "},
		{dev + "ttyACM2", "usb:303a:1001:F4:12:FA"},
		{dev + "ttyUSB0", "usb:1a86:7523"}, {dev + "ttyUSB1", "usb:0403:6001:A50285BI"}, {dev + "ttyUSB2", "usb:10c4:ea60"},
	}
	if got, err := listUSB(root); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	if n, _ := unix.Read(watcher, make([]byte, 256)); n > 0 {
		t.Error("a port was opened")
	}
}
