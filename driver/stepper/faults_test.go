package stepper_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"periph.io/x/conn/v3/gpio"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/driver/stepper"
	"hanoibot/internal/control/assemble"
)

func (b *bench) after(d time.Duration, f func()) { b.Clock.At(b.Clock.Now()+d, f) }

func TestOpeningUndoesWhatACrashLeftOn(t *testing.T) {
	for _, memoryMapped := range []bool{false, true} {
		b := simulate(t, rigWith("stepdir"))
		b.Hardware.Header.MemoryMapped = memoryMapped
		b.Hardware.Header.Pin(configs.Own[stepper.StepDirKeys](b.Rig.Driver).EnablePin).Leave(gpio.Low)
		b.Hardware.Header.Pin(b.Rig.Driver.X.StepPin).Leave(gpio.Low)
		b.Hardware.Header.Pin(b.Rig.Driver.Z.StepPin).Leave(gpio.Low)
		b.wantOn("x z")
		b.open().wantOn("")
	}
	for _, preset := range presets {
		b := simulate(t, rigWith(preset)).open().home().pickUp()
		b.after(b.First.Carry.Duration()/10, b.Driver.Stop)
		if err := b.Driver.Move(t.Context(), b.First.Carry); !errors.Is(err, driver.ErrStopped) {
			t.Fatal(err)
		}
		b.wantOn(b.Driver.Capabilities().Joints[0].Name + " z grip")
		b.Hardware.Header.EndProcess()
		b.open().wantOn("")
	}
}

func TestOpeningMakesNoStep(t *testing.T) {
	b := simulate(t, rigWith("stepdir"))
	for _, chip := range b.Hardware.StepDirs {
		chip.NoPullDown = true
	}
	b.open().wantOn("")
	if x, z := b.Hardware.StepDirs["x"].Steps, b.Hardware.StepDirs["z"].Steps; x+z != 0 {
		t.Errorf("x made %d steps and z %d", x, z)
	}
	b.wantUnharmed()
}

func TestOpeningGoesOnPastABadPin(t *testing.T) {
	b := simulate(t, rigWith("turret"))
	b.Hardware.Header.Pin(b.Rig.Driver.Z.CoilPins[3]).Leave(gpio.High)
	b.Hardware.Header.Pin(b.Rig.Driver.Swing.CoilPins[0]).Fault = errors.New("busy")
	b.wantOn("z")
	_, err := assemble.Open(t.Context(), b.Rig, b.Host)
	b.wantFault(err, "GPIO17", "busy")
	b.wantOn("")
}

func TestAPinThatFailsInMidStroke(t *testing.T) {
	for _, preset := range []string{"stepdir", "turret"} {
		b := simulate(t, rigWith(preset)).open().home()
		b.after(10*time.Millisecond, func() { b.Hardware.Header.Pin(17).Fault = errors.New("gone") })
		b.wantFault(b.Driver.Move(t.Context(), b.First.Reach), "GPIO17", "gone", "cut their supply")
		if b.Hardware.Motors["z"].Energised() {
			t.Errorf("%s: the lift is still on", preset)
		}
	}
}

func TestFaultySwitches(t *testing.T) {
	for _, preset := range presets {
		t.Run(preset, func(t *testing.T) {
			b := simulate(t, rigWith(preset)).open()
			b.Hardware.Switches["z"].Miss()
			start := b.Machine.Joints()
			b.wantFault(b.Driver.Home(t.Context()), "switch of z, on GPIO6", "did not trip in the whole travel", "driver.z.reversed")
			b.wantOn("")
			if at := b.Machine.Joints(); at[1]-start[1] > b.Rig.Machine.Z.MaxMM+5 || at[0] < start[0]-0.5 || at[0] > start[0]+0.5 {
				t.Errorf("it went from %v to %v", start, at)
			}

			for _, spoil := range []func(){
				func() { b.Hardware.Switches["z"].Stick() },
				func() { b.Hardware.Switches["z"].Unplug() },
			} {
				b = simulate(t, rigWith(preset)).open()
				spoil()
				b.wantFault(b.Driver.Home(t.Context()), "switch of z, on GPIO6", "still reads as tripped", "normally_closed")
				b.wantOn("")
				b.Hardware.Switches["z"].Mend()
				b.home().wantAt(b.Driver.Capabilities().Home)
				b.wantUnharmed()
			}
		})
	}
}

func TestNoiseIsNotTakenForASwitch(t *testing.T) {
	b := simulate(t, rigWith("stepdir"))
	b.Machine.Place(driver.Joints{130, 60})
	b.open()
	for at := 50 * time.Millisecond; at < 400*time.Millisecond; at += 50 * time.Millisecond {
		b.after(at, b.Hardware.Switches["z"].Stick)
		b.after(at+3*time.Millisecond, b.Hardware.Switches["z"].Mend)
	}
	b.home().wantAt(b.Driver.Capabilities().Home)

	b = simulate(t, rigWith("stepdir")).open()
	for at := time.Duration(0); at < time.Second; at += 4 * time.Millisecond {
		b.after(at, b.Hardware.Switches["z"].Stick)
		b.after(at+2*time.Millisecond, b.Hardware.Switches["z"].Mend)
	}
	b.wantFault(b.Driver.Home(t.Context()), "does not settle")
	b.wantOn("")
}

func TestHomingFromAnywhere(t *testing.T) {
	for _, preset := range presets {
		rig := rigWith(preset)
		caps, _ := assemble.Capabilities(rig, 4)
		side, lift := caps.Joints[0], caps.Joints[1]
		for _, start := range []driver.Joints{
			{side.Min, lift.Max}, {side.Min - 2, lift.Max + 2}, {side.Min + 0.03, lift.Max - 0.01}, {side.Max + 2, lift.Max - 7.77},
		} {
			b := simulate(t, rig)
			b.Machine.Place(start)
			b.open().home().wantAt(caps.Home)
			b.wantUnharmed()
			for name, s := range b.Hardware.Switches {
				if s.Tripped() {
					t.Errorf("%s from %v: it ends on the switch of %s", preset, start, name)
				}
			}
		}
	}
}

func TestTheMarkedPose(t *testing.T) {
	b := simulate(t, rigWith("motorhat", marked))
	place, asked, answer := b.Host.Ask, 0, errors.New("nobody is there")
	b.Host.Ask = func(ctx context.Context, request string) error {
		const want = "Move the machine by hand until a disc on the tool would be centred over the tip of peg B, with the tool's face 25 mm above it."
		if asked++; request != want {
			t.Errorf("it asks %q", request)
		}
		b.wantOn("")
		return errors.Join(answer, place(ctx, request))
	}
	b.open()
	b.wantFault(b.Driver.Home(t.Context()), "nobody is there")
	answer = nil
	b.home().wantAt(driver.Joints{100, 70})
	b.Must(b.Driver.Move(t.Context(), b.First.Reach))
	b.home().wantAt(driver.Joints{100, 70})
	if asked != 2 {
		t.Errorf("it asked %d times, want only the 2 while the position was unknown", asked)
	}
	b.wantUnharmed()
}

func TestCoilsAreOffAtRestAndHeldInAStop(t *testing.T) {
	b := simulate(t, rigWith("turret")).open().home()
	b.wantOn("")
	b.pickUp().wantOn("grip")
	// This is within the lift's first take-up.
	b.after(60*time.Millisecond, b.Driver.Stop)
	if err := b.Driver.Move(t.Context(), b.First.Carry); !errors.Is(err, driver.ErrStopped) {
		t.Fatal(err)
	}
	b.wantOn("swing z grip")
	b.Must(b.Driver.Clear(t.Context()))
	b.wantOn("grip")
	b.wantAt(b.First.Carry.End())
	b.wantUnharmed()
}

func TestNoChipAtTheAddress(t *testing.T) {
	for preset, elsewhere := range map[string]change{
		"motorhat": func(r *configs.Rig) { r.Driver.Address = 0x61 },
		"stepdir":  gripOn(onChannel(0x61, 0)),
	} {
		b := simulate(t, rigWith(preset))
		_, err := assemble.Open(t.Context(), rigWith(preset, elsewhere), b.Host)
		b.wantFault(err, "no chip answers at 0x61", "i2cdetect")
		b.wantOn("")
		if b.Hardware.Bus.Handles != 0 {
			t.Error("the bus was left open")
		}
	}
}

func TestHATBrownOut(t *testing.T) {
	for _, clean := range []bool{true, false} {
		for _, inMidStroke := range []bool{true, false} {
			b := simulate(t, rigWith("motorhat")).open().home()
			if brownOut := func() { b.Hardware.Chips[0x60].BrownOut(clean) }; inMidStroke {
				b.after(100*time.Millisecond, brownOut)
			} else {
				brownOut()
			}
			writes := b.Hardware.Bus.Writes
			b.wantFault(b.Driver.Move(t.Context(), b.First.Reach), "0x60 was reset", "supply")
			if writes = b.Hardware.Bus.Writes - writes; !inMidStroke && writes > 10 {
				t.Errorf("it made %d writes, and so stepped, after a brown-out at rest", writes)
			}
			b.wantOn("")
			b.home().pickUp().wantAt(b.First.Reach.End())
		}
	}
}

func TestABrownOutThatTheToolFindsFirst(t *testing.T) {
	b := simulate(t, rigWith("motorhat", gripOn(onChannel(0x60, 1)))).open().home()
	b.Hardware.Chips[0x60].BrownOut(true)
	if err := b.Driver.Release(t.Context()); err == nil {
		t.Error("the tool did not notice")
	}
	b.wantFault(b.Driver.Move(t.Context(), b.First.Reach), "was reset")
	b.wantOn("")
}

func TestI2CErrors(t *testing.T) {
	b := simulate(t, rigWith("motorhat")).open().home()
	b.after(100*time.Millisecond, func() {
		b.Hardware.Bus.Fault = func(uint16, []byte) error {
			b.Hardware.Bus.Fault = nil
			return errors.New("remote I/O error")
		}
	})
	b.wantFault(b.Driver.Move(t.Context(), b.First.Reach), "0x60 stopped answering", "remote I/O error")
	b.wantOn("")

	b.home()
	b.after(100*time.Millisecond, func() { b.Hardware.Bus.Detach(b.Hardware.Chips[0x60]) })
	b.wantFault(b.Driver.Move(t.Context(), b.First.Reach), "0x60 stopped answering", "cut their supply")
}

func TestOneWriteAStep(t *testing.T) {
	b := simulate(t, rigWith("motorhat")).open().home()
	writes := b.Hardware.Bus.Writes
	from := b.Driver.State().Joints
	to := driver.Joints{from[0] + 20, from[1] - 5}
	b.Must(b.Driver.Move(t.Context(), driver.Stroke{{Joints: from}, {Time: time.Second, Joints: to}}))
	if writes = b.Hardware.Bus.Writes - writes; writes != 250 {
		t.Errorf("250 half steps took %d writes", writes)
	}
}
