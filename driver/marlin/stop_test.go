package marlin_test

import (
	"errors"
	"math"
	"testing"
	"time"

	"hanoibot/driver"
	"hanoibot/internal/rigtest"
	emulator "hanoibot/sim/marlin"
)

var buildsThatStop = map[string]func(*emulator.Config){
	"2.1":                       func(*emulator.Config) {},
	"2.1 with emergency parser": func(c *emulator.Config) { c.EmergencyParser = true },
	"Creality's 1.1.6":          func(c *emulator.Config) { c.Creality116 = true },
}

func TestStopKeepsItsPromise(t *testing.T) {
	for name, build := range buildsThatStop {
		var latest, longestFree, longestCall time.Duration
		for after := 300 * time.Millisecond; after < 6*time.Second; after += 97 * time.Millisecond {
			b := newBench(t)
			b.board.Configure(build)
			d := b.PickUp()
			stopAt, free := b.Clock.Now()+after, time.Duration(0)
			b.Clock.At(stopAt, d.Stop)
			const look = 250 * time.Microsecond
			release := b.Clock.Every(look, func() {
				if b.board.MotorsOn() != [3]bool{true, true, true} {
					free += look
				}
			})
			if err := d.Move(t.Context(), b.First.Carry); !errors.Is(err, driver.ErrStopped) {
				t.Fatalf("%s, after %v: %v", name, after, err)
			}
			longestCall = max(longestCall, b.Clock.Now()-stopAt)
			b.Wait(2 * time.Second)
			release()
			latest = max(latest, b.board.LastStep()-stopAt)
			if longestFree = max(longestFree, free); b.Machine.Report().Held == 0 {
				t.Errorf("%s dropped the disc", name)
			}
		}
		t.Logf("%s: last step after %v, motors free for %v, answered after %v", name, latest, longestFree, longestCall)
		if latest > 4*time.Millisecond || longestFree > 10*time.Millisecond {
			t.Errorf("%s: want 4 ms and 10 ms at most", name)
		}
	}
}

func TestHomingStraightAfterAStopLosesNoLift(t *testing.T) {
	for name, build := range buildsThatStop {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			b.board.Configure(build)
			d := b.Connect()
			b.Must(d.Home(t.Context()))
			b.Clock.At(b.Clock.Now()+b.First.Reach.Duration()-100*time.Millisecond, d.Stop)
			rigtest.WantError(t, b.Reach(), "stopped")
			b.Must(d.Clear(t.Context()))
			b.Must(d.Home(t.Context()))
			b.Must(d.Close())
			b.solve()
		})
	}
}

func TestABuildThatCannotStopIsRefused(t *testing.T) {
	for _, saysNothing := range []bool{false, true} {
		b := newBench(t)
		b.board.Configure(func(c *emulator.Config) { c.NoQuickStop, c.Creality116 = true, saysNothing })
		before, own := b.Machine.Joints(), b.board.Settings()
		d := b.Connect()
		rigtest.WantError(t, d.Home(t.Context()), "does not stop a move on M410")
		b.Must(d.Close())
		if at := b.Machine.Joints(); b.ran("G28") || math.Abs(at[2]-before[2]) > 0.05 || b.board.Settings() != own {
			t.Errorf("it went from %v to %v, and left %+v", before, at, b.board.Settings())
		}
	}
}
