package servo_test

import (
	"testing"
	"time"

	"hanoibot/configs"
	"hanoibot/internal/rigtest"
)

func TestOnlyAMiniIsSentMultipleTargets(t *testing.T) {
	for _, tc := range []struct {
		channels, forearm int
		together          bool
	}{{6, 2, false}, {12, 2, true}, {24, 23, true}} {
		rig := rigtest.Preset("eezybot")
		rig.Driver.Channels, rig.Driver.Servos.Forearm.Channel = tc.channels, tc.forearm
		b, together := newBench(t, rig), false
		b.Hardware.Maestro.OnCommand = func(command []byte) { together = together || command[0] == 0x9F }
		if b.solve(); together != tc.together {
			t.Errorf("with %d channels, Set Multiple Targets was used: %t", tc.channels, together)
		}
	}
}

func TestAMaestroThatIsNotSetUpIsExplained(t *testing.T) {
	for want, spoil := range map[string]func(*bench){
		"factory mode":            func(b *bench) { b.Hardware.Maestro.FactoryReset() },
		"TTL Port":                func(b *bench) { b.Hardware.Maestro.OnTTLPort = true },
		"CRC":                     func(b *bench) { b.Hardware.Maestro.CRC = true },
		"correct driver.channels": func(b *bench) { b.Rig = rigtest.Preset("eezybot"); b.Rig.Driver.Channels = 12 },
		"is not a Maestro": func(b *bench) {
			b.Hardware.Line.Tamper = func(_ byte, toDevice bool) (byte, bool) { return map[bool]byte{true: 0xA1, false: 'k'}[toDevice], true }
		},
	} {
		t.Run(want, func(t *testing.T) {
			b := presetBench(t, "eezybot")
			spoil(b)
			if rigtest.WantError(t, b.TryConnect(), want); b.Clock.Now() > 2*time.Second {
				t.Errorf("that took %v", b.Clock.Now())
			}
		})
	}
}

func TestAMaestroThatFallsSilentIsNotTakenForASmallerOne(t *testing.T) {
	const getPosition = 0x90
	for _, channels := range []int{6, 24} {
		// Two requests of three bytes are as many as the driver makes before it gives up.
		for lostBytes := 6; lostBytes <= 20; lostBytes++ {
			rig := rigtest.Preset("eezybot")
			rig.Driver.Channels = channels
			b, lost, counting := newBench(t, rig), 0, false
			b.Hardware.Line.Tamper = func(c byte, toDevice bool) (byte, bool) {
				counting = counting || toDevice && c == getPosition
				if !counting || !toDevice || lost == lostBytes {
					return c, true
				}
				lost++
				return c, false
			}
			rigtest.WantError(t, b.TryConnect(), "is lost", "check its cable and its supply")
		}
	}
}

func TestMaestroErrorsAreExplained(t *testing.T) {
	for bit, want := range []string{"framing", "overrun", "receive buffer", "CRC", "protocol", "timeout", "script's stack", "call stack", "program counter"} {
		t.Run(want, func(t *testing.T) {
			b := presetBench(t, "eezybot").home()
			b.faultInStroke(30*time.Millisecond, func() { b.Hardware.Maestro.Raise(1 << bit) }, want)
			must(t, b.Driver.Close())
			if b.Wait(time.Second); len(b.Hardware.OutputsOn()) > 0 {
				t.Errorf("%v are on", b.Hardware.OutputsOn())
			}
		})
	}
}

func TestWhatAnotherProgramLeftOnAMaestroIsCleared(t *testing.T) {
	b := presetBench(t, "eezybot")
	b.Hardware.Maestro.Raise(1 << 4)
	b.Hardware.Maestro.Receive(0x84) // half a command
	for channel := range 4 {
		b.Hardware.Maestro.SetRamp(channel, 5, 1)
	}
	b.solve()
	for channel := range 4 {
		if speed, accel := b.Hardware.Maestro.Ramp(channel); speed != 0 || accel != 0 {
			t.Errorf("channel %d has the limits %d and %d", channel, speed, accel)
		}
	}
}

func TestAMaestrosOwnLimitsAreNoticed(t *testing.T) {
	b := presetBench(t, "eezybot")
	b.Hardware.Maestro.SetServo(0, 992, 1615) // The board stores that as 1600.
	b.lost(b.home().Reach(), "1600 µs on channel 0", "Min and Max", "multiples of 16 µs")
	if crash := b.Machine.Crash(); crash != nil {
		t.Error(crash)
	}

	b = presetBench(t, "eezybot")
	b.Hardware.Maestro.SetInput(1)
	must(t, b.TryConnect())
	b.lost(b.Driver.Home(t.Context()), "channel 1", "not set to Servo")
}

func TestAMaestroThatRestartsIsNoticed(t *testing.T) {
	b := presetBench(t, "eezybot").home()
	b.Hardware.Maestro.Restart()
	b.lost(b.Reach(), "was reset")

	// In a stroke the joints have new targets at once, and only the claw shows it.
	b = presetBench(t, "eezybot").home()
	b.faultInStroke(2*time.Second, b.Hardware.Maestro.Restart, "was reset")
}

func TestAMagnetOnAMaestro(t *testing.T) {
	rig := rigtest.Preset("servo-turret")
	d := rig.Driver
	d.Kind, d.Port, d.Baud, d.Channels = configs.Maestro, "/dev/ttyACM0", 115200, 6
	d.Servos.Swing.Pin, d.Servos.Z.Pin, d.Servos.Z.Channel = 0, 0, 1
	d.Grip = configs.Output{Kind: configs.MaestroOutput, Channel: 5}
	newBench(t, rig).solve()

	b := newBench(t, rig)
	b.Hardware.Maestro.SetInput(5)
	must(t, b.home().Reach())
	b.lost(b.Grip(), "channel 5", "Output")
}
