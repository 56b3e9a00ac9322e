package grbl_test

import (
	"strings"
	"testing"
	"time"

	"hanoibot/configs"
	grbldriver "hanoibot/driver/grbl"
	"hanoibot/internal/rigtest"
	"hanoibot/planner/puzzle"
	emulator "hanoibot/sim/grbl"
)

// bench is the preset's machine on an emulated board, with three discs on A.
type bench struct {
	*rigtest.Bench
	board   *emulator.Board
	notices []string
	// sent is all that the driver has written.
	sent []byte
}

func newBench(t *testing.T, changes ...func(*configs.Rig)) *bench {
	rig := rigtest.Preset("grbl")
	for _, change := range changes {
		change(rig)
	}
	b := &bench{Bench: rigtest.NewBench(t, rig, puzzle.Classic(3))}
	b.board = b.Hardware.Board.(*emulator.Board)
	b.Host.Notice = func(text string) { b.notices = append(b.notices, text) }
	b.Hardware.Line.Tamper = func(c byte, toDevice bool) (byte, bool) {
		if toDevice {
			b.sent = append(b.sent, c)
		}
		return c, true
	}
	return b
}

func vacuum(rig *configs.Rig) {
	rig.Tool.Kind, rig.Driver.Vent = configs.Vacuum, &configs.Output{Kind: "spindle"}
}

func marked(rig *configs.Rig)  { configs.Own[grbldriver.Keys](rig.Driver).Marked = true }
func spindle(rig *configs.Rig) { rig.Driver.Grip.Kind = "spindle" }

func threeAxes(rig *configs.Rig) {
	rig.Machine.Y = &configs.Axis{MinMM: -50, MaxMM: 100, SpeedMMPerS: 150, AccelMMPerS2: 1000}
	rig.Set.PegsMM[1].Y = 70
}

func (b *bench) solve() {
	b.T.Helper()
	if b.Solve(); b.board.Dropped() > 0 {
		b.T.Fatalf("the board had no room for %d bytes", b.board.Dropped())
	}
	b.wantAllOff()
}

func (b *bench) wantAllOff() {
	b.T.Helper()
	b.Wait(time.Second)
	if b.board.CoolantOn() || b.board.SpindleDuty() != 0 || b.board.MotorsOn() {
		b.T.Errorf("left on: coolant %t, spindle %d, motors %t", b.board.CoolantOn(), b.board.SpindleDuty(), b.board.MotorsOn())
	}
}

// damage changes the last byte of the first text that passes in one direction. A 0 loses it.
func (b *bench) damage(toBoard bool, text string, to byte) {
	var passed []byte
	done := false
	b.Hardware.Line.Tamper = func(c byte, toDevice bool) (byte, bool) {
		if done || toDevice != toBoard {
			return c, true
		}
		passed = append(passed, c)
		if done = strings.HasSuffix(string(passed), text); done {
			return to, to != 0
		}
		return c, true
	}
	b.T.Cleanup(func() {
		if !done {
			b.T.Errorf("%q never passed", text)
		}
	})
}
