package hardware_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"go.bug.st/serial"

	"hanoibot/cmd/hanoi/builtin"
	"hanoibot/configs"
	grbldriver "hanoibot/driver/grbl"
	"hanoibot/sim"
	"hanoibot/sim/grbl"
	"hanoibot/sim/hardware"
)

type grblRig struct {
	*hardware.Hardware
	t       testing.TB
	machine *sim.Machine
	port    serial.Port
}

// newGRBLRig builds the preset, with one disc on A and the tool in mid-air.
func newGRBLRig(t testing.TB, edit func(*configs.Rig)) *grblRig {
	rig, err := configs.Load("grbl", builtin.Backends()...)
	if err != nil {
		t.Fatal(err)
	}
	if edit != nil {
		edit(rig)
	}
	machine, err := sim.NewWired(rig, [3][]int{{1}})
	if err != nil {
		t.Fatal(err)
	}
	joints := machine.Joints()
	joints[0], joints[len(machine.Limits())-1] = 100, 90
	machine.Place(joints)
	r := &grblRig{Hardware: hardware.New(machine), t: t, machine: machine}
	if r.port, err = r.Serial("any", 115200); err != nil {
		t.Fatal(err)
	}
	r.until("for help]")
	return r
}

// until reads up to the end of the first of some texts, and returns that one.
func (r *grblRig) until(texts ...string) string {
	r.t.Helper()
	var heard string
	for {
		var c [1]byte
		if _, err := r.port.Read(c[:]); err != nil {
			r.t.Fatalf("heard %q and no %q: %v", heard, texts, err)
		}
		heard += string(c[:])
		for _, text := range texts {
			if strings.HasSuffix(heard, text) {
				return text
			}
		}
	}
}

func (r *grblRig) send(lines ...string) {
	r.t.Helper()
	for _, line := range lines {
		if _, err := r.port.Write([]byte(line + "\n")); err != nil {
			r.t.Fatal(err)
		}
		if got := r.until("ok", "error", "ALARM"); got != "ok" {
			r.t.Fatalf("%s: %s", line, got)
		}
	}
}

func (r *grblRig) wantPose(x, y, z float64) {
	r.t.Helper()
	report := r.machine.Report()
	if p := report.Pose; math.Abs(p.X-x)+math.Abs(p.Y-y)+math.Abs(p.Z-z) > 1e-6 || report.Crash != nil || len(report.Slips) > 0 {
		r.t.Errorf("pose %v, crash %v, slips %v; want {%g %g %g} and neither", p, report.Crash, report.Slips, x, y, z)
	}
}

func TestGRBLHomesOnePullOffFromEachMaxEnd(t *testing.T) {
	r := newGRBLRig(t, nil)
	r.send("$H")
	r.wantPose(259, 0, 99)

	for _, accel := range []float64{20, 100, 500, 3000, 20000} {
		r = newGRBLRig(t, func(rig *configs.Rig) {
			rig.Machine.Y = &configs.Axis{MinMM: -40, MaxMM: 60, SpeedMMPerS: 100, AccelMMPerS2: accel}
			rig.Machine.X.AccelMMPerS2, rig.Machine.Z.AccelMMPerS2 = accel, accel
		})
		r.send("$H")
		r.wantPose(259, 59, 99)
	}
}

func TestGRBLCarriesADisc(t *testing.T) {
	for _, tc := range []struct {
		name    string
		grip    configs.OutputKind
		vacuum  bool
		on, off string
		moves   uint64
	}{
		{"coolant", "coolant", false, "M8", "M9", 1},
		{"spindle", "spindle", false, "M3S1000", "M5", 1},
		{"spindle not fully on", "spindle", false, "M3S990", "M5", 0},
		{"the other pin", "spindle", false, "M8", "M9", 0},
		{"vacuum", "coolant", true, "M8", "M9M3S1000", 1},
	} {
		t.Run(tc.name, func(t *testing.T) {
			r := newGRBLRig(t, func(rig *configs.Rig) {
				if rig.Driver.Grip.Kind = tc.grip; tc.vacuum {
					rig.Tool.Kind, rig.Driver.Vent = configs.Vacuum, &configs.Output{Kind: "spindle"}
				}
			})
			r.send("$H", "G92X259Z99", "G0X45", "Z6", tc.on, "G4P0.2", "Z80", "X215", "Z6", tc.off, "G4P0.2", "Z80", "G4P0")
			r.wantPose(215, 0, 80)
			if got := r.machine.Report().Moves; got != tc.moves {
				t.Errorf("%d moves, want %d", got, tc.moves)
			}
		})
	}
}

func markedGRBL(rig *configs.Rig) { configs.Own[grbldriver.Keys](rig.Driver).Marked = true }

func TestGRBLSettingsDoNotChangeTheMechanics(t *testing.T) {
	r := newGRBLRig(t, markedGRBL)
	r.send("$100=40", "G0X20", "G4P0")
	r.wantPose(110, 0, 90)

	r.send("$100=80", "$110=60000", "$120=30000", "G0X150", "G4P0")
	if len(r.machine.Report().Slips) == 0 {
		t.Error("the motor kept up with ten times its acceleration")
	}
}

func TestGRBLLiftSagsWhenReleased(t *testing.T) {
	r := newGRBLRig(t, markedGRBL)
	r.send("$1=25", "G0Z1", "G4P0")
	r.wantPose(100, 0, 90.2)
}

func TestGRBLTripsAtTheEndOfTravel(t *testing.T) {
	r := newGRBLRig(t, nil)
	r.send("$H", "G53G0X0")
	r.until("ALARM:1")
}

func TestGRBLHitsTheFrameWithoutASwitch(t *testing.T) {
	r := newGRBLRig(t, nil)
	r.Board.(*grbl.Board).SetSwitch(grbl.Z, grbl.SwitchMissing)
	if _, err := r.port.Write([]byte("$H\n")); err != nil {
		t.Fatal(err)
	}
	r.until("ALARM:9")
	if crash := r.machine.Crash(); crash == nil || crash.Kind != sim.PastTravel {
		t.Errorf("crash = %v, want one past the travel", crash)
	}
}

// BenchmarkGRBLLegs goes from one outer peg to the other and back.
func BenchmarkGRBLLegs(b *testing.B) {
	r := newGRBLRig(b, nil)
	r.send("$H", "G92X259Z99")
	began := r.machine.Clock().Now()
	for b.Loop() {
		r.send("G0X45", "Z10", "Z80", "X215", "Z10", "Z80", "G4P0")
	}
	b.ReportMetric(float64(r.machine.Clock().Now()-began)/float64(max(b.Elapsed(), time.Nanosecond)), "×real-time")
}
