package wire

import (
	"errors"
	"slices"
	"syscall"
	"testing"
	"time"

	"go.bug.st/serial"

	"hanoibot/sim"
)

// At this rate a byte takes a millisecond.
const baud, ms = 10_000, time.Millisecond

// bench is a line whose device keeps what it is sent.
type bench struct {
	*Line
	t        *testing.T
	host     serial.Port
	opens    int
	received string
	times    []time.Duration
}

func (b *bench) Opened() { b.opens++ }

func (b *bench) Receive(value byte) {
	b.received, b.times = b.received+string([]byte{value}), append(b.times, b.clock.Now())
}

func newBench(t *testing.T) *bench {
	b := &bench{t: t}
	b.Line = New(new(sim.Clock), baud, b)
	b.open()
	return b
}

func (b *bench) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) open() {
	var err error
	b.host, err = b.Open(baud)
	b.must(err)
	b.must(b.host.SetReadTimeout(50 * ms))
}

func (b *bench) write(text string) {
	_, err := b.host.Write([]byte(text))
	b.must(err)
}

func (b *bench) read() string {
	buffer := make([]byte, 64)
	n, err := b.host.Read(buffer)
	b.must(err)
	return string(buffer[:n])
}

func (b *bench) want(got, want string, at time.Duration) {
	b.t.Helper()
	if got != want || b.clock.Now() != at {
		b.t.Errorf("got %q at %v, want %q at %v", got, b.clock.Now(), want, at)
	}
}

func TestEachByteWaitsItsTurn(t *testing.T) {
	b := newBench(t)
	b.write("G0")
	b.write("!")
	b.want(b.received, "", 0)
	b.must(b.host.Drain())
	b.want(b.received, "G0!", 3*ms)
	if want := []time.Duration{ms, 2 * ms, 3 * ms}; !slices.Equal(b.times, want) {
		t.Errorf("bytes arrived at %v, want %v", b.times, want)
	}
}

func TestReadReturnsWhatHasArrivedOrNothingOnTimeout(t *testing.T) {
	b := newBench(t)
	b.clock.At(10*ms, func() { b.Send("ok\n") })
	b.want(b.read(), "o", 12*ms)
	b.clock.SleepUntil(20 * ms)
	b.want(b.read(), "k\n", 20*ms)
	b.want(b.read(), "", 70*ms)
}

func TestTimeouts(t *testing.T) {
	b := newBench(t)
	if b.host.SetReadTimeout(-ms) == nil {
		t.Error("a deadline that had passed was taken for no timeout")
	}
	b.must(b.host.SetReadTimeout(0))
	b.want(b.read(), "", 0)
	b.must(b.host.SetReadTimeout(serial.NoTimeout))
	if _, err := b.host.Read(make([]byte, 1)); err == nil {
		t.Error("a read that would block for ever gave no error")
	}
}

func TestResetInputBufferSparesBytesOnTheirWay(t *testing.T) {
	b := newBench(t)
	b.Send("abc")
	b.clock.SleepUntil(3 * ms)
	b.must(b.host.ResetInputBuffer())
	b.want(b.read(), "c", 4*ms)
}

func TestWrongRateMakesNoText(t *testing.T) {
	b := newBench(t)
	b.must(b.host.SetMode(&serial.Mode{BaudRate: 2 * baud}))
	b.write("?\n")
	b.Send("ok")
	b.clock.SleepUntil(10 * ms)
	if got := []byte(b.received + b.read()); len(got) != 4 || slices.Min(got) < 0x80 {
		t.Errorf("got %q, want four bytes that are not ASCII", got)
	}
}

func TestTamper(t *testing.T) {
	b := newBench(t)
	b.Tamper = func(value byte, toDevice bool) (byte, bool) {
		if toDevice {
			return value, value != 'b'
		}
		return value + 1, true
	}
	b.write("abc")
	b.Send("a")
	b.want(b.read(), "b", 2*ms)
	b.must(b.host.Drain())
	b.want(b.received, "ac", 3*ms)
}

func TestCloseSendsTheRestAndThePortOpensAgain(t *testing.T) {
	b := newBench(t)
	var busy *serial.PortError
	if _, err := b.Open(baud); !errors.As(err, &busy) || busy.Code() != serial.PortBusy {
		t.Errorf("a second Open = %v, want PortBusy", err)
	}
	old := b.host
	b.write("M9\n")
	b.Send("unread")
	b.must(old.Close())
	b.want(b.received, "M9\n", 3*ms)
	b.Send("unheard")

	b.open()
	b.must(old.Close())
	b.want(b.read(), "", 53*ms)
	if _, err := old.Write([]byte("x")); !errors.Is(err, syscall.EBADF) {
		t.Errorf("Write after Close = %v, want EBADF", err)
	}
	if b.opens != 2 {
		t.Errorf("the device saw DTR rise %d times, want 2", b.opens)
	}
}

func TestUnplugLosesWhatWasNotYetSent(t *testing.T) {
	b := newBench(t)
	b.write("G0 X100\n")
	b.clock.At(2*ms+ms/2, b.Unplug)
	if _, err := b.host.Read(make([]byte, 1)); err == nil || b.clock.Now() > 4*ms {
		t.Errorf("Read = %v at %v, want an error at once", err, b.clock.Now())
	}
	if _, err := b.Open(baud); !errors.Is(err, syscall.ENOENT) {
		t.Errorf("Open = %v, want ENOENT", err)
	}
	b.Plug()
	if _, err := b.host.Write([]byte("x")); !errors.Is(err, syscall.EIO) {
		t.Errorf("Write to the old port = %v, want EIO", err)
	}
	b.open()
	b.write("?")
	b.clock.SleepUntil(20 * ms)
	b.want(b.received, "G0?", 20*ms)
	if last := b.times[len(b.times)-1]; last != 4*ms {
		t.Errorf("the new port's byte arrived at %v, want 4ms", last)
	}
}
