package sim

import (
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"hanoibot/configs"
	"hanoibot/driver"
)

// motorBench is the desk gantry at x 100 and z 80. With 0.01 mm to a full step,
// its x is rated for 1,000 full steps/s and 10,000 full steps/s².
type motorBench struct {
	*Stepper
	t rapid.TB
}

func newMotorBench(t rapid.TB, spec StepperSpec) motorBench {
	rig, err := configs.Load("desk")
	if err != nil {
		t.Fatal(err)
	}
	rig.Machine.X.SpeedMMPerS, rig.Machine.X.AccelMMPerS2 = 10, 100
	machine, err := NewWired(rig, [3][]int{{1}})
	if err != nil {
		t.Fatal(err)
	}
	machine.Place(driver.Joints{100, 80})
	if spec.PerFullStep == (driver.Joints{}) {
		spec.PerFullStep[0] = 0.01
	}
	if spec.MaxFullStepsPerS == 0 {
		spec.MaxFullStepsPerS = 2500
	}
	b := motorBench{machine.NewStepper(spec), t}
	b.Power(true)
	return b
}

func (b motorBench) wait(s float64) { b.machine.clock.SleepUntil(b.machine.clock.Now() + seconds(s)) }

// run turns the field from rest to rest in steps of the given size, at a speed
// and an acceleration in full steps.
func (b motorBench) run(steps int, size, speed, accel float64) {
	distance := float64(steps) * math.Abs(size)
	ramp := min(speed*speed/(2*accel), distance/2)
	rampS := math.Sqrt(2 * ramp / accel)
	totalS, began := 2*rampS+(distance-2*ramp)/speed, b.machine.clock.Now()
	for i := range steps {
		at := (float64(i) + 0.5) * math.Abs(size)
		s := rampS + (at-ramp)/speed
		if at < ramp {
			s = math.Sqrt(2 * at / accel)
		} else if at > distance-ramp {
			s = totalS - math.Sqrt(2*(distance-at)/accel)
		}
		b.machine.clock.SleepUntil(began + seconds(s))
		b.Turn(size)
	}
	b.machine.clock.SleepUntil(began + seconds(totalS))
}

func (b motorBench) want(joint int, mm float64) {
	b.t.Helper()
	if got := b.machine.joints[joint]; math.Abs(got-mm) > 1e-6 {
		b.t.Errorf("joint %d is at %g, want %g", joint, got, mm)
	}
}

func (b motorBench) wantNoSlip() {
	b.t.Helper()
	if slips := b.machine.Report().Slips; len(slips) > 0 {
		b.t.Errorf("slips = %v, want none", slips)
	}
}

func TestStepperKeepsUpWithinItsRating(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b, mm := newMotorBench(t, StepperSpec{}), 100.0
		for range 3 {
			size := rapid.SampledFrom([]float64{1, -1, 0.5, -0.5, 0.125, -0.125}).Draw(t, "size")
			steps := rapid.IntRange(1, 800).Draw(t, "steps")
			b.run(steps, size, rapid.Float64Range(100, 1000).Draw(t, "speed"), rapid.Float64Range(1000, 10_000).Draw(t, "accel"))
			mm += float64(steps) * size * 0.01
		}
		b.wait(1)
		b.want(0, mm)
		b.wantNoSlip()
	})
}

func TestStepperLosesWholeTeeth(t *testing.T) {
	for name, tc := range map[string]struct {
		motorLimit, speed, accel float64
		cause                    string
	}{
		"past the rig's speed":        {2500, 1200, 5000, "too fast"},
		"past the motor's speed":      {250, 300, 5000, "too fast"},
		"a little past it, for long":  {250, 257, 5000, "too fast"},
		"past the rig's acceleration": {2500, 1000, 30_000, "too sudden"},
		"with no ramp":                {2500, 1000, 1e12, "too sudden"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newMotorBench(t, StepperSpec{Name: "x", MaxFullStepsPerS: tc.motorLimit})
			b.run(4000, 0.25, tc.speed, tc.accel)
			b.wait(1)
			if slips := b.machine.Report().Slips; len(slips) == 0 || slips[0].Motor != "x" || !strings.Contains(slips[0].String(), tc.cause) {
				t.Errorf("slips = %v, want %q", slips, tc.cause)
			}
			at := b.machine.joints[0]
			if teeth := (110 - at) / 0.04; teeth < 0.5 || math.Abs(teeth-math.Round(teeth)) > 1e-6 {
				t.Errorf("%g teeth were lost, want a whole number above 0", teeth)
			}
			b.run(100, 1, 100, 1000)
			b.want(0, at+1)
		})
	}
}

func TestStepperBacklash(t *testing.T) {
	b := newMotorBench(t, StepperSpec{BacklashFullSteps: 10})
	b.run(25, 1, 100, 1000)
	b.want(0, 100.2)
	b.run(10, -1, 100, 1000)
	b.want(0, 100.2)
	b.run(1, -1, 100, 1000)
	b.want(0, 100.19)

	b.machine.Place(driver.Joints{50, 80})
	b.run(6, -1, 100, 1000)
	b.want(0, 49.99)
}

func TestStepperLocksInToTheNearestTooth(t *testing.T) {
	for steps, wantMM := range map[int]float64{1: 100.01, 3: 99.99, 400: 100, 401: 100.01} {
		b := newMotorBench(t, StepperSpec{})
		b.Power(false)
		b.run(steps, 1, 1e4, 1e12)
		b.want(0, 100)
		// What the field did while it was off asks nothing of the rotor.
		b.Power(true)
		b.wait(1)
		b.want(0, wantMM)
		b.wantNoSlip()
	}
}

func TestStepperIsJudgedThoughItsCoilsAreOffBetweenSteps(t *testing.T) {
	b := newMotorBench(t, StepperSpec{MaxFullStepsPerS: 250})
	for range 100 {
		b.Power(false)
		b.Turn(1)
		b.Power(true)
		b.wait(0.001)
	}
	if len(b.machine.Report().Slips) == 0 {
		t.Error("a motor of 250 full steps/s kept up with 1,000")
	}
}

func TestLiftSagsDownWhicheverWayItIsWired(t *testing.T) {
	for _, mmPerStep := range []float64{0.2, -0.2} {
		b := newMotorBench(t, StepperSpec{PerFullStep: driver.Joints{0, mmPerStep}, Sags: true})
		b.Power(false)
		b.Power(false)
		b.Power(true)
		b.want(1, 79.2)
	}
}

func TestStepperAtRestSetsNoAlarm(t *testing.T) {
	b := newMotorBench(t, StepperSpec{})
	b.Turn(1)
	b.machine.clock.SleepUntil(time.Second)
	if n := b.machine.clock.pending; n != 0 {
		t.Errorf("%d alarms are set", n)
	}
}

func TestSwitchTripsAtTheEndOfTravelAndTheFrameIsFurther(t *testing.T) {
	b := newMotorBench(t, StepperSpec{PerFullStep: driver.Joints{0.5}})
	m := b.machine
	m.overtravel = overtravel
	m.Place(driver.Joints{0.5, 80})
	if m.Trips(0, configs.MinEnd) {
		t.Error("tripped half a millimetre early")
	}
	b.Turn(-1)
	if !m.Trips(0, configs.MinEnd) || m.Trips(0, configs.MaxEnd) {
		t.Error("at the end of travel, want the switch at that end tripped and no other")
	}
	b.run(6, -1, 1, 1)
	if m.crash != nil {
		t.Fatal(m.crash)
	}
	b.Turn(-1)
	if m.crash == nil || m.crash.Kind != PastTravel {
		t.Errorf("3.5 mm past the switch, the crash is %v", m.crash)
	}
}
