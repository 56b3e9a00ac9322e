package hardware_test

import (
	"testing"

	"periph.io/x/conn/v3/gpio"

	"hanoibot/driver"
	"hanoibot/sim/parts"
)

func TestSwitchesAndTheirFaults(t *testing.T) {
	// The levels are x's, which is normally open, and z's, which is normally
	// closed: first away from the switches, and then on them.
	for name, tc := range map[string]struct {
		force func(*parts.Switch)
		want  [4]gpio.Level
	}{
		"sound":     {(*parts.Switch).Mend, [4]gpio.Level{true, false, false, true}},
		"stuck":     {(*parts.Switch).Stick, [4]gpio.Level{false, true, false, true}},
		"missed":    {(*parts.Switch).Miss, [4]gpio.Level{true, false, true, false}},
		"unplugged": {(*parts.Switch).Unplug, [4]gpio.Level{true, true, true, true}},
	} {
		b := newPiBench(t, "stepdir")
		tc.force(b.Switches["x"])
		tc.force(b.Switches["z"])
		x, z := b.Header.Pin(xSwitch), b.Header.Pin(zSwitch)
		got := [4]gpio.Level{x.Read(), z.Read()}
		b.machine.Place(driver.Joints{0, b.machine.Limits()[1].Max})
		if got[2], got[3] = x.Read(), z.Read(); got != tc.want {
			t.Errorf("%s: levels = %v, want %v", name, got, tc.want)
		}
	}
}

func TestSwitchBouncesForAMillisecond(t *testing.T) {
	b := newPiBench(t, "stepdir")
	b.machine.Place(driver.Joints{0.1, 80})
	b.enable()
	pin, edges := b.Header.Pin(xSwitch), 0
	pin.Watch(func(gpio.Level) { edges++ })
	b.steps(xStep, xDir, -1)
	if edges != 0 {
		t.Fatal("the switch tripped a step early")
	}
	for _, want := range []gpio.Level{gpio.Low, gpio.High} {
		edges = 0
		b.out(xDir, want)
		b.wait(micro)
		b.pulses(xStep, 1, 200*micro)
		early := pin.Read()
		b.wait(800 * micro)
		settled := pin.Read()
		b.wait(10 * milli)
		if early == want || settled != want || edges != 5 {
			t.Errorf("read %v and then %v, with %d edges; want it to settle %v after 5", early, settled, edges, want)
		}
	}
}
