package stepper_test

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"periph.io/x/conn/v3/gpio"
	"pgregory.net/rapid"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/driver/backend"
	"hanoibot/driver/host"
	"hanoibot/driver/stepper"
	"hanoibot/internal/rigtest"
	"hanoibot/sim"
)

// lateClock oversleeps: always by a little, and once by a stall.
type lateClock struct {
	driver.Clock
	always, stallAt, stall time.Duration
}

func (c *lateClock) SleepUntil(t time.Duration) {
	if t > c.Now() {
		t += c.always
	}
	if t >= c.stallAt {
		t, c.stall = t+c.stall, 0
	}
	c.Clock.SleepUntil(t)
}

func (b *bench) openLate() *lateClock {
	clock := &lateClock{Clock: b.Clock}
	b.Host.Clock = clock
	b.open()
	return clock
}

// recorder is ports whose pins note when they rise, and do nothing else.
type recorder struct {
	host.Ports
	clock driver.Clock
	pins  [28]recordingPin
}

type recordingPin struct {
	gpio.PinIO
	clock driver.Clock
	rises []time.Duration
}

func (r *recorder) Pin(number int) (gpio.PinIO, error) {
	r.pins[number] = recordingPin{clock: r.clock, rises: make([]time.Duration, 0, 10000)}
	return &r.pins[number], nil
}

func (p *recordingPin) Out(level gpio.Level) error {
	if level && len(p.rises) < cap(p.rises) {
		p.rises = append(p.rises, p.clock.Now())
	}
	return nil
}

// sprint runs two axes, out and back, at up to 5,000 steps a second each.
type sprint struct {
	motion  driver.Motion
	ports   *recorder
	strokes [2]driver.Stroke
	runs    int
}

const (
	sprintSteps    = 5000
	sprintDuration = 1100 * time.Millisecond
)

// sprintDue is when a step is due: as the axis comes halfway to it, with
// 50,000 steps/s² for 250 steps at either end.
func sprintDue(step int) time.Duration {
	at := float64(step) + 0.5
	seconds := 0.1 + (at-250)/5000
	if at < 250 {
		seconds = math.Sqrt(at / 25000)
	} else if at > sprintSteps-250 {
		seconds = 1.1 - math.Sqrt((sprintSteps-at)/25000)
	}
	return time.Duration(seconds * float64(time.Second))
}

func newSprint(tb testing.TB, clock driver.Clock, cores int, changes ...change) *sprint {
	rig := rigWith("stepdir", append(changes, marked, func(r *configs.Rig) {
		r.Machine.X.MaxMM, r.Machine.Z = 400, r.Machine.X
		r.Machine.Z.MaxMM, r.Driver.Z.Microsteps, r.Driver.MaxStepsPerS = 400, 4, 10000
	})...)
	s := &sprint{ports: &recorder{clock: clock}}
	h := host.Host{Clock: clock, Ports: s.ports, Cores: cores, Ask: func(context.Context, string) error { return nil }}
	s.motion = rigtest.Must(stepper.StepDir.Open(tb.Context(), &backend.Session{Rig: rig, Host: h}))
	if err := s.motion.Home(tb.Context()); err != nil {
		tb.Fatal(err)
	}
	for i, way := range []float64{1, -1} {
		knot := func(ms time.Duration, mm, speed float64) driver.Knot {
			mm = 125 + way*(mm-125)
			return driver.Knot{Time: ms * time.Millisecond, Joints: driver.Joints{130 + mm, 400 - mm}, SpeedsPerS: driver.Joints{way * speed, -way * speed}}
		}
		s.strokes[i] = driver.Stroke{knot(0, 0, 0), knot(100, 12.5, 250), knot(1000, 237.5, 250), knot(1100, 250, 0)}
	}
	return s
}

// run returns the times of each axis's steps.
func (s *sprint) run(tb testing.TB) (axes [2][]time.Duration, err error) {
	x, z := &s.ports.pins[17], &s.ports.pins[22]
	x.rises, z.rises = x.rises[:0], z.rises[:0]
	err = s.motion.Move(tb.Context(), s.strokes[s.runs%2])
	s.runs++
	return [2][]time.Duration{x.rises, z.rises}, err
}

func TestEachStepHasItsOwnTime(t *testing.T) {
	clock := new(sim.Clock)
	s := newSprint(t, clock, 4)
	start := clock.Now()
	for _, rises := range rigtest.Must(s.run(t)) {
		if len(rises) != sprintSteps {
			t.Fatalf("%d steps, want %d", len(rises), sprintSteps)
		}
		// The slowest steps are the furthest from their slices' chords.
		for step := 5; step < sprintSteps-5; step++ {
			if off := rises[step] - start - sprintDue(step); off.Abs() > 12*time.Microsecond {
				t.Fatalf("step %d is %v off its time", step, off)
			}
		}
	}
	if took := clock.Now() - start; took != sprintDuration {
		t.Errorf("it took %v, want %v", took, sprintDuration)
	}
}

func TestALateStepStretchesTheStroke(t *testing.T) {
	const stall = time.Millisecond
	clock := &lateClock{Clock: new(sim.Clock)}
	s := newSprint(t, clock, 4)
	start := clock.Now()
	clock.stallAt, clock.stall = start+500*time.Millisecond, stall
	for _, rises := range rigtest.Must(s.run(t)) {
		for step := 1; step < len(rises); step++ {
			if gap := rises[step] - rises[step-1]; gap < 195*time.Microsecond {
				t.Fatalf("step %d came %v after the last, and top speed is one in 200 µs", step, gap)
			}
		}
	}
	if extra := clock.Now() - start - sprintDuration; (extra - stall).Abs() > 200*time.Microsecond {
		t.Errorf("a stall of %v added %v", stall, extra)
	}
}

func TestStepsAllocateNothing(t *testing.T) {
	s := newSprint(t, new(sim.Clock), 4, withBacklash(3))
	rigtest.Must(s.run(t))
	if allocs := testing.AllocsPerRun(2, func() { rigtest.Must(s.run(t)) }); allocs != 0 {
		t.Errorf("a stroke allocates %g times", allocs)
	}
}

func TestOrdinaryDelaysDoNotAddUp(t *testing.T) {
	for _, preset := range presets {
		b := simulate(t, rigWith(preset))
		b.Host.Cores, b.Hardware.Bus.Overhead = 1, 60*time.Microsecond
		b.openLate().always = 110 * time.Microsecond
		b.home().pickUp()
		start := b.Clock.Now()
		b.Must(b.Driver.Move(t.Context(), b.First.Carry))
		allowed := 3 * time.Millisecond
		if preset == "turret" {
			allowed += 192 * time.Millisecond // to wake and settle the coils, and for the lift's first take-up
		}
		if extra := b.Clock.Now() - start - b.First.Carry.Duration(); extra > allowed {
			t.Errorf("%s: a stroke of %v took %v more", preset, b.First.Carry.Duration(), extra)
		}
		b.wantUnharmed()
	}
}

func TestALongStallLosesThePosition(t *testing.T) {
	for _, preset := range presets {
		b := simulate(t, rigWith(preset))
		clock := b.openLate()
		b.home().pickUp()
		clock.stallAt, clock.stall = b.Clock.Now()+b.First.Carry.Duration()/8, 50*time.Millisecond
		b.wantFault(b.Driver.Move(t.Context(), b.First.Carry), "the host fell", "motor z", "home again")
		b.wantOn("grip")
	}
}

func TestAStallIsHarmlessOrReported(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		b := simulate(t, rigWith(rapid.SampledFrom(presets).Draw(r, "preset")))
		clock := b.openLate()
		b.home().pickUp()
		clock.stallAt = b.Clock.Now() + time.Duration(rapid.Float64Range(0, 1).Draw(r, "share")*float64(b.First.Carry.Duration()))
		clock.stall = time.Duration(rapid.IntRange(0, 200).Draw(r, "stall")) * 100 * time.Microsecond
		if err := b.Driver.Move(t.Context(), b.First.Carry); err != nil {
			b.wantFault(err, "the host fell")
			return
		}
		b.wantAt(b.First.Carry.End())
		b.wantUnharmed()
	})
}

func TestAStopAtAnyMomentKeepsTheBacklash(t *testing.T) {
	rigs := []*configs.Rig{rigWith("turret"), rigWith("stepdir", gentleLift, withBacklash(9)), rigWith("stepdir", coreXY, withBacklash(4))}
	rapid.Check(t, func(r *rapid.T) {
		b := simulate(t, rigs[rapid.IntRange(0, len(rigs)-1).Draw(r, "rig")]).open().home().pickUp()
		b.after(b.First.Carry.Duration()*time.Duration(rapid.IntRange(0, 1000).Draw(r, "thousandths"))/1000, b.Driver.Stop)
		if err := b.Driver.Move(t.Context(), b.First.Carry); errors.Is(err, driver.ErrStopped) {
			b.wantAt(b.Driver.State().Joints)
			b.Must(b.Driver.Clear(t.Context()))
		} else {
			b.Must(err)
		}
		b.wantAt(b.First.Carry.End())
		b.wantUnharmed()
	})
}

func TestSlowingToFit(t *testing.T) {
	for _, tc := range []struct {
		rig    *configs.Rig
		cores  int
		speeds []float64
		note   string
	}{
		// 5,000 and 6,000 steps a second, in the ratio 2 to 11 and 1 to 2.
		{rigWith("stepdir"), 1, []float64{45.45, 27.27}, "need 11000 steps a second between them and a host with one core"},
		{rigWith("stepdir", func(r *configs.Rig) { r.Driver.MaxStepsPerS = 5500 }), 1, []float64{125, 75}, "x from 250 to 125 mm/s and z from 150 to 75"},
		// At 45°, one motor of a CoreXY stands still and the other does the work of both.
		{rigWith("stepdir", coreXY, func(r *configs.Rig) { r.Driver.MaxStepsPerS = 8000 }), 4, []float64{125, 100, 75}, "max_steps_s allows 8000"},
		// Half of 610 writes a second, for 650 and 500 half steps.
		{rigWith("motorhat", func(r *configs.Rig) { r.Driver.I2CHz = 100000 }), 4, []float64{17.23, 13.26}, "I2C at 100000 Hz carries 305"},
		{rigWith("turret", func(r *configs.Rig) { r.Machine.Swing.SpeedDegPerS = 90 }), 4, []float64{44.16, 9}, "swing from 90 to 44.16 deg/s"},
	} {
		caps, notes := backend.Of(tc.rig, tc.rig.Driver.Kind).Capabilities(tc.rig, tc.cores)
		if !slices.EqualFunc(caps.Joints, tc.speeds, func(j driver.Joint, want float64) bool { return math.Abs(j.SpeedPerS-want) < 0.01 }) {
			t.Errorf("got %+v, want the speeds %v", caps.Joints, tc.speeds)
		}
		if len(notes) != 1 || !strings.Contains(notes[0], tc.note) {
			t.Errorf("got the notes %q, want one with %q", notes, tc.note)
		}
	}
}

// BenchmarkStepTiming runs on the real clock. A late step puts off all that
// follow it, and counts as late itself only: the rest are due that much later.
func BenchmarkStepTiming(b *testing.B) {
	const allowed = 50 * time.Microsecond
	clock := host.NewClock(runtime.NumCPU())
	s := newSprint(b, clock, runtime.NumCPU())
	var steps, onTime, stalls int
	var worst time.Duration
	b.ReportAllocs()
	for b.Loop() {
		start := clock.Now()
		axes, err := s.run(b)
		for _, rises := range axes {
			putOff := time.Duration(0)
			for step, rose := range rises {
				off := rose - start - putOff - sprintDue(step)
				if steps++; off.Abs() <= allowed {
					onTime++
				} else {
					putOff += off
				}
				worst = max(worst, off)
			}
		}
		if err != nil {
			stalls++
			b.StopTimer()
			s = newSprint(b, clock, runtime.NumCPU())
			b.StartTimer()
		}
	}
	b.ReportMetric(100*float64(onTime)/float64(steps), "%-within-50µs")
	b.ReportMetric(float64(worst.Microseconds()), "worst-µs")
	b.ReportMetric(float64(stalls), "strokes-stalled")
}
