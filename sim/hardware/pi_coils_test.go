package hardware_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"hanoibot/configs"
)

const (
	halfSteps = "1100 0100 0110 0010 0011 0001 1001 1000 "
	// On the Motor HAT these are channels 9 to 12, or 3 to 6.
	hatHalfSteps = "1010 0010 0110 0100 0101 0001 1001 1000 "
)

// coils writes each pattern to four adjacent pins, one pin at a time.
func (b *piBench) coils(firstPin int, patterns string, interval time.Duration) {
	for pattern := range strings.FieldsSeq(patterns) {
		for i, level := range pattern {
			b.out(firstPin+i, level == '1')
			b.wait(micro)
		}
		b.wait(interval - 4*micro)
	}
}

// newULNBench has the least backlash that a 28BYJ-48 can, which at 240 full
// steps to a turn is one of them either way. It takes that up on x.
func newULNBench(t *testing.T) *piBench {
	b := newPiBench(t, "uln2003", func(rig *configs.Rig) {
		rig.Driver.X.FullStepsPerTurn, rig.Driver.X.MMPerTurn = 240, 48
	})
	b.coils(18, halfSteps, 10*milli)
	b.wantMoved(0.6, 0)
	b.start = b.machine.Joints()
	return b
}

func TestCoilPatterns(t *testing.T) {
	for name, tc := range map[string]struct {
		patterns string
		wantMM   float64
		breach   string
	}{
		"half steps":                {halfSteps, 0.8, ""},
		"full steps":                {"1100 0110 0011 1001", 0.7, ""},
		"one coil at a time":        {"0100 0010 0001 1000", 0.8, ""},
		"off and on again":          {"1100 0000 1100", 0.1, ""},
		"back through the slack":    {"1001 0001 0011 0010", 0, ""},
		"back past it":              {"1001 0001 0011 0010 0110", -0.1, ""},
		"five forward is 3 back":    {"0011 0010 0110", -0.1, "skipped"},
		"straight across":           {"0010 0110", -0.1, "skipped"},
		"opposed":                   {"1010 1111", 0, "opposing"},
		"opposed, and a third coil": {"1110", 0.2, "opposing"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newULNBench(t)
			b.coils(18, tc.patterns, 10*milli)
			b.wantMoved(tc.wantMM, 0)
			b.wantBreach(tc.breach)
			b.wantSlip(false)
		})
	}
}

func TestStepIsLostIfItsCoilsGoOffAtOnce(t *testing.T) {
	b := newULNBench(t)
	b.coils(18, "1100 0000", 10*micro)
	b.wait(time.Second)
	b.wantMoved(0)
}

func TestTopSpeedOfA28BYJ48(t *testing.T) {
	for halfStepsPerS, slips := range map[time.Duration]bool{500: false, 515: true} {
		b := newULNBench(t)
		b.coils(18, strings.Repeat(halfSteps, 50), time.Second/halfStepsPerS)
		b.wantSlip(slips)
	}
}

func TestGearboxHoldsWithoutCurrent(t *testing.T) {
	b := newPiBench(t, "uln2003")
	b.coils(10, "1000", time.Second)
	b.wantOn("z")
	b.coils(10, "0000", time.Second)
	b.wantOn()
	b.wantMoved(0, 0)
}

func TestSwingTurnsInDegrees(t *testing.T) {
	b := newPiBench(t, "uln2003", func(rig *configs.Rig) {
		rig.Machine.Kind, rig.Machine.RadiusMM = configs.Turret, 100
		rig.Machine.Swing = configs.Pivot{MaxDeg: 180, SpeedDegPerS: 100, AccelDegPerS2: 1000}
		rig.Driver.Swing, rig.Driver.X = rig.Driver.X, nil
		rig.Driver.Swing.FullStepsPerTurn, rig.Driver.Swing.DegPerTurn, rig.Driver.Swing.BacklashDeg = 2037.8864, 180, 4
	})
	b.coils(18, strings.Repeat(halfSteps, 100), 4*milli)
	b.wantMoved(400/2037.8864*180-1, 0)
	b.wantOn("swing")
}

func (b *piBench) hatSteps(first byte, patterns string, interval time.Duration) {
	for pattern := range strings.FieldsSeq(patterns) {
		next := b.machine.Clock().Now() + interval
		b.setChannels(0x60, first, pattern)
		b.machine.Clock().SleepUntil(next)
	}
}

func newHATBench(t testing.TB, preScale byte) *piBench {
	b := newPiBench(t, "motorhat")
	b.wakeChip(0x60, preScale)
	b.setChannels(0x60, 2, "100001100001")
	return b
}

func TestMotorHAT(t *testing.T) {
	for name, tc := range map[string]struct {
		first    byte
		patterns string
		x, z     float64
		on       []string
	}{
		"half steps":      {9, hatHalfSteps, 0.8, 0, []string{"x"}},
		"full steps":      {9, "1010 0110 0101 1001", 0.7, 0, []string{"x"}},
		"backwards":       {9, "0001 0100 0010 1000", -0.8, 0, []string{"x"}},
		"stepper 2":       {3, hatHalfSteps, 0, 0.8, []string{"z"}},
		"lift let go":     {3, "1000 0000", 0, -0.8, nil},
		"braked":          {9, "1010 1111", 0.1, 0, nil},
		"without enables": {8, "010100 000100 001100", 0, 0, nil},
	} {
		t.Run(name, func(t *testing.T) {
			b := newHATBench(t, 3)
			b.hatSteps(tc.first, tc.patterns, 5*milli)
			b.wantMoved(tc.x, tc.z)
			b.wantOn(tc.on...)
			b.wantBreach("")
		})
	}
}

func TestTopSpeedOnTheMotorHAT(t *testing.T) {
	for halfStepsPerS, slips := range map[time.Duration]bool{1000: false, 1050: true} {
		b := newHATBench(t, 3)
		b.hatSteps(9, strings.Repeat(hatHalfSteps, 50), time.Second/halfStepsPerS)
		b.wantSlip(slips)
		b.wantBreach("")
	}
}

func TestSlowPWMSwallowsTheMotorHATsSteps(t *testing.T) {
	b := newHATBench(t, 0x1E) // 5 ms to a period
	b.hatSteps(9, strings.Repeat(hatHalfSteps, 10), milli)
	b.wantBreach("skipped")
	if x := b.machine.Joints()[0]; x >= b.start[0] {
		t.Errorf("x went to %g; five half steps at a time should run it backwards", x)
	}
}

func TestBrownOutLetsTheMotorHATsLiftGo(t *testing.T) {
	b := newHATBench(t, 3)
	b.hatSteps(3, "1000", milli)
	b.Chips[0x60].BrownOut(true)
	b.hatSteps(3, hatHalfSteps, 5*milli)
	b.wantMoved(0, -0.8)
	b.wantOn()
}

func TestStepsDoNotAllocate(t *testing.T) {
	stepDir, hat := newPiBench(t, "stepdir"), newHATBench(t, 3)
	stepDir.enable()
	bus, err := hat.I2C(1, 400_000)
	if err != nil {
		t.Fatal(err)
	}
	on, off := []byte{0, 0x10, 0, 0}, []byte{0, 0, 0, 0x10}
	writes := [][]byte{slices.Concat([]byte{0x2A}, on, off, on, off), slices.Concat([]byte{0x2A}, on, off, off, off)}
	allocs := testing.AllocsPerRun(100, func() {
		stepDir.pulses(xStep, 2, 2*milli)
		for _, write := range writes {
			err = bus.Tx(0x60, write, nil)
			hat.wait(2 * milli)
		}
	})
	if allocs != 0 || err != nil {
		t.Errorf("%g allocations, with error %v", allocs, err)
	}
}

func BenchmarkMotorHATStep(b *testing.B) {
	bench := newHATBench(b, 3)
	bus, err := bench.I2C(1, 400_000)
	if err != nil {
		b.Fatal(err)
	}
	write := []byte{0x2A, 0, 0x10, 0, 0, 0, 0, 0, 0x10, 0, 0x10, 0, 0, 0, 0, 0, 0x10}
	for b.Loop() {
		write[12] ^= 0x10 // channel 11's full off
		if err := bus.Tx(0x60, write, nil); err != nil {
			b.Fatal(err)
		}
		bench.wait(milli)
	}
	bench.wantBreach("")
}
