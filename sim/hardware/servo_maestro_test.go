package hardware_test

import (
	"testing"
	"time"

	"go.bug.st/serial"

	"hanoibot/configs"
	"hanoibot/driver/maestro"
	simmaestro "hanoibot/sim/maestro"
)

// newMaestroBench has the turret's swing on channel 0, and its lift on channel 1.
func newMaestroBench(t *testing.T, channels int, changes ...func(*configs.Rig)) *servoBench {
	return newTurretBench(t, append(changes, func(rig *configs.Rig) {
		d := rig.Driver
		d.Kind, d.Own, d.Baud, d.Servos.Z.Channel = "maestro", &maestro.Keys{Channels: channels}, 115200, 1
	})...)
}

func TestMaestroProtocols(t *testing.T) {
	for _, command := range []string{"84 00 70 2E", "AA 0C 04 00 70 2E", "FF 00 7F"} {
		b := newMaestroBench(t, 6)
		b.exchange(command, "")
		b.exchange("AA 0B 04 00 20 1F", "") // for another board
		b.exchange("90 00", "70 17")
		b.exchange("AA 0C 10 00", "70 17")
		b.exchange("A1", "00 00")
		b.wantSwingPulse(1500)
		b.exchange("84 00 00 00", "")
		b.wantOn()
		b.wantBreach("")
	}
}

func TestOnlyAMiniSetsSeveralTargets(t *testing.T) {
	for channels, want := range map[int]string{12: "A0 0F 40 1F 00 00", 6: "00 00 00 00 10 00"} {
		b := newMaestroBench(t, channels)
		b.exchange("84 00 70 2E", "")
		b.exchange("9F 02 00 20 1F 40 3E", "")
		b.exchange("90 00 90 01 A1", want)
	}
}

func TestEveryMaestroErrorSendsTheOutputsHome(t *testing.T) {
	for name, bytes := range map[string]string{
		"unknown": "85", "interrupted": "84 00 70 87 00 00 00", "stray data": "00",
		"no such channel": "84 0C 70 2E", "too many targets": "9F 02 0B 20 1F 40 3E",
	} {
		t.Run(name, func(t *testing.T) {
			b := newMaestroBench(t, 12)
			b.exchange("84 00 70 2E 84 02 70 2E 84 03 70 2E", "")
			b.wait(frame)
			b.wantOn("swing")
			b.exchange(bytes, "")
			b.wantOn()
			b.exchange("90 00 90 02 90 03", "00 00 00 00 00 00")
			b.exchange("A1 A1", "10 00 00 00")
		})
	}
}

func TestMaestroGoesHomeWithoutAnError(t *testing.T) {
	for _, cause := range []func(*servoBench){
		func(b *servoBench) { b.exchange("A2", "") },
		func(b *servoBench) { b.Board.(*simmaestro.Board).Restart() },
	} {
		b := newMaestroBench(t, 6)
		b.exchange("84 00 70 2E", "")
		b.wait(frame)
		cause(b)
		b.wantOn()
		b.exchange("A1", "00 00")
	}
}

func TestMaestroRamps(t *testing.T) {
	for _, tc := range []struct {
		name, limit, moving string
		channels            int
		takes               time.Duration
	}{
		{"1000 µs/s", "87 00 28 00", "01", 12, 500 * milli},
		{"1250 µs/s²", "89 00 04 00", "01", 12, 1265 * milli}, // 2 √(500 / 1250)
		{"a Micro denies that it moves", "87 00 28 00", "00", 6, 500 * milli},
	} {
		t.Run(tc.name, func(t *testing.T) {
			b := newMaestroBench(t, tc.channels)
			b.exchange(tc.limit+"84 00 70 2E 90 00", "70 17") // The first target knows no limit.
			b.exchange("84 00 40 3E 93", tc.moving)
			b.wait(tc.takes * 9 / 10)
			if got := b.Servos["swing"].Signal(); got < 1900 || got >= 2000 {
				t.Errorf("nine tenths through, the pulse is %g µs", got)
			}
			b.wait(tc.takes / 10)
			b.exchange("90 00 93", "40 1F 00")
		})
	}
}

func TestMaestroReportsThePulseAndNotTheShaft(t *testing.T) {
	b := newMaestroBench(t, 12)
	b.Servos["swing"].Jam(true)
	b.exchange("84 00 40 3E 90 00 93", "40 1F 00")
	b.wait(time.Second)
	b.wantAt("swing", 0, 1e-9)
}

func TestMaestroLimitsCutATargetSilently(t *testing.T) {
	b := newMaestroBench(t, 6)
	b.exchange("84 00 00 19 90 00 A1", "40 0D 00 00") // 800 µs becomes 848, which is how 850 is stored
	b.wantBreach("sent 800 µs")

	b.Board.(*simmaestro.Board).FactoryReset()
	b.Board.(*simmaestro.Board).UARTMode = false
	b.exchange("84 00 00 19 90 00", "80 0F") // 992 µs
	b.Board.(*simmaestro.Board).SetInput(0)
	b.exchange("84 00 70 2E 90 00 A1", "00 00 00 00")
}

func TestMaestroIsDeafInItsFactoryModeAndOnItsTTLPort(t *testing.T) {
	for _, spoil := range []func(*servoBench){
		func(b *servoBench) { b.Board.(*simmaestro.Board).FactoryReset() },
		func(b *servoBench) { b.Board.(*simmaestro.Board).OnTTLPort = true },
	} {
		b := newMaestroBench(t, 6)
		spoil(b)
		b.exchange("AA 0C 04 00 70 2E A1", "")
		b.wait(frame)
		b.wantOn()
	}
}

func TestMaestroTakesAnyBaudRate(t *testing.T) {
	b := newMaestroBench(t, 6)
	if err := b.port.SetMode(&serial.Mode{BaudRate: 9600}); err != nil {
		t.Fatal(err)
	}
	b.exchange("A1", "00 00")
}

func TestMaestroCRC(t *testing.T) {
	b := newMaestroBench(t, 6)
	b.Board.(*simmaestro.Board).CRC, b.Board.(*simmaestro.Board).Device = true, 1
	b.exchange("AA 01 10 00 6B", "00 00") // an example from Pololu's forum
	b.exchange("AA 01 10 00 6A", "")
	b.Board.(*simmaestro.Board).CRC = false
	b.exchange("A1", "08 00")
}

func TestMaestroDigitalOutputs(t *testing.T) {
	b := newMaestroBench(t, 6, func(rig *configs.Rig) {
		rig.Driver.Grip = configs.Output{Kind: "maestro", Channel: 4}
		rig.Driver.Vent = &configs.Output{Kind: "maestro", Channel: 5}
	})
	b.exchange("84 04 70 2E 84 05 6F 2E", "")
	b.wantOn("grip")
	b.exchange("84 05 70 2E", "")
	b.wantOn("grip", "vent")
	b.Board.(*simmaestro.Board).Raise(1)
	b.wantOn()

	b.Board.(*simmaestro.Board).SetServo(4, 992, 2000)
	b.exchange("84 04 40 3E", "")
	b.wantOn()
	b.wantBreach("channel 4 is pulsed")
}

func TestMaestroKeepsAnEarlierProgramsRampThroughAnError(t *testing.T) {
	b := newMaestroBench(t, 6)
	b.Board.(*simmaestro.Board).SetRamp(1, 7, 9)
	b.exchange("87 01 28 00 85", "")
	if speed, acceleration := b.Board.(*simmaestro.Board).Ramp(1); speed != 40 || acceleration != 9 {
		t.Errorf("speed %d, acceleration %d", speed, acceleration)
	}
	b.exchange("A1", "10 00")
}
