package hardware_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"periph.io/x/conn/v3/gpio"

	"hanoibot/cmd/hanoi/builtin"
	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/driver/stepper"
	"hanoibot/sim"
	"hanoibot/sim/hardware"
)

// The pins of the rigs that these tests wire up.
const (
	enablePin, gripPin, ventPin = 4, 26, 16
	xStep, xDir, xSwitch        = 17, 27, 5
	yStep, yDir                 = 24, 25
	zStep, zDir, zSwitch        = 22, 23, 6
)

const micro, milli = time.Microsecond, time.Millisecond

// piBench is the desk gantry, whose x runs from 0, with motors of 0.2 mm to a full
// step. It starts at x 100 and z 80. Disc 1 stands on A, at x 45, with its top at z 6.
type piBench struct {
	*hardware.Hardware
	t       testing.TB
	machine *sim.Machine
	start   driver.Joints
}

func newPiBench(t testing.TB, kind configs.DriverKind, changes ...func(*configs.Rig)) *piBench {
	t.Helper()
	rig, err := configs.Load("desk", builtin.Backends()...)
	if err != nil {
		t.Fatal(err)
	}
	// The joints allow anything, so that it is the motors that set the limits.
	rig.Machine.X.SpeedMMPerS, rig.Machine.X.AccelMMPerS2 = 1e6, 1e9
	rig.Driver = &configs.Driver{
		Kind: kind, Baud: 115200, I2CBus: 1, I2CHz: 400_000, Address: 0x60, Backends: builtin.Backends(),
		Own:  &stepper.StepDirKeys{Chip: "a4988", EnablePin: enablePin},
		Grip: configs.Output{Kind: configs.GPIOOutput, Pin: gripPin},
		X: &configs.Motor{
			StepPin: xStep, DirPin: xDir, CoilPins: [4]int{18, 19, 20, 21}, Stepper: 1,
			Microsteps: 4, FullStepsPerTurn: 200, MMPerTurn: 40, Switch: &configs.Switch{Pin: xSwitch, At: configs.MinEnd},
		},
		Z: &configs.Motor{
			StepPin: zStep, DirPin: zDir, CoilPins: [4]int{10, 11, 12, 13}, Stepper: 2,
			Microsteps: 4, FullStepsPerTurn: 200, MMPerTurn: 40,
			Switch: &configs.Switch{Pin: zSwitch, At: configs.MaxEnd, NormallyClosed: true},
		},
	}
	for _, change := range changes {
		change(rig)
	}
	machine, err := sim.NewWired(rig, [3][]int{{1}})
	if err != nil {
		t.Fatal(err)
	}
	b := &piBench{t: t, machine: machine, start: driver.Joints{100, 80}}
	if rig.Machine.Y != nil {
		b.start = driver.Joints{100, 0, 80}
	}
	machine.Place(b.start)
	b.Hardware = hardware.New(machine)
	return b
}

func (b *piBench) wait(d time.Duration) { b.machine.Clock().SleepUntil(b.machine.Clock().Now() + d) }

func (b *piBench) out(number int, level gpio.Level) {
	b.t.Helper()
	pin, err := b.Pin(number)
	if err == nil {
		err = pin.Out(level)
	}
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *piBench) write(address uint16, bytes ...byte) {
	b.t.Helper()
	bus, err := b.I2C(1, 400_000)
	if err != nil {
		b.t.Fatal(err)
	}
	if err := bus.Tx(address, bytes, nil); err != nil {
		b.t.Fatal(err)
	}
}

func (b *piBench) wakeChip(address uint16, preScale byte) {
	b.write(address, 0xFE, preScale)
	b.write(address, 0x00, 0x20)
	b.wait(500 * micro)
}

// setChannels turns adjacent channels fully on or off, as a text of ones and noughts says.
func (b *piBench) setChannels(address uint16, first byte, levels string) {
	bytes := []byte{6 + 4*first}
	for _, level := range levels {
		if level == '1' {
			bytes = append(bytes, 0, 0x10, 0, 0)
		} else {
			bytes = append(bytes, 0, 0, 0, 0x10)
		}
	}
	b.write(address, bytes...)
}

// wantMoved compares how far each joint is from the start.
func (b *piBench) wantMoved(want ...float64) {
	b.t.Helper()
	for j, mm := range want {
		if got := b.machine.Joints()[j] - b.start[j]; math.Abs(got-mm) > 1e-6 {
			b.t.Errorf("joint %d moved %g, want %g", j, got, mm)
		}
	}
}

// wantBreach demands that the first breach has these words, or with none that there is no breach.
func (b *piBench) wantBreach(words string) {
	b.t.Helper()
	got := b.Breaches()
	if words == "" && len(got) > 0 || words != "" && (len(got) == 0 || !strings.Contains(got[0], words)) {
		b.t.Errorf("breaches = %q, want %q", got, words)
	}
}

func (b *piBench) wantOn(names ...string) {
	b.t.Helper()
	if got := b.OutputsOn(); !slices.Equal(got, names) {
		b.t.Errorf("outputs on = %q, want %q", got, names)
	}
}

func (b *piBench) wantSlip(want bool) {
	b.t.Helper()
	if slips := b.machine.Report().Slips; len(slips) > 0 != want {
		b.t.Errorf("slips = %v, want any: %t", slips, want)
	}
}

func TestPinOffTheHeaderIsRefused(t *testing.T) {
	b := newPiBench(t, "stepdir")
	for _, number := range []int{-1, 28} {
		if pin, err := b.Pin(number); pin != nil || err == nil || !strings.Contains(err.Error(), "2 to 27") {
			t.Errorf("Pin(%d) = %v, %v", number, pin, err)
		}
	}
}

func TestBreachesAreTimedAndBounded(t *testing.T) {
	b := newPiBench(t, "stepdir")
	b.wait(1500 * milli)
	b.pulses(xStep, 300, milli)
	b.wantBreach("at 1.500000 s, motor x: a step was lost, since its driver was not enabled")
	if got := len(b.Breaches()); got != 100 {
		t.Errorf("%d breaches were kept, want 100", got)
	}
}
