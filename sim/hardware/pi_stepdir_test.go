package hardware_test

import (
	"testing"
	"time"

	"periph.io/x/conn/v3/gpio"

	"hanoibot/configs"
	"hanoibot/driver/stepper"
)

func (b *piBench) enable() {
	b.out(enablePin, gpio.Low)
	b.wait(2 * milli)
}

func (b *piBench) pulse(pin int, high, low time.Duration) {
	b.out(pin, gpio.High)
	b.wait(high)
	b.out(pin, gpio.Low)
	b.wait(low)
}

func (b *piBench) pulses(pin, n int, interval time.Duration) {
	for range n {
		b.pulse(pin, 2*micro, interval-2*micro)
	}
}

// steps makes n slow steps, forward if n is positive.
func (b *piBench) steps(stepPin, dirPin, n int) {
	b.out(dirPin, n > 0)
	b.wait(micro)
	b.pulses(stepPin, max(n, -n), 2*milli)
}

func TestStepDirTiming(t *testing.T) {
	for chip, least := range map[string]struct{ pulse, steady, wake time.Duration }{
		"a4988":   {1000, 200, 1000 * micro},
		"drv8825": {1900, 650, 1700 * micro},
		"tmc2209": {100, 20, 0},
	} {
		// Each script is run at the chip's limit, and then a nanosecond short of it.
		for breach, tc := range map[string]struct {
			limit          time.Duration
			script         func(b *piBench, d time.Duration)
			atLimit, short float64 // in steps
		}{
			"STEP was high": {least.pulse, func(b *piBench, d time.Duration) {
				b.enable()
				b.pulse(xStep, d, milli)
			}, -1, 0},
			"STEP was low": {least.pulse, func(b *piBench, d time.Duration) {
				b.enable()
				b.pulse(xStep, milli, d)
				b.pulse(xStep, milli, milli)
			}, -2, -1},
			"DIR was set up": {least.steady, func(b *piBench, d time.Duration) {
				b.enable()
				b.out(xDir, gpio.High)
				b.wait(d)
				b.pulse(xStep, milli, milli)
			}, 1, -1},
			"DIR was held": {least.steady, func(b *piBench, d time.Duration) {
				b.enable()
				b.out(xStep, gpio.High)
				b.wait(d)
				b.out(xDir, gpio.High)
			}, -1, 1},
			"after enabling": {least.wake, func(b *piBench, d time.Duration) {
				b.out(enablePin, gpio.Low)
				b.wait(d)
				b.pulse(xStep, milli, milli)
			}, -1, 0},
		} {
			t.Run(chip+"/"+breach, func(t *testing.T) {
				withChip := func(rig *configs.Rig) { configs.Own[stepper.StepDirKeys](rig.Driver).Chip = chip }
				b := newPiBench(t, "stepdir", withChip)
				tc.script(b, tc.limit)
				b.wantMoved(tc.atLimit*0.05, 0)
				b.wantBreach("")
				if tc.limit == 0 {
					return
				}
				b = newPiBench(t, "stepdir", withChip)
				tc.script(b, tc.limit-1)
				b.wantMoved(tc.short*0.05, 0)
				b.wantBreach(breach)
			})
		}
	}
}

func TestTravelOfAStep(t *testing.T) {
	for name, tc := range map[string]struct {
		change func(*configs.Motor)
		wantMM float64
	}{
		"belt":         {func(*configs.Motor) {}, 2},
		"reversed":     {func(m *configs.Motor) { m.Reversed = true }, -2},
		"screw":        {func(m *configs.Motor) { m.MMPerTurn = 8 }, 0.4},
		"1/32":         {func(m *configs.Motor) { m.Microsteps = 32 }, 0.25},
		"0.9° motor":   {func(m *configs.Motor) { m.FullStepsPerTurn = 400 }, 1},
		"9° of slack":  {func(m *configs.Motor) { m.BacklashDeg = 9 }, 1.5},
		"45° of slack": {func(m *configs.Motor) { m.BacklashDeg = 45 }, 0},
	} {
		t.Run(name, func(t *testing.T) {
			b := newPiBench(t, "stepdir", func(rig *configs.Rig) { tc.change(rig.Driver.X) })
			b.enable()
			b.steps(xStep, xDir, 40)
			b.wantMoved(tc.wantMM, 0)
			b.wantBreach("")
			if got := b.StepDirs["x"].Steps; got != 40 {
				t.Errorf("the chip took %d steps, want 40", got)
			}
		})
	}
}

func TestCoreXY(t *testing.T) {
	b := newPiBench(t, "stepdir", func(rig *configs.Rig) {
		rig.Machine.Y = &configs.Axis{MinMM: -50, MaxMM: 50, SpeedMMPerS: 100, AccelMMPerS2: 1000}
		rig.Driver.Y = &configs.Motor{StepPin: yStep, DirPin: yDir, Microsteps: 4, FullStepsPerTurn: 200, MMPerTurn: 40}
		rig.Driver.CoreXY = true
	})
	b.enable()
	b.steps(xStep, xDir, 80) // x + y = 4
	b.wantMoved(2, 2, 0)
	b.steps(yStep, yDir, 40) // x − y = 2
	b.wantMoved(3, 1, 0)
}

func TestEnablePolarity(t *testing.T) {
	b := newPiBench(t, "stepdir", func(rig *configs.Rig) { configs.Own[stepper.StepDirKeys](rig.Driver).EnableHigh = true })
	b.wantOn("x", "z") // by the pull-up at boot
	b.steps(xStep, xDir, 4)
	b.wantMoved(0.2)
	b.enable()
	b.wantOn()
	b.steps(xStep, xDir, 4)
	b.wantMoved(0.2)
	b.wantBreach("not enabled")
}

func TestOnlyASteepLiftSags(t *testing.T) {
	for mmPerTurn, wantMM := range map[float64]float64{8: 0, 10: 0, 12: -0.24, 40: -0.8} {
		b := newPiBench(t, "stepdir", func(rig *configs.Rig) { rig.Driver.Z.MMPerTurn = mmPerTurn })
		b.enable()
		b.out(enablePin, gpio.High)
		b.enable()
		b.wantMoved(0, wantMM)
	}
}

func TestEnablingGlitchStepsAFloatingA4988(t *testing.T) {
	for name, tc := range map[string]struct {
		chip                string
		noPullDown, stepLow bool
		memoryMapped, wrong bool
	}{
		"floating":          {chip: "a4988", noPullDown: true, wrong: true},
		"with its resistor": {chip: "a4988"},
		"STEP low first":    {chip: "a4988", noPullDown: true, stepLow: true},
		"on a Pi 4":         {chip: "a4988", noPullDown: true, memoryMapped: true},
		"another chip":      {chip: "drv8825", noPullDown: true},
	} {
		t.Run(name, func(t *testing.T) {
			b := newPiBench(t, "stepdir", func(rig *configs.Rig) { configs.Own[stepper.StepDirKeys](rig.Driver).Chip = tc.chip })
			b.Header.MemoryMapped, b.StepDirs["x"].NoPullDown = tc.memoryMapped, tc.noPullDown
			if tc.stepLow {
				b.out(xStep, gpio.Low)
			}
			b.out(enablePin, gpio.High)
			b.wait(10 * milli)
			b.wantMoved(0, 0)
			b.out(xStep, gpio.Low)
			b.enable()
			if tc.wrong {
				b.wantMoved(-0.05, 0)
				b.wantBreach("STEP floated")
			} else {
				b.wantMoved(0, 0)
				b.wantBreach("")
			}
		})
	}
}

func TestNoiseLastsUntilStepIsDriven(t *testing.T) {
	b := newPiBench(t, "stepdir")
	b.StepDirs["x"].NoPullDown = true
	b.enable()
	b.out(xStep, gpio.Low)
	b.wait(time.Second)
	b.wantMoved(-0.15) // at 0, 1 and 2 ms
}

func TestReadingEnableLetsTheMotorsGo(t *testing.T) {
	b := newPiBench(t, "stepdir")
	b.enable()
	b.Header.Pin(enablePin).Read()
	b.wantOn()
	b.wantMoved(0, -0.8)
	b.wantBreach("GPIO4 was read while it was an output")
}

func TestTopSpeedOfANEMA17(t *testing.T) {
	for fullStepsPerS, slips := range map[time.Duration]bool{2500: false, 2600: true} {
		b := newPiBench(t, "stepdir")
		b.enable()
		b.out(xDir, gpio.High)
		b.wait(micro)
		b.pulses(xStep, 2000, time.Second/fullStepsPerS/4)
		b.wantSlip(slips)
	}
}

func BenchmarkStep(b *testing.B) {
	bench := newPiBench(b, "stepdir")
	bench.enable()
	step, dir := bench.Header.Pin(xStep), bench.Header.Pin(xDir)
	for i := 0; b.Loop(); i++ {
		_ = dir.Out(i/1000%2 == 0)
		bench.wait(200 * micro)
		_ = step.Out(gpio.High)
		bench.wait(2 * micro)
		_ = step.Out(gpio.Low)
	}
	bench.wantBreach("")
	bench.wantSlip(false)
}
