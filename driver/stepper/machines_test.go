package stepper_test

import (
	"errors"
	"math"
	"testing"

	"hanoibot/configs"
	"hanoibot/driver/stepper"
	"hanoibot/internal/control/assemble"
	"hanoibot/internal/rigtest"
	"hanoibot/planner"
	"hanoibot/planner/puzzle"
	"hanoibot/sim"
)

func TestPresets(t *testing.T) {
	for name, mostOfIdeal := range map[string]float64{"stepdir": 1.02, "turret": 1.05, "motorhat": 1.05} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rig := rigWith(name)
			if err := rigtest.Conform(t.Context(), rig); err != nil {
				t.Error(err)
			}
			caps, notes := assemble.Capabilities(rig, 4)
			if len(notes) > 0 {
				t.Errorf("it is slowed: %q", notes)
			}

			discs := rigtest.ManyDiscs(rig)
			seen := solve(t, rig, discs)
			idealS := rigtest.Must(planner.New(rig, sim.Capabilities(rig), puzzle.Classic(discs), planner.Options{})).SolveS()
			ratio := seen.SolveS / idealS
			t.Logf("%.4f times the ideal %.2f s; discs up to %.3f mm off centre", ratio, idealS, seen.OffCentreMM)
			if ratio < 1 || ratio > mostOfIdeal {
				t.Errorf("the solve took %.4f times the ideal, want 1 to %g", ratio, mostOfIdeal)
			}

			// Without backlash, a peg is at the same step however it is reached.
			if rig.Driver.Z.BacklashDeg == 0 && seen.OffCentreMM > 1e-6 {
				t.Errorf("a disc has crept %g mm off centre", seen.OffCentreMM)
			}
			// A run parks where it homed, so any drift shows as a different place.
			homed := simulate(t, rig).open().home()
			homed.wantAt(caps.Home)
			want := rigtest.Must(planner.New(rig, caps, puzzle.Classic(1), planner.Options{})).Pose(homed.Machine.Joints())
			if off := math.Hypot(math.Hypot(seen.Pose.X-want.X, seen.Pose.Y-want.Y), seen.Pose.Z-want.Z); off > 0.01 {
				t.Errorf("after %d moves it parks %g mm from where it homed", seen.Moves, off)
			}
		})
	}
}

func TestOtherMachines(t *testing.T) {
	chip := func(name string, microsteps int) change {
		return func(rig *configs.Rig) {
			configs.Own[stepper.StepDirKeys](rig.Driver).Chip, rig.Driver.X.Microsteps, rig.Driver.Z.Microsteps = name, microsteps, microsteps
		}
	}
	// onto puts another preset's wiring on this machine.
	onto := func(preset string) change {
		return func(rig *configs.Rig) {
			rig.Driver = rigtest.Preset(preset).Driver
			if d := rig.Driver; d.Swing != nil {
				d.X, d.Swing = d.Swing, nil
				d.X.MMPerTurn, d.X.DegPerTurn = 75.398, 0
			} else {
				d.X, d.Swing = nil, d.X
				d.Swing.MMPerTurn, d.Swing.DegPerTurn = 0, 360/4.7
			}
		}
	}
	pin := func(number int) configs.Output {
		return configs.Output{Kind: configs.GPIOOutput, Pin: number, ActiveLow: number < 9}
	}
	for name, rig := range map[string]*configs.Rig{
		"DRV8825, slowed":     rigWith("stepdir", chip("drv8825", 32)),
		"TMC2209":             rigWith("stepdir", chip("tmc2209", 8)),
		"A4988 in full steps": rigWith("stepdir", chip("a4988", 1), springy),
		"enabled by a high level": rigWith("stepdir", func(r *configs.Rig) {
			configs.Own[stepper.StepDirKeys](r.Driver).EnablePin, configs.Own[stepper.StepDirKeys](r.Driver).EnableHigh = 16, true
		}),
		"a screw lift": rigWith("stepdir", func(r *configs.Rig) {
			r.Driver.Z.MMPerTurn, r.Driver.Z.BacklashDeg, r.Machine.Z.SpeedMMPerS, r.Machine.Z.AccelMMPerS2 = 8, 5, 30, 300
		}),
		"switches that close, at the far end": rigWith("stepdir", func(r *configs.Rig) {
			r.Driver.X.Switch.At, r.Driver.X.Switch.NormallyClosed, r.Driver.Z.Switch.NormallyClosed = configs.MaxEnd, false, false
		}),
		"three axes":                  rigWith("stepdir", threeAxes),
		"CoreXY":                      rigWith("stepdir", coreXY),
		"CoreXY with backlash":        rigWith("stepdir", coreXY, withBacklash(4)),
		"CoreXY, marked":              rigWith("stepdir", coreXY, marked),
		"a lift that never rests":     rigWith("stepdir", gentleLift, withBacklash(9)),
		"stepdir, reversed":           rigWith("stepdir", reversed),
		"turret, reversed":            rigWith("turret", reversed),
		"motorhat, reversed":          rigWith("motorhat", reversed),
		"stepdir, marked":             rigWith("stepdir", marked),
		"turret, marked":              rigWith("turret", marked),
		"motorhat, marked":            rigWith("motorhat", marked),
		"motorhat on a slow bus":      rigWith("motorhat", func(r *configs.Rig) { r.Driver.I2CHz = 100000 }),
		"motorhat in full steps":      rigWith("motorhat", springy, func(r *configs.Rig) { r.Driver.X.FullSteps, r.Driver.Z.FullSteps = true, true }),
		"a turret on step/dir":        rigWith("turret", onto("stepdir")),
		"a turret on the HAT":         rigWith("turret", onto("motorhat")),
		"a gantry on 28BYJ-48s":       rigWith("motorhat", onto("turret")),
		"a cup on pins":               rigWith("stepdir", vacuum(pin(26), pin(7))),
		"a cup on the HAT's own chip": rigWith("motorhat", vacuum(onChannel(0x60, 0), onChannel(0x60, 15))),
		"a magnet beside the HAT":     rigWith("motorhat", gripOn(onChannel(0x40, 8))),
		"a cup on a chip of its own":  rigWith("turret", vacuum(onChannel(0x41, 3), onChannel(0x41, 4))),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if !testing.Short() {
				if err := rigtest.Conform(t.Context(), rig); err != nil {
					t.Error(err)
				}
			}
			solve(t, rig, 3)
		})
	}
}

func TestMiswiringCrashes(t *testing.T) {
	for _, preset := range presets {
		for name, miswire := range map[string]change{
			"lift reversed":     func(r *configs.Rig) { r.Driver.Z.Reversed = true },
			"traverse reversed": func(r *configs.Rig) { r.Driver.Motors()[0].Reversed = true },
			"wrong gearing":     func(r *configs.Rig) { r.Driver.Motors()[0].FullStepsPerTurn *= 0.9 },
		} {
			t.Run(preset+", "+name, func(t *testing.T) {
				b := simulate(t, rigWith(preset, marked))
				_, err := rigtest.Solve(t.Context(), b.Simulation, rigWith(preset, marked, miswire), puzzle.Classic(3))
				if _, crashed := errors.AsType[*sim.Crash](err); !crashed {
					t.Errorf("got %v, want a crash", err)
				}
				b.wantOn("")
			})
		}
	}
}

func TestBacklashLeftOutOfTheRigCrashes(t *testing.T) {
	b := simulate(t, rigWith("turret", marked))
	_, err := rigtest.Solve(t.Context(), b.Simulation, rigWith("turret", marked, withBacklash(0)), puzzle.Classic(3))
	if _, crashed := errors.AsType[*sim.Crash](err); !crashed {
		t.Errorf("got %v, want a crash", err)
	}
}
