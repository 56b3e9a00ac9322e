package grbl_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hanoibot/sim/grbl"
)

const (
	banner   = "Grbl 1.1h ['$' for help]"
	unlock   = "[MSG:'$H'|'$X' to unlock]"
	unlocked = "[MSG:Caution: Unlocked] ok"
	atOrigin = "<Idle|MPos:0.000,0.000,0.000|FS:0,0|WCO:0.000,0.000,0.000>"
)

func (b *bench) wantSteps(want string) {
	b.t.Helper()
	if got := b.stopText(); got != "steps stop at "+want {
		b.t.Errorf("%s, want %s", got, want)
	}
}

func TestOpeningRestartsIntoTheBootloader(t *testing.T) {
	b := started(t, belts)
	b.expect("M8\nG0X5\n", time.Second, "ok ok")
	if err := b.port.Close(); err != nil {
		t.Fatal(err)
	}
	b.Bootloader = time.Second
	b.open()
	b.expect("G0X9\n?", 900*ms, "")
	if b.MotorsOn() || b.CoolantOn() {
		t.Error("a pin is on in the bootloader")
	}
	b.expect("", 200*ms, banner)
	b.expect("?", time.Second, atOrigin)
	b.wantSteps("X5 Y0 Z0")
}

func TestLostBytesAreCounted(t *testing.T) {
	b := started(t, belts)
	b.expect("G4P1\n", 10*ms, "")
	b.expect(strings.Repeat(" ", 140), 100*ms, "")
	if b.Dropped() != 12 {
		t.Errorf("dropped %d bytes of 140, want 12", b.Dropped())
	}

	for _, write := range []string{"$110=6000", "G10L2P1X-35Z-20"} {
		b = started(t, belts)
		b.write(write + "\n" + strings.Repeat("G0X12.345\n", 10))
		if got := b.hear(time.Second); b.Dropped() == 0 || strings.Count(got, "ok") == 11 {
			t.Errorf("behind %s it dropped %d bytes, and said %s", write, b.Dropped(), got)
		}
	}
}

func TestALimitAlarmAtRest(t *testing.T) {
	b := started(t, belts)
	b.TripLimit()
	b.expect("$21=1\n", 20*ms, "ok")
	b.expect("M8\n", 20*ms, "ok")
	b.TripLimit()
	if b.CoolantOn() || !b.MotorsOn() {
		t.Errorf("coolant %t and motors %t, want only the motors", b.CoolantOn(), b.MotorsOn())
	}
	b.expect("\x18", 400*ms, "ALARM:1")
	// A reset during the silence is lost.
	b.expect("?", time.Second, "[MSG:Reset to continue]")
	b.Reset()
	b.expect("", 20*ms, banner+" "+unlock)
}

func TestHomingTowardsTheMinEnd(t *testing.T) {
	b := started(t, belts+" $22=1 $23=1 $24=600 $25=3000 $26=25 $27=2 $130=260")
	b.ends = [3]int{-10 * stepsPerMM, 5 * stepsPerMM, 5 * stepsPerMM}
	b.SetSwitch(grbl.X, grbl.SwitchAtMin)
	b.SetStartupLine(0, "G91")
	b.expect("$H\n", 3*time.Second, ">G91:ok ok")
	b.expect("?", 20*ms, "<Idle|MPos:-258.000,-2.000,-2.000|FS:0,0|WCO:0.000,0.000,0.000>")
	b.wantSteps("X-8 Y3 Z3")
}

func TestWhereMovesEnd(t *testing.T) {
	for _, tc := range []struct{ settings, lines, want string }{
		{"$3=5", "G0X1Y2Z3", "X-1 Y2 Z-3"},
		{"$100=40", "G0X10", "X5 Y0 Z0"},
		{"", "G91 G0X1 X1Z-2 G90Y4", "X2 Y4 Z-2"},
		{"", "G20G0X0.5", "X12.7 Y0 Z0"},
		{"", "G92X10Z10 G53G0X3 Z11", "X3 Y0 Z1"},
		{"", "G92X10 G92.1 G0X3", "X3 Y0 Z0"},
		{"", "G10L2P2X7 G55G0X1 G54Y1", "X8 Y1 Z0"},
		{"", "G43.1Z2 G0Z1", "X0 Y0 Z3"},
		{"", "G0X2Z2 G28.1 X5Z5 G28Z9", "X5 Y0 Z2"},
		{"", "G2X4R2F6000 G3X4Y0I1", "X4 Y0 Z0"},
		{"", "G0X0.006", "X0 Y0 Z0"},
	} {
		t.Run(tc.settings+tc.lines, func(t *testing.T) {
			b := started(t, belts+" "+tc.settings)
			b.stream(0, strings.Fields(tc.lines+" G4P0")...)
			b.wantSteps(tc.want)
		})
	}
}

func TestHowLongMovesTake(t *testing.T) {
	for _, tc := range []struct {
		line   string
		wantMS float64 // length over speed, plus speed over acceleration
	}{
		{"G93G1X15F120", 500 + 10},
		{"G20G1X1F60", 1000 + 8.5},
		{"G1X150F99999", 500 + 100},
		{"G0X100Z100", 500 + 133.3},
		{"\x92G1X27F3600", 500 + 18}, // 90% feed
		{"\x96G0X75", 500 + 50},      // half-speed rapids
	} {
		b := started(t, belts)
		b.stream(0, tc.line, "G4P0")
		log := b.seen["steps"]
		if took := (log[1].at - log[0].at).Seconds() * 1000; math.Abs(took-tc.wantMS) > 4 {
			t.Errorf("%q took %.1f ms, want %g", tc.line, took, tc.wantMS)
		}
	}
}

func TestRefusals(t *testing.T) {
	for line, code := range map[string]int{
		"G93G1X1": 22, "G1.5": 23, "M8M9": 21, "G92": 26, "G1F-1": 4, "G80X1": 31, "G53G2X1F1": 30,
		"G10L2P7X1": 29, "G10X1": 28, "G2X9R1F1": 34, "G2X1F1": 35, "G2Z1F1": 32, "G43.1X1": 37, "T256": 38,
		"N20000000": 27, "G90.1": 20, "%": 1, "$J=G1X1F1": 16, "$0=2": 6, "$1": 3, "$1=": 2, "$103=1": 3, "$XX": 3,
	} {
		started(t, belts).expect(line+"\n", 20*ms, fmt.Sprint("error:", code))
	}
}

func TestAnAxisThatCannotBeCountedStaysStill(t *testing.T) {
	b := started(t, belts+" $22=1 $100=0 $26=5")
	b.expect("$X\nG0X5Y99999999999Z1\nG4P0\n", time.Second, unlocked+" ok ok")
	b.wantSteps("X0 Y0 Z1")
	b.SetSwitch(grbl.Z, grbl.SwitchStuck)
	b.expect("$H\n", time.Second, "ALARM:8 ok "+banner+" "+unlock)
}

func TestInchReports(t *testing.T) {
	b := started(t, belts+" $13=1")
	b.stream(0, "G1X25.4F2540", "G92X0")
	b.expect("?", 20*ms, "<Idle|MPos:1.0000,0.0000,0.0000|FS:0.0,0|WCO:1.0000,0.0000,0.0000>")
	b.expect("$G\n", 20*ms, "[GC:G1 G54 G17 G21 G90 G94 M5 M9 T0 F100.0 S0] ok")
}

func TestStartupLines(t *testing.T) {
	b := started(t, belts)
	b.expect("$N0=G99\n", 50*ms, "error:20")
	b.expect("$N1=g20 g91\n", 50*ms, "ok")
	b.SetWorkOffset(-1, -2, -3)
	b.PowerCycle()
	b.expect("", 50*ms, banner+" >G20G91:ok")
	b.expect("$N\n$G\n?", 50*ms, "$N0= $N1=G20G91 ok [GC:G0 G54 G17 G20 G91 G94 M5 M9 T0 F0 S0] ok "+
		"<Idle|MPos:0.000,0.000,0.000|FS:0,0|WCO:-1.000,-2.000,-3.000>")
	b.expect("$RST=*\n", 100*ms, "[MSG:Restoring defaults] ok "+banner)
	b.write("$$\n")
	if got := b.hear(100 * ms); !strings.Contains(got, "$100=250.000") {
		t.Errorf("the settings are %s, want the default of $100", got)
	}
}

func TestSleepReleasesTheMotorsAndLocks(t *testing.T) {
	b := started(t, belts)
	b.expect("M3S1000\n$SLP\n", 300*ms, "ok ok [MSG:Sleeping]")
	b.expect("G0X1\n~?", 20*ms, "<Sleep|MPos:0.000,0.000,0.000|FS:0,0|WCO:0.000,0.000,0.000>")
	b.expect("\x18", 300*ms, banner+" "+unlock)
	b.expect("$X\n", 20*ms, unlocked)
	if b.MotorsOn() || b.SpindleDuty() != 0 {
		t.Error("the motors or the spindle came back before a move")
	}
	if b.stream(0, "G0X1", "G4P0"); !b.MotorsOn() {
		t.Error("a move left the motors off")
	}
}

func TestCheckModeAndPause(t *testing.T) {
	b := started(t, belts)
	b.expect("$C\nG0X5M8\nG99\n$C\n", time.Second, "[MSG:Enabled] ok ok error:20 [MSG:Disabled] ok "+banner)
	if len(b.seen["steps"])+len(b.seen["coolant"]) > 0 {
		t.Error("check mode moved or switched something")
	}
	b.expect("G0X1\nM0\nG0X2\n", time.Second, "ok")
	b.wantSteps("X1 Y0 Z0")
	b.expect("~", time.Second, "ok ok")
	b.wantSteps("X2 Y0 Z0")
}

func TestRelatives(t *testing.T) {
	for _, tc := range []struct {
		flavour                         grbl.Flavour
		banner, version, lists, written string
	}{
		{grbl.GrblHAL, "GrblHAL 1.1f ['$' or '$HELP' for help]", "[FIRMWARE:grblHAL]", "$27=1.000 $28=0.100 $29=0.0 $30=1000.000", "ok"},
		{grbl.FluidNC, "Grbl 3.9 [FluidNC v3.9.9 (wifi) '$' for help]", "[VER:3.9 FluidNC v3.9.9:]", "$23=0 $30=1000 $32=0 $100=80.000", "error:162"},
		{grbl.OldFluidNC, "Grbl 3.7 [FluidNC v3.7.2 (wifi) '$' for help]", "[VER:3.7 FluidNC v3.7.2:]", "] ok $10=1 ok", "error:3"},
	} {
		b := newBench(t, belts+" $22=1")
		b.SetFlavour(tc.flavour)
		b.open()
		b.expect("", 3*time.Second, "")
		b.expect("$X\nM8\n", 20*ms, unlocked+" ok")
		if err := b.port.Close(); err != nil {
			t.Fatal(err)
		}
		if b.open(); !b.CoolantOn() {
			t.Errorf("%s: opening the port reset it", tc.banner)
		}
		b.write("$I\n$$\n")
		if got := b.hear(200 * ms); !strings.Contains(got, tc.version) || !strings.Contains(got, tc.lists) {
			t.Errorf("got %s\nwant %s and %s in it", got, tc.version, tc.lists)
		}
		b.expect("$110=500\n", 50*ms, tc.written)
		b.expect("\x18", 50*ms, tc.banner)
	}
}

func TestHoldsLoseNoSteps(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		b := started(t, belts+" $11=0.1")
		b.Batch = ms
		var at [3]int
		for range rapid.IntRange(1, 8).Draw(r, "moves") {
			for axis := range at {
				at[axis] += rapid.IntRange(-400, 400).Draw(r, "steps")
			}
			b.write(fmt.Sprintf("G1X%.4fY%.4fZ%.4fF%d\n%s", float64(at[0])/stepsPerMM, float64(at[1])/stepsPerMM, float64(at[2])/stepsPerMM,
				rapid.IntRange(600, 30000).Draw(r, "feed"), rapid.SampledFrom([]string{"", "!", "\x91", "\x94"}).Draw(r, "byte")))
			b.clock.SleepUntil(b.clock.Now() + time.Duration(rapid.IntRange(0, 300).Draw(r, "ms"))*ms)
			b.write("~")
			// That one is ignored if it came while braking.
			b.clock.SleepUntil(b.clock.Now() + 250*ms)
			b.write("~")
		}
		// A hold may strand a short move until there is another, as the next test shows.
		b.write("G0X100\n")
		at[grbl.X] = 100 * stepsPerMM
		b.clock.SleepUntil(b.clock.Now() + time.Minute)
		if b.steps != at {
			r.Fatalf("ended at step %v, want %v", b.steps, at)
		}
	})
}

func TestAMoveThatArrivesAsTheLastEndsIsStarted(t *testing.T) {
	for after := 30 * ms; after < 45*ms; after += 100 * time.Microsecond {
		b := started(t, belts)
		b.write("G0X1\n")
		b.hear(after)
		b.write("G0X2\n")
		b.clock.SleepUntil(b.clock.Now() + time.Second)
		b.wantSteps("X2 Y0 Z0")
	}
}

// The firmware goes on cutting segments in a hold that had nothing to brake, and
// resumes only if the planner is not empty. A move under 50 ms can be all segments.
func TestAHoldCanStrandAShortMove(t *testing.T) {
	b := started(t, belts)
	b.expect("G0X0.5\n", 1500*time.Microsecond, "")
	b.expect("!", 100*ms, "ok")
	b.expect("~", time.Second, "")
	b.expect("?", 20*ms, atOrigin)
	b.stream(0, "G0Z1", "G4P0")
	b.wantSteps("X0.5 Y0 Z1")
}

func TestAResetAlwaysRecoversIt(t *testing.T) {
	pieces := []string{
		"?", "!", "~", "\x18", "\x84", "\x85", "\x9e", "\xa0", "\n", "(", "G0X-3\n", "G1Z-2F900\n", "G0X5\n", "G4P0.1\n",
		"G2X-2I-1F900\n", "M3S500\n", "M4\n", "M8\n", "M0\n", "M2\n", "$H\n", "$X\n", "$SLP\n", "$C\n", "$J=G91X-1F600\n",
		"$32=1\n", "$20=1\n", "$5=1\n", "$27=0\n", "$110=0\n", "$120=0\n", "$100=0\n", "$12=0\n", "G93\n", "$",
	}
	rapid.Check(t, func(r *rapid.T) {
		b := started(t, belts+" $22=1 $24=600 $25=3000 $26=5")
		b.ends, b.Batch = [3]int{40, 40, 40}, ms
		b.write("$X\n")
		for _, piece := range rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 30).Draw(r, "input") {
			b.write(piece)
			b.clock.SleepUntil(b.clock.Now() + time.Duration(rapid.IntRange(0, 200).Draw(r, "ms"))*ms)
		}
		// The first may fall into an alarm's silence, and the second raise another.
		for range 3 {
			b.hear(0)
			b.write("\x18")
			b.clock.SleepUntil(b.clock.Now() + 2*time.Second)
			b.listen(b.clock.Now()+ms, nil)
		}
		if got := b.hear(0); !strings.Contains(got, banner) || b.CoolantOn() || b.SpindleDuty() != 0 {
			r.Fatalf("it said %q, with coolant %t and spindle %d", got, b.CoolantOn(), b.SpindleDuty())
		}
	})
}
