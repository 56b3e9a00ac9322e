package hardware_test

import (
	"testing"
	"time"

	"periph.io/x/conn/v3/gpio"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/sim"
)

// newToolBench has its tool resting on disc 1, and no motor wired but the Motor HAT's.
func newToolBench(t *testing.T, kind configs.DriverKind, grip configs.Output, vent *configs.Output) *piBench {
	b := newPiBench(t, kind, func(rig *configs.Rig) {
		rig.Driver.Grip, rig.Driver.Vent = grip, vent
		if vent != nil {
			rig.Tool.Kind = configs.Vacuum
		}
		if kind != "motorhat" {
			rig.Driver.X, rig.Driver.Z = nil, nil
		}
	})
	b.machine.Place(driver.Joints{45, 6})
	return b
}

func (b *piBench) wantHeld(disc int, on ...string) {
	b.t.Helper()
	b.wait(time.Second)
	if report := b.machine.Report(); report.Held != disc || report.Crash != nil {
		b.t.Errorf("the tool holds disc %d, want %d; crash: %v", report.Held, disc, report.Crash)
	}
	b.wantOn(on...)
}

func TestMagnetOnAPin(t *testing.T) {
	for _, kind := range []configs.DriverKind{"motorhat", "grbl", "marlin"} {
		for pin, activeLow := range map[int]bool{gripPin: false, 4: true} {
			b := newToolBench(t, kind, configs.Output{Kind: configs.GPIOOutput, Pin: pin, ActiveLow: activeLow}, nil)
			b.out(pin, gpio.Level(activeLow))
			b.wantHeld(0)
			b.out(pin, gpio.Level(!activeLow))
			b.wantHeld(1, "grip")
			b.out(pin, gpio.Level(activeLow))
			b.wantHeld(0)
		}
	}
}

func TestMagnetOnAPinThatBootsHighGripsNothing(t *testing.T) {
	b := newPiBench(t, "stepdir", func(rig *configs.Rig) { rig.Driver.Grip.Pin = 7 })
	b.wantOn("grip")
	b.wait(10 * milli)
	if crash := b.machine.Crash(); crash == nil || crash.Kind != sim.GrippedNothing {
		t.Errorf("crash = %v", crash)
	}
}

func TestCupHoldsUntilItIsVented(t *testing.T) {
	b := newToolBench(t, "grbl", configs.Output{Kind: configs.GPIOOutput, Pin: 4, ActiveLow: true},
		&configs.Output{Kind: configs.GPIOOutput, Pin: ventPin})
	b.out(4, gpio.High) // Its glitch starts no pump.
	b.wantHeld(0)
	b.out(4, gpio.Low)
	b.wantHeld(1, "grip")
	b.out(4, gpio.High)
	b.wantHeld(1)
	b.out(ventPin, gpio.High)
	b.wantHeld(0, "vent")
}

func TestMagnetOnAChannel(t *testing.T) {
	for _, tc := range []struct {
		kind           configs.DriverKind
		address, chips int
	}{{"motorhat", 0x60, 1}, {"motorhat", 0x40, 2}, {"marlin", 0x40, 1}} {
		b := newToolBench(t, tc.kind, configs.Output{Kind: "pca9685", Address: tc.address, Channel: 15}, nil)
		if len(b.Chips) != tc.chips {
			t.Errorf("%+v: there are %d chips", tc, len(b.Chips))
		}
		address := uint16(tc.address)
		b.wakeChip(address, 121)
		b.setChannels(address, 15, "1")
		b.wait(19 * milli)
		b.wantOn() // until the period ends
		b.wantHeld(1, "grip")
		b.wantBreach("")
		b.write(address, 0x42, 0, 0, 0, 0x08)
		b.wantHeld(0)
		b.wantBreach("pulsed")
	}
}
