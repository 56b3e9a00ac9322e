package stepper_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/internal/rigtest"
	"hanoibot/planner/puzzle"
	"hanoibot/sim"
)

var presets = []string{"stepdir", "turret", "motorhat"}

type change func(*configs.Rig)

func rigWith(preset string, changes ...change) *configs.Rig {
	rig := rigtest.Preset(preset)
	for _, change := range changes {
		change(rig)
	}
	return rigtest.Must(rig, rig.Validate())
}

// springy gives the tool room for a coarse lift, which presses it further, and
// for a belt's sag on top of that when the motors go off.
func springy(rig *configs.Rig) { rig.Tool.ComplianceMM = 2 }

func marked(rig *configs.Rig) {
	springy(rig)
	for _, motor := range rig.Driver.Motors() {
		motor.Switch = nil
	}
}

func reversed(rig *configs.Rig) {
	for _, motor := range rig.Driver.Motors() {
		motor.Reversed = true
	}
}

func withBacklash(deg float64) change {
	return func(rig *configs.Rig) {
		for _, motor := range rig.Driver.Motors() {
			motor.BacklashDeg = deg
		}
	}
}

// threeAxes sets the pegs of the stepdir preset in a triangle.
func threeAxes(rig *configs.Rig) {
	rig.Set.PegsMM = configs.Pegs{{X: 45, Y: 20}, {X: 110, Y: 120}, {X: 215, Y: 45}}
	rig.Machine.Y = &configs.Axis{MaxMM: 150, SpeedMMPerS: 200, AccelMMPerS2: 2000}
	rig.Driver.Y = &configs.Motor{
		StepPin: 20, DirPin: 21, Microsteps: 4, FullStepsPerTurn: 200, MMPerTurn: 40,
		Switch: &configs.Switch{Pin: 16, At: configs.MaxEnd},
	}
}

func coreXY(rig *configs.Rig) {
	threeAxes(rig)
	rig.Driver.CoreXY = true
}

// gentleLift turns round so slowly that it never rests above the pegs.
func gentleLift(rig *configs.Rig) { rig.Machine.Z.AccelMMPerS2 = 150 }

func onChannel(address, channel int) configs.Output {
	return configs.Output{Kind: "pca9685", Address: address, Channel: channel}
}

func gripOn(output configs.Output) change {
	return func(rig *configs.Rig) { rig.Driver.Grip = output }
}

func vacuum(pump, vent configs.Output) change {
	return func(rig *configs.Rig) { rig.Tool.Kind, rig.Driver.Grip, rig.Driver.Vent = configs.Vacuum, pump, &vent }
}

// bench is a rig's real driver on its emulators, with three discs on A.
type bench struct{ *rigtest.Bench }

func simulate(t *testing.T, rig *configs.Rig) *bench {
	return &bench{rigtest.NewBench(t, rig, puzzle.Classic(3))}
}

func (b *bench) open() *bench {
	b.T.Helper()
	b.Connect()
	return b
}

func (b *bench) home() *bench {
	b.T.Helper()
	b.Must(b.Driver.Home(b.T.Context()))
	return b
}

func (b *bench) pickUp() *bench {
	b.T.Helper()
	b.Must(b.Reach())
	b.Must(b.Grip())
	return b
}

func (b *bench) wantAt(want driver.Joints) {
	b.T.Helper()
	for j, joint := range b.Driver.Capabilities().Joints {
		if at := b.Machine.Joints()[j]; math.Abs(at-want[j]) > joint.Tolerance {
			b.T.Errorf("%s is at %g, want %g ± %g", joint.Name, at, want[j], joint.Tolerance)
		}
	}
}

func (b *bench) wantUnharmed() {
	b.T.Helper()
	if seen := b.Machine.Report(); seen.Crash != nil || len(seen.Slips) > 0 || len(b.Hardware.Breaches()) > 0 {
		b.T.Errorf("crash: %v; slips: %v; breaches: %q", seen.Crash, seen.Slips, b.Hardware.Breaches())
	}
}

// wantOn gives a PCA9685's last write the time to reach its outputs.
func (b *bench) wantOn(want string) {
	b.T.Helper()
	b.Clock.SleepUntil(b.Clock.Now() + 2*time.Millisecond)
	if got := strings.Join(b.Hardware.OutputsOn(), " "); got != want {
		b.T.Errorf("on: %q, want %q", got, want)
	}
}

func (b *bench) wantFault(err error, words ...string) {
	b.T.Helper()
	rigtest.WantError(b.T, err, words...)
	if b.Driver != nil && b.Driver.State().Certainty != driver.Unknown {
		b.T.Error("the position is known after a fault")
	}
}

func solve(t *testing.T, rig *configs.Rig, discs int) sim.Report {
	t.Helper()
	b := &bench{rigtest.NewBench(t, rig, puzzle.Classic(discs))}
	seen := b.Solve()
	b.wantUnharmed()
	b.wantOn("")
	if b.Hardware.Bus.Handles != 0 {
		t.Error("the bus was left open")
	}
	return seen
}
