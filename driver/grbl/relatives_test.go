package grbl_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/driver/backend"
	"hanoibot/driver/dialect"
	"hanoibot/internal/control/assemble"
	"hanoibot/internal/rigtest"
	emulator "hanoibot/sim/grbl"
)

const halBanner = "GrblHAL 1.1f ['$' or '$HELP' for help]\r\n"

func newHAL(t *testing.T, changes ...func(*configs.Rig)) *bench {
	b := newBench(t, changes...)
	b.board.SetFlavour(emulator.GrblHAL)
	return b
}

// interject has the board say something unasked, once, as the driver finishes sending a text.
func (b *bench) interject(after, text string) {
	record := b.Hardware.Line.Tamper
	b.Hardware.Line.Tamper = func(c byte, toDevice bool) (byte, bool) {
		c, passes := record(c, toDevice)
		if said := text; toDevice && said != "" && strings.HasSuffix(string(b.sent), after) {
			text = ""
			b.Hardware.Line.Send(said)
		}
		return c, passes
	}
	b.T.Cleanup(func() {
		if text != "" {
			b.T.Errorf("%q was never sent", after)
		}
	})
}

func TestLinesThatNobodyAskedFor(t *testing.T) {
	harmless := []string{"error:7\r\n", "error:60\r\n", "[MSG:INFO: Grbl is ready]\r\n", ">G54:ok\r\n", "I (4411) mdns: hostname Grbl_ESP32 set\r\n"}
	for after, texts := range map[string][]string{
		"\x18": {halBanner, "ALARM:11\r\n", "ok\r\n"}, "$$\n": {halBanner, "ALARM:11\r\n", "ALARM:3\r\n", "ok\r\n", "error:2\r\n"},
		"$H\n": {halBanner, "ALARM:11\r\n", "ALARM:3\r\n", "ok\r\n", "error:2\r\n"}, "G94\n": {halBanner}, "M8\n": nil, "G4 P0\n": nil,
		"$SLP\n": {"ALARM:11\r\n"},
	} {
		for _, text := range append(texts, harmless...) {
			t.Run(after+text, func(t *testing.T) {
				b := newHAL(t)
				b.interject(after, text)
				b.solve()
			})
		}
	}
}

func TestAStrayAnswerHidesNoStartUpLine(t *testing.T) {
	for _, text := range []string{"ok\r\n", "error:2\r\n"} {
		b := newBench(t)
		b.board.SetStartupLine(0, "M8")
		b.interject("$N\n", text)
		_, err := b.Open(t.Context(), b.Rig)
		rigtest.WantError(t, err, "clear it with $N0=")
	}
}

func TestASlowStartIsWaitedFor(t *testing.T) {
	for takes, want := range map[time.Duration]string{25 * time.Second: "", time.Hour: "after 30 s"} {
		b := newBench(t)
		b.board.Bootloader = takes
		// A boot loader may talk at another baud rate first.
		b.Clock.At(time.Second/2, func() { b.Hardware.Line.Send(strings.Repeat("\xff\x80", 30) + "\r\n") })
		for at := time.Second; at < min(takes, time.Minute); at += 2 * time.Second {
			b.Clock.At(at, func() { b.Hardware.Line.Send("[MSG:INFO: Connecting...]\r\n") })
		}
		if want == "" {
			b.solve()
		} else if _, err := b.Open(t.Context(), b.Rig); err == nil || !strings.Contains(err.Error(), want) || b.Clock.Now() > 31*time.Second {
			t.Errorf("after %v: %v", b.Clock.Now(), err)
		}
	}
}

func TestABoardMayRestartManyTimesBeforeItIsHomed(t *testing.T) {
	b := newHAL(t)
	for at := time.Second; at < 12*time.Second; at += time.Second {
		b.Clock.At(at, b.board.Reset)
	}
	b.Must(b.Connect().Home(t.Context()))
}

func TestKlipperIsNamed(t *testing.T) {
	b := newBench(t)
	b.board.Bootloader = time.Hour
	b.interject("M115\n", "ok\nok FIRMWARE_NAME:Klipper FIRMWARE_VERSION:?\n")
	_, err := b.Open(t.Context(), b.Rig)
	rigtest.WantError(t, err, "Klipper's pseudo-terminal")
}

func TestAWaitingAlarmIsReadBeforeTheNextMove(t *testing.T) {
	for text, want := range map[string]string{
		"ALARM:1":                 "far from every switch, so electrical noise",
		"ALARM:10":                "e-stop",
		"ALARM:99":                "manual of grblHAL",
		"<Alarm:17|MPos:0,0,0>":   "driver signals a fault",
		"<Alarm|MPos:0,0,0|Pn:E>": "(Pn:E): e-stop",
	} {
		b := newHAL(t, func(rig *configs.Rig) { rig.Machine.Z.MinMM = -10 })
		d := b.PickUp()
		b.Must(d.Move(t.Context(), b.First.Carry))
		b.Hardware.Line.Send("\n\r\n" + text + "\r\n")
		b.Wait(time.Second)
		b.sent = nil
		at := d.State().Joints
		back := dialect.Writer{Joints: d.Capabilities().Joints}.Straight(at, driver.Joints{at[0], at[1] + 1})
		if rigtest.WantError(t, d.Move(t.Context(), back), want); strings.Contains(string(b.sent), "G") {
			t.Errorf("after %s it sent %q", text, b.sent)
		}
	}
}

func TestALimitAlarmAtAPegIsNoise(t *testing.T) {
	b := newBench(t)
	d := b.PickUp()
	b.board.TripLimit()
	b.Wait(time.Second)
	rigtest.WantError(t, d.Move(t.Context(), b.First.Carry), "far from every switch, so electrical noise")
}

func TestGrblHALIsNudgedUpwardsUnderSoftLimits(t *testing.T) {
	b := newHAL(t)
	b.Machine.PlaceMidway()
	b.board.SetSetting(22, 5)
	probe := rigtest.Must(assemble.OpenProbe(backend.WithPurpose(t.Context(), backend.ToExamine), b.Rig, b.Host))
	rigtest.WantError(t, probe.Motion.(backend.Nudger).Nudge(t.Context(), 1, 5, 5), "homing lock")
	faults := backend.SettingErrors(probe.Motion.(backend.Board).CheckSettings())
	b.Must(probe.Motion.(backend.Configurable).Configure(t.Context(), faults[0].Lines))
	beforeMM := b.Machine.Joints()[1]
	b.Must(probe.Motion.(backend.Nudger).Nudge(t.Context(), 1, 5, 5))
	if roseMM := b.Machine.Joints()[1] - beforeMM; roseMM < 4.9 || roseMM > 5.1 {
		t.Errorf("the lift rose by %g mm", roseMM)
	}
}

func TestTheHomingLock(t *testing.T) {
	b := newHAL(t)
	b.board.SetSetting(22, 5)
	d := b.Connect()
	b.Must(d.Home(t.Context()))
	b.board.TripLimit()
	b.Wait(time.Second)
	// The reset that ends one alarm draws ALARM:11.
	b.Must(d.Home(t.Context()))
	b.Clock.At(b.Clock.Now()+100*time.Millisecond, d.Stop)
	if err := d.Home(t.Context()); !errors.Is(err, driver.ErrStopped) {
		t.Errorf("a stop in homing gave %v", err)
	}
	b.Must(d.Close())
	b.solve()
	if b.board.Shift() != [3]float32{} {
		t.Errorf("the next job is offset by %v", b.board.Shift())
	}
}

func TestActiveInputsAreNamed(t *testing.T) {
	for letter, want := range map[string]string{"E": "(Pn:E): e-stop", "R": "its reset input is active"} {
		b := newHAL(t)
		b.board.HoldInputs(letter)
		err := b.Connect().Home(t.Context())
		if rigtest.WantError(t, err, want); strings.Contains(err.Error(), "cable") {
			t.Error(err)
		}
	}
}

func TestGrblHALSettingsThatAreRefused(t *testing.T) {
	for _, tc := range []struct {
		change        func(*configs.Rig)
		number, value int
		want          string
	}{
		{spindle, 45, 3, "$45=1"}, {threeAxes, 45, 1, "$45=3"}, {spindle, 44, 5, "$44=4"}, {marked, 62, 0, "$62=1"}, {vacuum, 22, 5, "$22=1"},
	} {
		b := newHAL(t, tc.change)
		b.board.SetSetting(tc.number, float64(tc.value))
		_, err := b.Open(t.Context(), b.Rig)
		if faults := backend.SettingErrors(err); len(faults) != 1 || strings.Join(faults[0].Lines, " ") != tc.want {
			t.Errorf("$%d=%d: %v", tc.number, tc.value, err)
		}
	}
}

func TestMotorsThatStayOnAreOwnedUpTo(t *testing.T) {
	b := newHAL(t)
	b.board.SetSetting(62, 0)
	if b.Solve(); !b.board.MotorsOn() || !strings.Contains(strings.Join(b.notices, "\n"), "motors stay on") {
		t.Errorf("notices = %q", b.notices)
	}
	rigtest.WantError(t, assemble.Release(backend.WithPurpose(t.Context(), backend.ToRelease), b.Rig, b.Host), "motors stay on", "send $62=1")
}

func TestFluidNCMacros(t *testing.T) {
	for _, name := range []string{"startup_line0", "startup_line1", "after_homing", "after_reset", "after_unlock"} {
		for text, refused := range map[string]bool{
			"G0 X-5": true, "G92 X0&G0 Z-5": true, "m8": true, "$H": true, "$SD/Run=a.nc": true, "#ft": true, "M62 P0": true,
			"G21&G54 (zero x)": false, "$X": false, "G10 L20 P1 X0": false,
		} {
			b := newBench(t)
			b.board.SetFlavour(emulator.FluidNC)
			b.board.SetMacro(name, text)
			if _, err := b.Open(t.Context(), b.Rig); (err != nil) != refused || refused && !strings.Contains(err.Error(), name) {
				t.Errorf("%s: %s: %v", name, text, err)
			}
		}
	}
	b := newBench(t)
	b.board.SetFlavour(emulator.OldFluidNC)
	if b.solve(); !strings.Contains(strings.Join(b.notices, "\n"), "does not state its macros after_homing, after_reset, after_unlock") {
		t.Errorf("notices = %q", b.notices)
	}
}
