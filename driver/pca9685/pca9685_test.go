package pca9685_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"periph.io/x/conn/v3/i2c"

	"hanoibot/driver/pca9685"
	"hanoibot/internal/rigtest"
	"hanoibot/sim"
	emulated "hanoibot/sim/pca9685"
	"hanoibot/sim/pins"
)

type bench struct {
	clock *sim.Clock
	bus   *pins.Bus
	port  i2c.Bus
	part  *emulated.Chip
}

func newBench(t *testing.T) bench {
	b := bench{clock: new(sim.Clock)}
	b.bus, b.part = pins.NewBus(b.clock, 1, 100000), emulated.New(b.clock, 0x40, func(breach string) { t.Error(breach) })
	b.bus.Attach(b.part)
	b.port = rigtest.Must(b.bus.Open(1, 100000))
	return b
}

func (b bench) open() *pca9685.Chip {
	return rigtest.Must(pca9685.Open(b.port, b.clock, pca9685.Config{Address: 0x40, PulseHz: 50}))
}

func (b bench) settled(chip *pca9685.Chip, channel int) emulated.Output {
	b.clock.SleepUntil(b.clock.Now() + chip.Latency())
	return b.part.Output(channel)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestBytesOnTheWire(t *testing.T) {
	b := newBench(t)
	var writes []string
	b.bus.Fault = func(_ uint16, write []byte) error {
		if len(write) > 1 {
			writes = append(writes, fmt.Sprintf("% X", write))
		}
		return nil
	}
	chip := b.open()
	start := b.clock.Now()
	must(t, chip.Set(1, 307, pca9685.On, pca9685.Off))
	if took := b.clock.Now() - start; took != pca9685.SetTime(3, 100000) {
		t.Errorf("three channels took %v, and SetTime says %v", took, pca9685.SetTime(3, 100000))
	}
	const want = "00 30, FD 10, FE 79, 01 04, 00 20, 0A 00 00 33 01 00 10 00 00 00 00 00 10"
	if got := strings.Join(writes, ", "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if err := b.port.Tx(0x70, []byte{0}, nil); err == nil {
		t.Error("the chip still answers to the all-call address")
	}
}

func TestACalibratedOscillatorGivesTheRate(t *testing.T) {
	for _, hz := range []int{23e6, 25e6, 27e6} {
		b := newBench(t)
		b.part.SetOscillator(hz)
		chip := rigtest.Must(pca9685.Open(b.port, b.clock, pca9685.Config{Address: 0x40, PulseHz: 50, OscillatorHz: float64(hz)}))
		must(t, chip.Set(15, 307))
		if got := b.settled(chip, 15); (got.Width - 1500*time.Microsecond).Abs() > 8*time.Microsecond {
			t.Errorf("at %d Hz the pulses are %+v, want 1.5 ms", hz, got)
		}
	}
}

func TestABrownOutIsFoundAndMended(t *testing.T) {
	for _, clean := range []bool{true, false} {
		b := newBench(t)
		chip := b.open()
		must(t, chip.Set(3, pca9685.On))
		must(t, chip.Check())
		b.part.BrownOut(clean)
		if err := chip.Check(); !errors.Is(err, pca9685.ErrReset) || chip.Resets() != 1 {
			t.Fatalf("got %v after %d resets", err, chip.Resets())
		}
		for channel := range emulated.Channels {
			if got := b.settled(chip, channel); got.Duty() != 0 {
				t.Errorf("channel %d gives %+v", channel, got)
			}
		}
		must(t, chip.Check())
		must(t, chip.Switch(t.Context(), 3, true))
		if !b.part.Output(3).High {
			t.Error("Switch returned before the output had switched")
		}
		must(t, chip.Close())
		if b.settled(chip, 3).High {
			t.Error("Close left a channel on")
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, config := range map[string]pca9685.Config{
		"no chip answers at 0x41": {Address: 0x41, PulseHz: 50},
		"every PCA9685":           {Address: 0x70, PulseHz: 50},
		"from 0x40 to 0x7f":       {Address: 0x20, PulseHz: 50},
		"from 24 to 1526":         {Address: 0x40, PulseHz: 2000},
		"cannot pulse at 0 Hz":    {Address: 0x40},
	} {
		b := newBench(t)
		if _, err := pca9685.Open(b.port, b.clock, config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
