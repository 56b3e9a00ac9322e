package pins

import (
	"errors"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"periph.io/x/conn/v3/i2c"
	"periph.io/x/conn/v3/physic"

	"hanoibot/sim"
)

// recorder answers at 0x40, keeps what it is sent, and always sends the same byte.
type recorder struct {
	sends    byte
	received []byte
	stops    int
}

func (r *recorder) Start(address uint16) bool { return address == 0x40 }
func (r *recorder) Receive(b byte)            { r.received = append(r.received, b) }
func (r *recorder) Send() byte                { return r.sends }
func (r *recorder) Stop()                     { r.stops++ }

func openBus(t *testing.T, hz int) (*Bus, i2c.BusCloser, *recorder) {
	bus, chip := NewBus(new(sim.Clock), 1, hz), &recorder{sends: 0x3C}
	bus.Attach(chip)
	handle, err := bus.Open(1, hz)
	if err != nil {
		t.Fatal(err)
	}
	return bus, handle, chip
}

func TestTransferTime(t *testing.T) {
	for _, tc := range []struct {
		hz, write, read  int
		overheadUS, want time.Duration
	}{
		{100_000, 5, 0, 0, 560},
		{100_000, 17, 0, 0, 1640},
		{400_000, 17, 0, 0, 410},
		{400_000, 65, 0, 0, 1490},
		{400_000, 17, 0, 90, 500},
		{100_000, 0, 1, 0, 200},
		{100_000, 1, 1, 0, 390},
	} {
		bus, handle, chip := openBus(t, tc.hz)
		bus.Overhead = tc.overheadUS * time.Microsecond
		err := handle.Tx(0x40, make([]byte, tc.write), make([]byte, tc.read))
		if got := bus.clock.Now(); err != nil || got != tc.want*time.Microsecond {
			t.Errorf("%+v took %v, with error %v", tc, got, err)
		}
		if len(chip.received) != tc.write || chip.stops != 1 || bus.Writes != 1-tc.read {
			t.Errorf("%+v: the chip saw %+v, in %d writes", tc, chip, bus.Writes)
		}
	}
}

func TestOpenNamesTheRemedy(t *testing.T) {
	bus, _, _ := openBus(t, 100_000)
	for remedy, args := range map[string][2]int{
		"set driver.i2c_bus to 1": {0, 100_000},
		"dtparam=i2c_arm_baudrate=400000 in config.txt and reboot, or set driver.i2c_hz to 100000": {1, 400_000},
	} {
		if _, err := bus.Open(args[0], args[1]); err == nil || !strings.Contains(err.Error(), remedy) {
			t.Errorf("Open%v = %v, want %q", args, err, remedy)
		}
	}
	if _, err := bus.Open(1, 50_000); err != nil || bus.Handles != 2 {
		t.Errorf("asking for less = %v, with %d handles", err, bus.Handles)
	}
}

func TestBusTraps(t *testing.T) {
	bus, handle, chip := openBus(t, 100_000)
	want := func(what string, err error, text string) {
		t.Helper()
		var errno syscall.Errno
		if err == nil || !strings.HasPrefix(err.Error(), "sysfs-i2c: "+text) || errors.As(err, &errno) {
			t.Errorf("%s = %v, want %q as plain text", what, err, text)
		}
	}
	if err := handle.Tx(0x41, nil, nil); err != nil || bus.clock.Now() != 0 {
		t.Errorf("an empty Tx = %v after %v, want it to find nothing wrong", err, bus.clock.Now())
	}
	want("an absent chip", handle.Tx(0x41, []byte{1}, nil), "remote I/O error")
	want("an address of eight bits", handle.Tx(0x80, []byte{1}, nil), "invalid address")
	want("SetSpeed", handle.SetSpeed(400*physic.KiloHertz), "not supported")

	bus.Fault = func(uint16, []byte) error { return syscall.ETIMEDOUT }
	want("a fault", handle.Tx(0x40, []byte{1}, nil), syscall.ETIMEDOUT.Error())
	bus.Fault = nil
	bus.Detach(chip)
	want("a detached chip", handle.Tx(0x40, []byte{1}, nil), "remote I/O error")
	bus.Attach(chip)

	if err := handle.Close(); err != nil {
		t.Fatal(err)
	}
	want("Tx after Close", handle.Tx(0x40, []byte{1}, nil), "bad file descriptor")
	want("a second Close", handle.Close(), "file already closed")
	if len(chip.received) != 0 || bus.Writes != 0 || bus.Handles != 0 {
		t.Errorf("the chip got %v, in %d writes, with %d handles left", chip.received, bus.Writes, bus.Handles)
	}
}

func TestTwoChipsAtOneAddress(t *testing.T) {
	bus, handle, first := openBus(t, 100_000)
	second, read := &recorder{sends: 0x0F}, []byte{0}
	bus.Attach(second)
	err := handle.Tx(0x40, []byte{7}, read)
	if both := slices.Concat(first.received, second.received); err != nil || read[0] != 0x0C || !slices.Equal(both, []byte{7, 7}) {
		t.Errorf("they got %v and sent %#x, with error %v", both, read, err)
	}
}
