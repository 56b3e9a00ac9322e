package drivertest_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"hanoibot/driver"
	"hanoibot/driver/drivertest"
	"hanoibot/driver/tool"
	"hanoibot/internal/rigtest"
	"hanoibot/planner/puzzle"
	"hanoibot/sim"
)

// flawed is a back end for the desk gantry, which is sound until a flaw is set.
type flawed struct {
	machine  *sim.Machine
	caps     driver.Capabilities
	state    driver.State
	playhead driver.Playhead

	stopsDead, deafInResume, scribbles, homesSidewaysFirst, hasty bool
	looksEvery                                                    time.Duration
}

func (f *flawed) Capabilities() driver.Capabilities { return f.caps }
func (f *flawed) State() driver.State               { return f.state }
func (f *flawed) Close() error                      { return nil }

func (f *flawed) Set(_ context.Context, on bool) error {
	f.machine.SetGrip(on)
	return nil
}

func (f *flawed) Home(ctx context.Context) error {
	f.state.Certainty = driver.Unknown
	order := []int{1, 0}
	if f.homesSidewaysFirst {
		order = []int{0, 1}
	}
	for _, j := range order {
		to := f.machine.Joints()
		to[j] = f.caps.Home[j]
		f.playhead = driver.NewPlayhead(driver.Stroke{{Joints: f.machine.Joints()}, {Time: 2 * time.Second, Joints: to}}, f.caps.Joints)
		if err := f.play(ctx); err != nil {
			return err
		}
	}
	f.state.Certainty = driver.Commanded
	return nil
}

func (f *flawed) Move(ctx context.Context, stroke driver.Stroke) error {
	f.playhead = driver.NewPlayhead(stroke, f.caps.Joints)
	if f.scribbles {
		defer func() { stroke[len(stroke)-1].Time++ }()
	}
	return f.play(ctx)
}

func (f *flawed) Resume(ctx context.Context) error {
	if f.deafInResume {
		ctx = context.WithoutCancel(ctx)
	}
	return f.play(ctx)
}

func (f *flawed) play(ctx context.Context) error {
	clock, stopped := f.machine.Clock(), false
	for lookAt := clock.Now(); !f.playhead.Done(); {
		if clock.Now() >= lookAt {
			stopped, lookAt = ctx.Err() != nil, clock.Now()+f.looksEvery
		}
		if stopped && (f.stopsDead || f.playhead.Halted()) {
			return driver.ErrStopped
		}
		clock.SleepUntil(clock.Now() + f.playhead.Advance(time.Millisecond, stopped, &f.state.Joints))
		f.machine.SetJoints(f.state.Joints)
	}
	return nil
}

func TestTheSuiteFindsAFlawedBackEnd(t *testing.T) {
	for _, tc := range []struct {
		flaw flawed
		want string
	}{
		{flawed{}, ""},
		{flawed{stopsDead: true}, "over its limit of 3000"},
		{flawed{deafInResume: true}, "Clear returned <nil>"},
		{flawed{looksEvery: 50 * time.Millisecond}, "it was still moving"},
		{flawed{scribbles: true}, "it changed a stroke"},
		{flawed{homesSidewaysFirst: true}, "struck a peg"},
		{flawed{hasty: true}, "before the tool's rest was over"},
	} {
		err := drivertest.TestDriver(t.Context(), func() (drivertest.Fixture, error) {
			rig, solution := rigtest.Preset("desk"), puzzle.Classic(3)
			f, rests := tc.flaw, rig.Tool
			f.machine, f.caps = rigtest.Must(sim.New(rig, solution.From().Stacks())), sim.Capabilities(rig)
			if f.hasty {
				rests.ReleaseS = 0
			}
			d := driver.New(&f, rigtest.Must(tool.New(rests, &f, nil, f.machine.Clock())))
			return rigtest.Fixture(rig, solution, f.machine.Judge(d), f.machine), nil
		})
		if (err == nil) != (tc.want == "") || err != nil && !strings.Contains(err.Error(), tc.want) {
			t.Errorf("the suite said %v, want %q in it", err, tc.want)
		}
	}
}

func TestAFixtureHasToBeWhole(t *testing.T) {
	err := drivertest.TestDriver(t.Context(), func() (drivertest.Fixture, error) { return drivertest.Fixture{}, nil })
	if err == nil || !strings.Contains(err.Error(), "not whole") {
		t.Errorf("err = %v", err)
	}
}
