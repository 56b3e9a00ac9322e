package marlin_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"hanoibot/driver"
	"hanoibot/internal/rigtest"
	"hanoibot/planner/puzzle"
	emulator "hanoibot/sim/marlin"
)

func TestFaultsInMidStroke(t *testing.T) {
	deaf := func(b *bench, d time.Duration) {
		until := b.Clock.Now() + d
		b.Hardware.Line.Tamper = func(c byte, toDevice bool) (byte, bool) { return c, toDevice || b.Clock.Now() > until }
	}
	for _, fault := range []struct {
		name   string
		strike func(*bench)
		want   string
		// staysOn says that the driver has no way left to switch the tool off.
		staysOn bool
	}{
		{"a reset", func(b *bench) { b.board.Reset() }, "reset", false},
		{"a reset whose banner is lost", func(b *bench) { deaf(b, 1100*time.Millisecond); b.board.Reset() }, "reset", false},
		{"a power cut", func(b *bench) { b.board.PowerCycle(time.Minute) }, "stopped answering", false},
		{"a broken wire from the board", func(b *bench) { deaf(b, time.Hour) }, "stopped answering", false},
		{"a halt", func(b *bench) { b.board.Halt() }, "has halted", true},
		{"a pulled cable", func(b *bench) { b.Hardware.Line.Unplug() }, "the board is gone from /dev/ttyUSB0", true},
	} {
		for _, after := range []time.Duration{10, 500, 1030, 1990} {
			t.Run(fmt.Sprintf("%s after %d ms", fault.name, after), func(t *testing.T) {
				b := newBench(t)
				d := b.PickUp()
				struck := b.Clock.Now() + after*time.Millisecond
				b.Clock.At(struck, func() { fault.strike(b) })
				rigtest.WantError(t, d.Move(t.Context(), b.First.Carry), fault.want)
				if d.State().Certainty != driver.Unknown {
					t.Error("it still claims a position")
				}
				err := d.Close()
				if took := b.Clock.Now() - struck; took > 1900*time.Millisecond {
					t.Errorf("closed %v after the fault", took)
				}
				if fault.staysOn {
					rigtest.WantError(t, err, "the tool may still be on")
				} else {
					b.Wait(3 * time.Second)
					b.wantAllOff()
				}
			})
		}
	}
}

func TestResetWhileIdleMovesNothing(t *testing.T) {
	for _, bannerArrives := range []bool{true, false} {
		b := newBench(t)
		d := b.Connect()
		b.Must(d.Home(t.Context()))
		b.Hardware.Line.Tamper = func(c byte, _ bool) (byte, bool) { return c, bannerArrives }
		b.board.Reset()
		b.Wait(5 * time.Second)
		b.Hardware.Line.Tamper = nil
		before := b.Machine.Joints()
		rigtest.WantError(t, d.Move(t.Context(), b.First.Reach), "was reset")
		if b.Wait(time.Second); b.Machine.Joints() != before {
			t.Errorf("the machine moved to %v", b.Machine.Joints())
		}
		b.Must(d.Home(t.Context()))
		b.Must(d.Move(t.Context(), b.First.Reach))
	}
}

func TestHomingFaults(t *testing.T) {
	for condition, want := range map[emulator.Switch]string{emulator.Missing: "never closed", emulator.Stuck: "did not open"} {
		b := newBench(t)
		b.board.SetSwitch(emulator.X, condition)
		b.Machine.Place(driver.Joints{30, 30, 10})
		d := b.Connect()
		rigtest.WantError(t, d.Home(t.Context()), want)
		if d.State().Certainty != driver.Unknown {
			t.Error("it claims a position")
		}
	}
}

// One byte of a stroke and a release is lost or changed, in turn, in either direction.
func TestAnyOneDamagedByteIsSurvived(t *testing.T) {
	stride := rigtest.SweepSize(41, 5, 1)
	for nth := 0; ; nth += stride {
		b := newBench(t, m42, fastLift)
		d := b.PickUp()
		passed := 0
		b.Hardware.Line.Tamper = func(c byte, _ bool) (byte, bool) {
			if passed++; passed != nth+1 {
				return c, true
			}
			return c ^ 1<<(nth%7), nth%2 == 0
		}
		if err := d.Move(t.Context(), b.First.Carry); err != nil {
			t.Fatalf("byte %d: %v", nth, err)
		}
		if err := d.Release(t.Context()); err != nil {
			t.Fatalf("byte %d: %v", nth, err)
		}
		if seen := b.Machine.Report(); seen.Moves != 1 || seen.Crash != nil {
			t.Fatalf("byte %d: %+v", nth, seen)
		}
		if passed <= nth {
			return
		}
	}
}

func TestABusyLineThatLosesItsEndingIsNoSilence(t *testing.T) {
	b := newBench(t, m42, fastLift)
	d := b.PickUp()
	var last byte
	lost := 0
	b.Hardware.Line.Tamper = func(c byte, toDevice bool) (byte, bool) {
		lose := !toDevice && last == 'g' && c == '\n'
		if last = c; lose {
			lost++
		}
		return c, !lose || lost > 1
	}
	if err := d.Move(t.Context(), b.First.Carry); err != nil || lost == 0 {
		t.Errorf("err = %v, after %d busy lines", err, lost)
	}
}

func TestNoisyLineNeverCrashes(t *testing.T) {
	solved := 0
	const runs = 8
	for seed := range uint64(runs) {
		b := newBench(t, fastLift)
		random := rand.New(rand.NewPCG(seed, 0))
		// The settings that the board lists have no checksum, so the noise starts after them.
		b.Clock.At(3*time.Second, func() {
			b.Hardware.Line.Tamper = func(c byte, _ bool) (byte, bool) {
				if random.IntN(500) > 0 {
					return c, true
				}
				return c ^ 1<<random.IntN(8), random.IntN(2) == 0
			}
		})
		seen, err := rigtest.Solve(t.Context(), b.Simulation, b.Rig, puzzle.Classic(3))
		if seen.Crash != nil {
			t.Errorf("seed %d: %v", seed, seen.Crash)
		}
		if err == nil {
			solved++
		} else {
			t.Logf("seed %d: %v", seed, err)
		}
	}
	if solved < runs*3/4 {
		t.Errorf("%d of %d runs were solved", solved, runs)
	}
}

func TestLineThatNeverArrivesWhole(t *testing.T) {
	b := newBench(t)
	d := b.PickUp()
	b.Hardware.Line.Tamper = func(c byte, toDevice bool) (byte, bool) { return c, !toDevice || c != '.' }
	rigtest.WantError(t, d.Move(t.Context(), b.First.Carry), "keeps reaching Marlin garbled")
	b.Must(d.Close())
	b.wantAllOff()
}
