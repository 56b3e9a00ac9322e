package host

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"periph.io/x/conn/v3/i2c"
)

type listeningBus struct {
	i2c.Bus
	t *testing.T
}

func (b listeningBus) Tx(address uint16, write, read []byte) error {
	if len(write) > 0 || len(read) != 1 || address < 0x40 || address == 0x48 || address >= 0x68 {
		b.t.Errorf("%#x was sent % x, and asked for %d bytes", address, write, len(read))
	}
	if address != 0x41 && address != 0x60 {
		return errors.New("no answer")
	}
	return nil
}

func TestLookingForChipsOnlyReads(t *testing.T) {
	p := &realPorts{root: t.TempDir()}
	if err := os.MkdirAll(filepath.Join(p.root, "sys/bus/i2c/devices/1-0048"), 0o700); err != nil {
		t.Fatal(err)
	}
	if got := ScanI2C(os.DirFS(p.root), listeningBus{t: t}, 1); !slices.Equal(got, []int{0x41, 0x60}) {
		t.Errorf("found %x, want 41 and 60", got)
	}
}

func TestSerialDevicesAreNamedByIDWhereThatIsEnough(t *testing.T) {
	p := &realPorts{listUSB: func() ([]usbPort, error) {
		return []usbPort{{"acm1", "usb:1ffb:0089:7"}, {"acm0", "usb:1ffb:0089:7"}, {"usb0", "usb:1a86:7523"}, {"usb1", "usb:1a86:7523"}}, nil
	}}
	want := []SerialDevice{{"acm0", "usb:1ffb:0089:7"}, {"usb0", "usb0"}, {"usb1", "usb1"}}
	if got, err := p.serialDevices(nil); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	p.listUSB = func() ([]usbPort, error) { return nil, errors.ErrUnsupported }
	if got, _ := p.serialDevices(func() ([]string, error) { return []string{"cu"}, nil }); !slices.Equal(got, []SerialDevice{{"cu", "cu"}}) {
		t.Errorf("without ids, got %v", got)
	}
}
