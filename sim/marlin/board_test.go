package marlin

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// These tests are of what no recording shows.

var middle = [3]float64{100, 80, 30}

func numbered(n int, text string) string {
	line := fmt.Sprintf("N%d %s", n, text)
	var sum byte
	for _, c := range []byte(line) {
		sum ^= c
	}
	return fmt.Sprintf("%s*%d", line, sum)
}

func (b *bench) ran() (texts []string) {
	for _, c := range b.Commands() {
		texts = append(texts, c.Text)
	}
	return texts
}

func TestCommands(t *testing.T) {
	const origin = "X:0.00 Y:0.00 Z:0.00 E:0.00 Count X:0 Y:0 Z:0"
	for _, tc := range []struct{ name, lines, wantPlace, wantReply string }{
		{"inches", "G20|G1 X1 F60", "X25.40 Y0.00 Z0.00", ""},
		{"back to millimetres", "G20|G21|G1 X1", "X1.00 Y0.00 Z0.00", ""},
		{"relative", "G91|G1 X3|G0 X3 Y+.5|G90|G1 Z1", "X6.00 Y0.50 Z1.00", ""},
		{"no spaces", "G01X2Y3", "X2.00 Y3.00 Z0.00", ""},
		{"G92 leaves the soft endstops", "G92 X100|G1 X90|G1 X110", "X10.00 Y0.00 Z0.00", "X:100.00 Y:0.00 Z:0.00 E:0.00 Count X:0 Y:0 Z:0"},
		{"homing undoes G92", "G92 Z7|G28 Z|G1 Z1", "X0.00 Y0.00 Z1.00", "X:0.00 Y:0.00 Z:7.00 E:0.00 Count X:0 Y:0 Z:0\n" + origin},
		{"home offset", "M206 X-10|G1 X0|M211", "X10.00 Y0.00 Z0.00",
			"X:-10.00 Y:0.00 Z:0.00 E:0.00 Count X:0 Y:0 Z:0\n  M211 S1 ; ON\n  Min:  X-10.00 Y0.00 Z0.00   Max:  X225.00 Y235.00 Z250.00"},
		{"soft endstops off", "M211 S0|G1 X-2", "X-2.00 Y0.00 Z0.00", ""},
		{"M120 makes the switches stop a move", "G1 X5|M211 S0|M120|G1 X-2 F600", "X0.00 Y0.00 Z0.00", ""},
		{"M92 changes the steps and not the machine", "G1 X10|M92 X160|G1 X20", "X30.00 Y0.00 Z0.00", ""},
		{"five steps are dropped", "G1 X0.0625", "X0.00 Y0.00 Z0.00", ""},
		{"the next move makes them up", "G1 X0.0625|G1 X0.1", "X0.10 Y0.00 Z0.00", ""},
		{"arc by radius", "G2 X20 R10", "X20.00 Y0.00 Z0.00", ""},
		{"G28 O when homed", "G1 X5|G28 O", "X5.00 Y0.00 Z0.00", ""},
		{"junction deviation out of range", "M205 J0|M205", "X0.00 Y0.00 Z0.00", "Error:?J out of range (0.01 to 0.3)\n  M205 B20000.00 S0.00 T0.00 J0.08"},
		{"least junction deviation", "M205 J0.01|M205", "X0.00 Y0.00 Z0.00", "  M205 B20000.00 S0.00 T0.00 J0.01"},
		{"a long line is cut short", "G1" + strings.Repeat(" ", 91) + "X12", "X1.00 Y0.00 Z0.00", ""},
		{"a large line number", "M110 N123456789|" + numbered(123456790, "G1 X1"), "X1.00 Y0.00 Z0.00", ""},
	} {
		t.Run(tc.name, func(t *testing.T) {
			b := newBench([3]float64{}, nil)
			b.run(t, "M113 S0", "G28")
			reply := b.run(t, strings.Split(tc.lines+"|M400", "|")...)
			if b.place() != tc.wantPlace || reply != tc.wantReply {
				t.Errorf("at %s with reply %q, want %s and %q", b.place(), reply, tc.wantPlace, tc.wantReply)
			}
		})
	}
}

func TestBootloaderSwallowsInput(t *testing.T) {
	b := newBench(middle, func(c *Config) { c.ResetOnOpen, c.Bootloader = true, time.Second })
	b.Opened()
	b.write("M17")
	b.sleep(999 * ms)
	if len(b.replies) != 0 {
		t.Fatalf("the bootloader said %q", b.replies)
	}
	b.sleep(time.Second)
	if len(b.replies) != 7 || b.replies[0] != "start" || len(b.ran()) != 0 {
		t.Errorf("said %q and ran %q, want the banner alone", b.replies, b.ran())
	}
}

func TestSomeBoardsOutliveTheirPort(t *testing.T) {
	b := newBench(middle, nil)
	b.run(t, "M17")
	b.Opened()
	b.sleep(2 * time.Second)
	if len(b.replies) != 1 || b.MotorsOn() != allAxes {
		t.Errorf("opening the port gave %q, and left the motors %v", b.replies, b.MotorsOn())
	}
}

func TestResetDropsEverythingButWhatIsStored(t *testing.T) {
	b := newBench(middle, func(c *Config) { c.DirectPins = true })
	b.run(t, "M203 Z9", "M500", "M203 Z20", "M106", "M42 P4 S255", "M280 P0 S90", "G1 X100 F600", "G91")
	b.sleep(time.Second)
	if !b.FanOn(0) || !b.PinHigh(4) || b.ServoPulse() == 0 || !b.MotorsOn()[X] {
		t.Fatal("an output did not come on")
	}
	b.PowerCycle(time.Second)
	stoppedAt := b.place()
	if b.FanOn(0) || b.PinHigh(4) || b.ServoPulse() != 0 || b.MotorsOn()[X] {
		t.Error("an output stayed on")
	}
	b.sleep(2 * time.Second)
	if b.place() != stoppedAt || b.Settings().MaxMMPerS[Z] != 9 {
		t.Errorf("at %s with z limited to %g, want %s and 9", b.place(), b.Settings().MaxMMPerS[Z], stoppedAt)
	}
	if b.run(t, "M502"); b.Settings() != Ender3().Stored {
		t.Errorf("M502 loaded %+v", b.Settings())
	}
}

func TestHaltedBoardIsSilentUntilReset(t *testing.T) {
	b := newBench(middle, nil)
	b.Halt()
	b.write("M115")
	b.sleep(time.Minute)
	if len(b.replies) != 2 || b.replies[1] != "Error:Printer halted. kill() called!" {
		t.Errorf("said %q", b.replies)
	}
	b.Reset()
	if got := b.run(t, "M118 back"); got != "back" {
		t.Errorf("after the reset it said %q", got)
	}
}

func TestKillEndsTheServosPulsesAndLeavesTheFan(t *testing.T) {
	b := newBench(middle, nil)
	b.run(t, gripping...)
	b.write("M112")
	b.sleep(time.Second)
	if b.ServoPulse() != 0 || !b.FanOn(0) {
		t.Errorf("servo %v and fan %v, want 0 and true", b.ServoPulse(), b.FanOn(0))
	}
}

func TestFullReceiveBufferLosesBytes(t *testing.T) {
	b := newBench(middle, nil)
	b.write("G4 S1")
	b.write(slices.Repeat([]string{"M118 12"}, 30)...)
	b.sleep(2 * time.Second)
	b.run(t, "3")
	// Three lines fit in the queue. 127 bytes are 15 more, and one that lacks its newline.
	want := slices.Concat([]string{"G4 S1"}, slices.Repeat([]string{"M118 12"}, 18), []string{"M118 123"})
	if !slices.Equal(b.ran(), want) {
		t.Errorf("ran %q, want %q", b.ran(), want)
	}
}

func TestBadLineTakesTheReceiveBufferWithIt(t *testing.T) {
	b := newBench(middle, nil)
	b.write("G4 S1", "G90", "G90", "G90", "N1 G90*0", "M17")
	b.sleep(2 * time.Second)
	if slices.Contains(b.ran(), "M17") || !slices.Contains(b.replies, "Resend: 1") {
		t.Errorf("ran %q and said %q", b.ran(), b.replies)
	}
}

func TestLineSentDuringAPlainStopRunsTwice(t *testing.T) {
	b := newBench(middle, nil)
	b.write("M410", "M118 A")
	b.sleep(3 * time.Second)
	if want := []string{"A", "ok", "A", "ok"}; !slices.Equal(b.replies, want) {
		t.Errorf("said %q, want %q", b.replies, want)
	}
}

func TestMoveThatWaitsForRoomOutlivesAStop(t *testing.T) {
	b := newBench([3]float64{}, emergencyParser)
	for i := range plannerMoves {
		b.run(t, fmt.Sprintf("G1 X%d F600", 10+10*i))
	}
	b.write("G1 X7 Y9", numbered(1, "M410"))
	b.sleep(10 * time.Second)
	if want := "X7.00 Y9.00 Z0.00"; b.place() != want {
		t.Errorf("at %s, want %s", b.place(), want)
	}
}

func TestSafeHomingGoesToTheCentre(t *testing.T) {
	b := newBench(middle, func(c *Config) { c.ZSafeHoming = true })
	b.run(t, "G28 Z")
	if math.Abs(b.mm(X)-117.5) > 0.02 || math.Abs(b.mm(Y)-117.5) > 0.02 || b.mm(Z) != 0 {
		t.Errorf("at %s, want the middle of the bed", b.place())
	}
}

func TestFaultyHoming(t *testing.T) {
	for _, tc := range []struct {
		name      string
		spoil     func(*bench)
		wantXMM   float64
		wantReply string
	}{
		{"missing switch", func(b *bench) { b.SetSwitch(X, Missing) }, 100 - 352.5, "echo:Homing Failed"},
		{"stuck switch", func(b *bench) { b.SetSwitch(X, Stuck) }, 105, "ok"},
		{"reversed motor", func(b *bench) { b.Configure(func(c *Config) { c.Reversed[X] = true }) }, 100 + 352.5, "echo:Homing Failed"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			b := newBench(middle, nil)
			tc.spoil(b)
			b.write("G28 X")
			b.sleep(time.Minute)
			if b.mm(X) != tc.wantXMM || !slices.Contains(b.replies, tc.wantReply) {
				t.Errorf("at %s having said %q, want x at %g and %q", b.place(), b.replies, tc.wantXMM, tc.wantReply)
			}
		})
	}
}

func TestIdleBoardSetsNoAlarm(t *testing.T) {
	b := newBench(middle, nil)
	b.run(t, "M106", "G1 X1")
	b.sleep(5 * time.Minute)
	if len(b.alarms) != 0 {
		t.Errorf("alarms at %v", b.alarms)
	}
}

func TestLogIsBounded(t *testing.T) {
	b := newBench(middle, nil)
	for i := range logLength + 1 {
		b.record(fmt.Sprint(i))
	}
	if got := b.ran(); len(got) != logLength/2+1 || got[len(got)-1] != fmt.Sprint(logLength) {
		t.Errorf("kept %d commands, the last of them %s", len(got), got[len(got)-1])
	}
}

func TestAnyInputLeavesABoardThatAResetRevives(t *testing.T) {
	codes := strings.Fields("G1 G2 G3 G4 G18 G20 G28 G91 G92 M42 M84 M92 M106 M110 M112 M113 M155 M201 M203 M204 M205 M206 M220 M280 M410 N N1 *")
	values := strings.Split(",0,-1,1,.,0.0001,300,99999999999999999999", ",")
	rapid.Check(t, func(t *rapid.T) {
		b := newBench(middle, rapid.SampledFrom([]func(*Config){nil, extras}).Draw(t, "build"))
		for range 12 {
			words := []string{rapid.SampledFrom(codes).Draw(t, "code")}
			for _, letter := range rapid.SliceOfN(rapid.RuneFrom([]rune("XYZIJRFSPTBN*;\\\x00")), 0, 4).Draw(t, "letters") {
				words = append(words, string(letter)+rapid.SampledFrom(values).Draw(t, "value"))
			}
			b.write(strings.Join(words, " "))
			b.sleep(60 * ms)
		}
		b.Reset()
		b.write("M118 alive")
		if b.sleep(10 * ms); !slices.Contains(b.replies, "alive") {
			t.Fatalf("said %q", b.replies)
		}
	})
}
