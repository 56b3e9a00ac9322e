package marlin_test

import (
	"testing"
	"time"

	"hanoibot/configs"
	"hanoibot/internal/rigtest"
	"hanoibot/planner/puzzle"
	emulator "hanoibot/sim/marlin"
)

// bench is the preset's printer on an emulated board, with three discs on A.
type bench struct {
	*rigtest.Bench
	board *emulator.Board
}

func newBench(t *testing.T, changes ...func(*configs.Rig)) *bench {
	rig := rigtest.Preset("ender3")
	for _, change := range changes {
		change(rig)
	}
	b := rigtest.NewBench(t, rig, puzzle.Classic(3))
	return &bench{b, b.Hardware.Board.(*emulator.Board)}
}

func vacuum(rig *configs.Rig) {
	rig.Tool.Kind, rig.Driver.Vent = configs.Vacuum, &configs.Output{Kind: "fan", Fan: 1}
}

func m42(rig *configs.Rig) { rig.Driver.Grip = configs.Output{Kind: "m42", Pin: 4} }

func (b *bench) solve() {
	b.T.Helper()
	b.Solve()
	b.wantAllOff()
}

func (b *bench) toolOn() bool { return b.board.FanOn(0) || b.board.FanOn(1) || b.board.PinHigh(4) }

func (b *bench) wantAllOff() {
	b.T.Helper()
	if b.Wait(2 * time.Second); b.toolOn() || b.board.MotorsOn() != [3]bool{} {
		b.T.Errorf("left on: tool %t, motors %v", b.toolOn(), b.board.MotorsOn())
	}
}

func fastLift(rig *configs.Rig) { rig.Machine.Z.SpeedMMPerS, rig.Machine.Z.AccelMMPerS2 = 20, 400 }
