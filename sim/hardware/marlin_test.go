package hardware_test

import (
	"bytes"
	"math"
	"testing"
	"time"

	"go.bug.st/serial"

	"hanoibot/cmd/hanoi/builtin"
	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/sim"
	"hanoibot/sim/hardware"
)

// printerBench is the Ender-3 preset with a host that types G-code at it.
type printerBench struct {
	*hardware.Hardware
	t       *testing.T
	machine *sim.Machine
	port    serial.Port
}

func newPrinterBench(t *testing.T, at driver.Joints, change func(*configs.Rig)) *printerBench {
	t.Helper()
	rig, err := configs.Load("ender3", builtin.Backends()...)
	if err != nil {
		t.Fatal(err)
	}
	change(rig)
	machine, err := sim.NewWired(rig, [3][]int{{1}})
	if err != nil {
		t.Fatal(err)
	}
	machine.Place(at)
	b := &printerBench{Hardware: hardware.New(machine), t: t, machine: machine}
	if b.port, err = b.Serial("", rig.Driver.Baud); err != nil {
		t.Fatal(err)
	}
	machine.Clock().SleepUntil(2 * time.Second) // past the bootloader
	return b
}

func (b *printerBench) run(lines ...string) {
	b.t.Helper()
	for _, line := range lines {
		if _, err := b.port.Write([]byte(line + "\n")); err != nil {
			b.t.Fatal(err)
		}
		var reply []byte
		for buffer := make([]byte, 64); !bytes.HasSuffix(reply, []byte("ok\n")); {
			n, err := b.port.Read(buffer)
			if err != nil {
				b.t.Fatalf("%s: %v, after %q", line, err, reply)
			}
			reply = append(reply, buffer[:n]...)
		}
	}
}

func (b *printerBench) expectCleanlyAt(want driver.Joints) {
	b.t.Helper()
	if r := b.machine.Report(); r.Crash != nil || len(r.Slips) > 0 {
		b.t.Fatalf("crash %v, slips %v", r.Crash, r.Slips)
	}
	for j, got := range b.machine.Joints() {
		if math.Abs(got-want[j]) > 0.013 {
			b.t.Errorf("joint %d is at %g, want %g", j, got, want[j])
		}
	}
}

func TestPrinterHomesAndTravelsAtTheRigsLimits(t *testing.T) {
	for name, change := range map[string]func(*configs.Rig){
		"preset":              func(*configs.Rig) {},
		"faster z":            func(r *configs.Rig) { r.Machine.Z.SpeedMMPerS = 40 },
		"faster and harder z": func(r *configs.Rig) { r.Machine.Z.SpeedMMPerS, r.Machine.Z.AccelMMPerS2 = 40, 1000 },
		"switch below zero":   func(r *configs.Rig) { r.Machine.X.MinMM = -15 },
	} {
		t.Run(name, func(t *testing.T) {
			b := newPrinterBench(t, driver.Joints{20, 10, 40}, change)
			b.run("G28", "G1 Z50 F6000", "M400", "G1 X200 Y100", "M400")
			b.expectCleanlyAt(driver.Joints{200, 100, 50})
		})
	}
}

func TestPrinterWithoutYStillHomesIt(t *testing.T) {
	b := newPrinterBench(t, driver.Joints{20, 40}, func(r *configs.Rig) { r.Machine.Y = nil })
	b.run("G28", "G1 X10 Y50 Z3 F600", "M400")
	b.expectCleanlyAt(driver.Joints{10, 3})
}

func TestPrinterLosesStepsPastTheRigsSpeed(t *testing.T) {
	b := newPrinterBench(t, driver.Joints{0, 0, 50}, func(r *configs.Rig) { r.Machine.X.SpeedMMPerS = 50 })
	b.run("G1 X200 F9000", "M400")
	if len(b.machine.Report().Slips) == 0 {
		t.Error("no step was lost at three times the rig's speed")
	}
}

func TestPrinterOutputsWorkTheTool(t *testing.T) {
	fan, pin := configs.Output{Kind: "fan", Fan: 1}, configs.Output{Kind: "m42", Pin: 4}
	for _, tc := range []struct {
		name          string
		kind          configs.ToolKind
		grip          configs.Output
		vent          *configs.Output
		take, release string
	}{
		{"magnet on the second fan", configs.Magnet, fan, nil, "M106 P1", "M107 P1"},
		{"magnet on a pin", configs.Magnet, pin, nil, "M42 P4 S255", "M42 P4 S0"},
		{"pump and vent", configs.Vacuum, fan, &pin, "M106 P1", "M42 P4 S255"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			b := newPrinterBench(t, driver.Joints{0, 0, 50}, func(r *configs.Rig) {
				r.Tool.Kind, r.Driver.Grip, r.Driver.Vent = tc.kind, tc.grip, tc.vent
			})
			set := b.machine.Rig().Set
			b.machine.Place(driver.Joints{set.PegsMM[0].X, set.PegsMM[0].Y, set.PegsMM[0].Z + set.DiscThicknessMM})
			for _, step := range []struct {
				line string
				held int
			}{{"M106 P0", 0}, {tc.take, 1}, {tc.release, 0}} {
				b.run(step.line, "G4 S1")
				if r := b.machine.Report(); r.Held != step.held || r.Crash != nil {
					t.Fatalf("after %s it holds disc %d, want %d; crash %v", step.line, r.Held, step.held, r.Crash)
				}
			}
		})
	}
}
