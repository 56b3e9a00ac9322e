package pca9685

import (
	"encoding/hex"
	"fmt"
	"strings"
	"testing"
	"time"

	"periph.io/x/conn/v3/i2c"

	"hanoibot/sim"
	"hanoibot/sim/pins"
)

// At 25 MHz with a prescale of 121, a count is 4.88 µs.
const count, period = 4880 * time.Nanosecond, 4096 * count

var (
	off, on = Output{}, Output{High: true}
	// centre is a hobby servo's 1,500 µs, to the nearest count.
	centre = Output{Width: 307 * count, Period: period}
)

const toCentre, toOn = "06 00 00 33 01", "06 00 10 00 00"

type bench struct {
	*Chip
	t        *testing.T
	bus      i2c.Bus
	breaches []string
}

// newBench fails the test at its end if there was a breach that it did not ask for.
func newBench(t *testing.T) *bench {
	b, clock := &bench{t: t}, new(sim.Clock)
	b.Chip = New(clock, 0x40, func(text string) { b.breaches = append(b.breaches, text) })
	bus := pins.NewBus(clock, 1, 1_000_000)
	bus.Attach(b.Chip)
	var err error
	if b.bus, err = bus.Open(1, 1_000_000); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if len(b.breaches) > 0 {
			t.Errorf("breaches: %q", b.breaches)
		}
	})
	return b
}

// start leaves the chip at 50 Hz, with its counter at 0.
func (b *bench) start() *bench {
	b.write("00 30", "FD 10", "FE 79", "01 04", "00 20")
	b.clock.SleepUntil(b.countingFrom)
	return b
}

func (b *bench) wait(d time.Duration) { b.clock.SleepUntil(b.clock.Now() + d) }

func (b *bench) write(transfers ...string) {
	b.t.Helper()
	for _, transfer := range transfers {
		bytes, err := hex.DecodeString(strings.ReplaceAll(transfer, " ", ""))
		if err == nil {
			err = b.bus.Tx(0x40, bytes, nil)
		}
		if err != nil {
			b.t.Fatal(err)
		}
	}
}

// settle writes, and waits until the outputs have followed.
func (b *bench) settle(transfers ...string) {
	b.write(transfers...)
	b.wait(period + wakeTime)
}

func (b *bench) wantRead(register byte, want string) {
	b.t.Helper()
	read := make([]byte, len(strings.Fields(want)))
	if err := b.bus.Tx(0x40, []byte{register}, read); err != nil || fmt.Sprintf("% X", read) != want {
		b.t.Errorf("from register %02X: % X, %v; want %s", register, read, err, want)
	}
}

func (b *bench) want(channel int, want Output) {
	b.t.Helper()
	if got := b.Output(channel); got != want {
		b.t.Errorf("channel %d = %+v, want %+v", channel, got, want)
	}
}

func (b *bench) wantBreach(words string) {
	b.t.Helper()
	if len(b.breaches) == 0 || !strings.Contains(b.breaches[0], words) {
		b.t.Errorf("breaches = %q, want %q", b.breaches, words)
	}
	b.breaches = nil
}

func (b *bench) wantReset() {
	b.t.Helper()
	b.want(0, off)
	b.wantRead(0x00, "11 11") // Without AI the pointer stays.
	b.write("00 31")
	b.wantRead(0x01, "04 E2 E4 E8 E0 00 00 00 10")
	b.wantRead(0x42, "00 00 00 10 31")
	b.wantRead(0xFA, "00 00 00 00 1E 31")
}

func TestResets(t *testing.T) {
	newBench(t).wantReset()

	b := newBench(t).start()
	b.settle(toOn)
	b.BrownOut(true)
	b.wantReset()

	b.start().settle(toOn)
	if err := b.bus.Tx(0, []byte{0x06}, nil); err != nil {
		t.Fatal(err)
	}
	b.wantReset()
}

func TestChannelRegisters(t *testing.T) {
	for write, want := range map[string]Output{
		toCentre:         centre,
		"06 00 0F 33 00": centre, // over the end of the cycle
		"06 00 E0 33 E1": centre, // with bits that the chip does not have
		toOn:             on,
		"06 00 10 33 01": on,
		"06 00 10 00 10": off,
		"06 00 00 33 11": off,
	} {
		b := newBench(t).start()
		b.settle(write)
		b.want(0, want)
		b.want(1, off)
	}
}

func TestAllChannelsAtOnce(t *testing.T) {
	b, calls := newBench(t).start(), 0
	b.Watch(func() { calls++ })
	b.settle("FA 00 00 33 01")
	b.want(0, centre)
	b.want(15, centre)
	b.wantRead(0xFA, "00 00 00 00")
	b.settle("FD 10")
	b.want(15, off)
	b.wantRead(0x42, "00 00 33 10")
	if calls != 2 {
		t.Errorf("the watcher was called %d times, want 2", calls)
	}
}

func TestMisuse(t *testing.T) {
	for breach, tc := range map[string]struct {
		writes   []string
		register byte
		value    string
		output   Output
	}{
		"ON equal to OFF": {[]string{"06 33 01 33 01"}, 0x06, "33 01 33 01", off},
		"AI is off":       {[]string{"00 00", toCentre}, 0x06, "01", off},
		"not asleep":      {[]string{"FE 03", toCentre}, 0xFE, "79", centre},
		"reserved":        {[]string{"46 01"}, 0x46, "00", off},
		"EXTCLK":          {[]string{toOn, "00 30", "00 70", toOn, "00 20"}, 0x00, "60", off},
		"oscillator":      {[]string{"00 30", "00 20", toOn}, 0x00, "20", on},
	} {
		t.Run(breach, func(t *testing.T) {
			b := newBench(t).start()
			b.settle(tc.writes...)
			b.wantRead(tc.register, tc.value)
			b.want(0, tc.output)
			b.wantBreach(breach)
		})
	}
}

func TestWritesWrapAndPreScaleHasAFloor(t *testing.T) {
	b := newBench(t)
	b.write("00 30", "FE 00 31")
	b.wantRead(0xFE, "03 31")
	b.write("45 10 30")
	b.wantRead(0x00, "30")
}

func TestNothingComesOutUntilTheOscillatorRuns(t *testing.T) {
	b := newBench(t)
	b.settle("00 30", toOn)
	b.want(0, off)
	b.write("00 20")
	b.wait(498 * time.Microsecond) // and 1 µs for the STOP
	b.want(0, off)
	b.wait(time.Microsecond)
	b.want(0, on)
}

func TestRestart(t *testing.T) {
	for _, resume := range []string{"00 A0", "0A 00 10 00 00"} {
		b := newBench(t).start()
		b.settle(toCentre)
		b.write("00 30")
		b.want(0, off)
		b.wantRead(0x00, "B0")
		b.settle("00 20", "00 A0")
		b.wantBreach("RESTART ignored")
		b.want(0, off)
		b.wantRead(0x00, "A0")
		b.settle(resume)
		b.want(0, centre)
		b.wantRead(0x00, "20")

		b.write("FD 10", "00 30")
		b.wantRead(0x00, "30")
	}
}

func TestWriteTakesEffectWhenTheLowPhaseEnds(t *testing.T) {
	b := newBench(t).start()
	wantChange := func(at time.Duration, from, to Output) {
		t.Helper()
		b.clock.SleepUntil(b.countingFrom + at - 1)
		b.want(0, from)
		b.wait(1)
		b.want(0, to)
	}
	b.write(toOn, "06 00 08 33 09") // The first never shows.
	wantChange(period, off, centre)
	b.write("09 10")
	wantChange(period+period/2, centre, off)
}

func TestCommitIsAtStopUnlessOnAcknowledgement(t *testing.T) {
	for mode, beforeStop := range map[string]Output{"01 04": off, "01 0C": on} {
		b := newBench(t).start()
		b.write(mode)
		b.Start(0x40)
		for _, value := range []byte{0x06, 0x00, 0x10, 0x00, 0x00} {
			b.want(0, off)
			b.Receive(value)
			b.wait(period)
		}
		b.want(0, beforeStop)
		b.Stop()
		b.wait(period)
		b.want(0, on)
	}
}

func TestOutputStage(t *testing.T) {
	for _, tc := range []struct {
		mode         string
		oe           bool
		pulsed, idle Output
	}{
		{"01 14", false, Output{Width: period - centre.Width, Period: period}, on},
		{"01 00", false, off, off},
		{"01 04", true, off, off},
		{"01 14", true, off, off},
		{"01 05", true, on, on},
		{"01 06", true, off, off},
	} {
		b := newBench(t).start()
		b.settle(toCentre, tc.mode)
		b.SetOE(tc.oe)
		b.want(0, tc.pulsed)
		b.want(1, tc.idle)
		b.SetOE(false)
		b.write("01 04")
		b.want(0, centre)
	}
}

func TestOscillatorStretchesThePulse(t *testing.T) {
	for hz, wantUS := range map[int]int64{23e6: 1628, 27e6: 1387} {
		b := newBench(t).start()
		b.settle(toCentre)
		b.SetOscillator(hz)
		if got := b.Output(0).Width.Microseconds(); got != wantUS {
			t.Errorf("at %d Hz the pulse is %d µs, want %d", hz, got, wantUS)
		}
	}
}

func TestAddresses(t *testing.T) {
	b := newBench(t)
	for _, tc := range [][2]string{{"00 11", "40 70"}, {"00 10", "40"}, {"00 1A", "40 71 74"}, {"02 A0", "40 50 74"}} {
		b.write(tc[0])
		var answered []byte
		for address := byte(1); address < 0x80; address++ {
			if b.bus.Tx(uint16(address), []byte{0}, nil) == nil {
				answered = append(answered, address)
			}
		}
		if got := fmt.Sprintf("% X", answered); got != tc[1] {
			t.Errorf("after %s the chip answers to %s, want %s", tc[0], got, tc[1])
		}
	}
}

func TestShallowBrownOutNeedsEveryRegisterRewritten(t *testing.T) {
	b := newBench(t).start()
	b.settle(toCentre)
	b.BrownOut(false)
	b.want(0, off)
	b.wantRead(0x00, "11")
	b.wantRead(0xFE, "79")

	b.settle("00 20")
	b.settle(toCentre)
	b.want(0, off) // for want of MODE2
	b.write("01 04")
	b.want(1, on) // for want of that channel

	b.start().settle(toCentre)
	b.want(0, centre)
	b.want(1, off)
}
