package sim_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/driver/drivertest"
	"hanoibot/internal/control/assemble"
	"hanoibot/internal/rigtest"
	"hanoibot/planner/puzzle"
	"hanoibot/sim"
)

func bench(rig *configs.Rig) (drivertest.Fixture, *sim.Machine) {
	solution := puzzle.Classic(3)
	machine := rigtest.Must(sim.New(rig, solution.From().Stacks()))
	return rigtest.Fixture(rig, solution, machine.Driver(), machine), machine
}

func TestConformance(t *testing.T) {
	for _, name := range []string{"desk", "pocket", "triangle"} {
		t.Run(name, func(t *testing.T) {
			err := drivertest.TestDriver(t.Context(), func() (drivertest.Fixture, error) {
				b, _ := bench(rigtest.Preset(name))
				return b, nil
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
}

// The simulator fails any braking or resuming that passes an acceleration.
func TestStopsAtAnyTimeKeepTheLimits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b, machine := bench(rigtest.Preset(rapid.SampledFrom([]string{"desk", "pocket", "triangle"}).Draw(t, "rig")))
		ctx, d := context.Background(), b.Driver
		err := errors.Join(d.Home(ctx), d.Move(ctx, b.Reach), d.Grip(ctx, b.DiscDiameterMM))
		if err != nil {
			t.Fatal(err)
		}
		at := b.Clock.Now()
		for _, share := range rapid.SliceOfN(rapid.Float64Range(0, 1), 1, 4).Draw(t, "stops") {
			at += time.Duration(share * float64(b.Carry.Duration()))
			b.At(at, d.Stop)
		}
		for err = d.Move(ctx, b.Carry); errors.Is(err, driver.ErrStopped); {
			err = d.Clear(ctx)
		}
		if err != nil || machine.Joints() != b.Carry.End() {
			t.Fatalf("ended at %v with %v, want %v", machine.Joints(), err, b.Carry.End())
		}
	})
}

func TestTrace(t *testing.T) {
	b, machine := bench(rigtest.Preset("desk"))
	var out strings.Builder
	finish := machine.Trace(&out)
	b.Clock.SleepUntil(1234567 * time.Microsecond)
	ctx, d := t.Context(), b.Driver
	if err := errors.Join(d.Home(ctx), d.Move(ctx, b.Reach), d.Grip(ctx, 26), finish()); err != nil {
		t.Fatal(err)
	}
	rows := strings.Fields(out.String())
	// x has accelerated at 3000 mm/s² for the 0.433 ms since homing ended.
	if rows[0] != "t_s,x_mm,y_mm,z_mm,grip,disc" || rows[1] != "0.000000,0.000281,0.000000,100.000000,0,0" {
		t.Errorf("the trace starts %q", rows[:2])
	}
	gripping := 0
	for i, row := range rows[1:] {
		if stamp := rigtest.Must(time.ParseDuration(row[:strings.IndexByte(row, ',')] + "s")); stamp != time.Duration(i)*time.Millisecond {
			t.Fatalf("row %d is %q", i, row)
		}
		if strings.HasSuffix(row, ",45.000000,0.000000,18.000000,1,1") {
			gripping++
		}
	}
	if gripping != 81 {
		t.Errorf("%d rows show the grip, want its 80 ms and the last row", gripping)
	}
}

func TestStrokesShorterThanATickAreFollowed(t *testing.T) {
	rig, solution := rigtest.Preset("desk"), puzzle.Classic(4)
	rig.Motion.ClearanceMM = 0
	for _, axis := range []*configs.Axis{&rig.Machine.X, &rig.Machine.Z} {
		axis.SpeedMMPerS, axis.AccelMMPerS2 = 1e6, 1e9
	}
	if _, err := rigtest.Solve(t.Context(), rigtest.Must(assemble.Simulate(rig, solution.From().Stacks())), rig, solution); err != nil {
		t.Error(err)
	}
}

func TestMovingAllocatesNothingForEachTick(t *testing.T) {
	b, _ := bench(rigtest.Preset("triangle"))
	if err := b.Driver.Home(t.Context()); err != nil {
		t.Fatal(err)
	}
	there := driver.Stroke{b.Reach[0], {Time: time.Second, Joints: b.Reach[0].Joints}}
	// The driver makes a context for each command.
	if allocations := testing.AllocsPerRun(3, func() { _ = b.Driver.Move(t.Context(), there) }); allocations > 10 {
		t.Errorf("%g allocations in a thousand ticks", allocations)
	}
}
