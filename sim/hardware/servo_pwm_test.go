package hardware_test

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"hanoibot/configs"
	"hanoibot/driver/pca9685"
)

// echo writes each of "file=text" in a folder, and demands an outcome.
func (b *servoBench) echo(folder string, want error, writes ...string) {
	b.t.Helper()
	for _, write := range writes {
		file, text, _ := strings.Cut(write, "=")
		if err := b.WritePWM(folder+"/"+file, text); !errors.Is(err, want) {
			b.t.Errorf("writing %s in %s gave %v, want %v", write, folder, err, want)
		}
	}
}

func (b *servoBench) export(chip, channel string) string {
	b.t.Helper()
	b.echo(chip, nil, "export="+channel)
	b.wait(b.PWM.UdevDelay)
	return chip + "/pwm" + channel
}

func (b *servoBench) cat(name string) string {
	b.t.Helper()
	files, _ := b.PWMFiles()
	text, err := fs.ReadFile(files, name)
	if err != nil {
		b.t.Fatal(err)
	}
	return string(text)
}

func TestPWMChipsOfEachBoard(t *testing.T) {
	const own, header, fan = "../../../107d517a80.pwm 2\n", "../../../1f00098000.pwm 4\n", "../../../1f0009c000.pwm 4\n"
	for _, tc := range []struct {
		name          string
		boot          func(*servoBench)
		want          map[string]string
		chip, channel string // of GPIO18
	}{
		{"default", func(*servoBench) {}, map[string]string{"pwmchip0": own, "pwmchip2": header, "pwmchip6": fan}, "pwmchip2", "2"},
		{"6.12", func(b *servoBench) { b.PWM.BootPi5Kernel612() }, map[string]string{"pwmchip0": header, "pwmchip1": fan}, "pwmchip0", "2"},
		{"Pi 4", func(b *servoBench) { b.PWM.BootPi4() }, map[string]string{"pwmchip0": "../../../fe20c000.pwm 2\n"}, "pwmchip0", "0"},
		{"no overlay", func(b *servoBench) { b.PWM.Overlay() }, map[string]string{"pwmchip0": own, "pwmchip2": fan}, "", ""},
		{"no overlay on a Pi 4", func(b *servoBench) { b.PWM.Overlay(); b.PWM.BootPi4() }, nil, "", ""},
	} {
		t.Run(tc.name, func(t *testing.T) {
			b, got := newTurretBench(t), map[string]string{}
			tc.boot(b)
			files, _ := b.PWMFiles()
			entries, err := fs.ReadDir(files, ".")
			if err != nil {
				t.Fatal(err)
			}
			for _, entry := range entries {
				device, err := fs.ReadLink(files, entry.Name()+"/device")
				if err != nil || entry.Type() != fs.ModeSymlink {
					t.Errorf("%v: %v, want a link that leads to a link", entry, err)
				}
				got[entry.Name()] = device + " " + b.cat(entry.Name()+"/npwm")
			}
			if !maps.Equal(got, tc.want) {
				t.Errorf("chips = %q, want %q", got, tc.want)
			}
			if tc.chip == "" {
				return
			}
			folder := b.export(tc.chip, tc.channel)
			b.echo(folder, nil, "period=20000000", "duty_cycle=1500000\n", "enable=1")
			b.wait(frame)
			b.wantSwingPulse(1500)
			b.echo(folder, nil, "duty_cycle=0", "enable=0")
			b.wantOn()
			b.echo(tc.chip, nil, "unexport="+tc.channel)
			if left := b.PWM.Exported(); left != nil {
				t.Errorf("%q are still exported", left)
			}
			b.wantBreach("")
		})
	}
}

func TestWrongPWMChannelTakesWritesAndMovesNothing(t *testing.T) {
	for _, tc := range []struct {
		chip, channel, breach string
		routed                []int
	}{
		{"pwmchip0", "0", "107d517a80.pwm, reaches no pin", []int{18, 19}},
		{"pwmchip6", "2", "1f0009c000.pwm, reaches no pin", []int{18, 19}},
		{"pwmchip2", "0", "", []int{18, 19}},
		{"pwmchip2", "2", "", []int{12, 13}},
	} {
		b := newTurretBench(t)
		b.PWM.Overlay(tc.routed...)
		b.echo(b.export(tc.chip, tc.channel), nil, "period=20000000", "duty_cycle=1500000", "enable=1")
		b.wait(frame)
		b.wantOn()
		b.wantBreach(tc.breach)
	}
}

func TestPWMErrors(t *testing.T) {
	b := newTurretBench(t)
	const chip, folder = "pwmchip2", "pwmchip2/pwm2"
	b.echo("pwmchip1", syscall.ENOENT, "export=0")
	b.echo("pwmchip6", syscall.EBUSY, "export=3")
	b.echo(chip, syscall.ENODEV, "export=4", "unexport=2")
	b.echo(chip, syscall.EINVAL, "export=two", "export=-1", "export=")
	b.echo(chip, nil, "export=2")
	b.echo(chip, syscall.EBUSY, "export=2")

	b.echo(folder, syscall.ENOENT, "period=20000000")
	files, _ := b.PWMFiles()
	if _, err := fs.Stat(files, folder); !errors.Is(err, syscall.ENOENT) {
		t.Errorf("the new folder gave %v", err)
	}
	if _, err := fs.ReadFile(files, chip+"/export"); !errors.Is(err, syscall.EACCES) {
		t.Errorf("reading export gave %v", err)
	}
	b.wait(50 * milli)
	b.echo(folder, syscall.EACCES, "period=20000000")
	b.wait(50 * milli)

	b.echo(folder, syscall.EINVAL, "duty_cycle=0", "enable=0", "enable=1", "polarity=normal", "period=0")
	b.echo(folder, nil, "period=20000000", "duty_cycle=1500000", "polarity=normal")
	b.echo(folder, syscall.EINVAL, "duty_cycle=20000001", "period=1000000", "enable=2", "duty_cycle=1.5e6", "polarity=1")
	if got := b.cat(folder+"/period") + b.cat(folder+"/duty_cycle") + b.cat(folder+"/enable"); got != "20000000\n1500000\n0\n" {
		t.Errorf("after the refusals the files say %q", got)
	}

	b.PWM.Forbidden = true
	b.echo(chip, fs.ErrPermission, "export=3", "pwm2/enable=1")
	b.PWM.Fault = func(string, string) error { return syscall.EIO }
	b.echo(folder, syscall.EIO, "enable=1")
}

func TestPWMLeftByACrashedProgram(t *testing.T) {
	b := newTurretBench(t)
	b.PWM.Leave(18, frame, 1500*micro, true, false)
	b.wait(frame)
	b.wantOn("swing")
	b.echo("pwmchip2", syscall.EBUSY, "export=2")

	b.PWM.Leave(19, time.Second, time.Second/2, false, true)
	b.echo("pwmchip2/pwm3", syscall.EINVAL, "period=20000000")
	b.echo("pwmchip2/pwm3", nil, "duty_cycle=0", "period=20000000", "enable=1")
	b.wait(frame)
	b.wantBreach("servo z: its line is held high")
}

func TestServoSeesOneWidthInAFrame(t *testing.T) {
	b, seen := newTurretBench(t), []float64{}
	b.Servos["swing"].OnSignal = func(us float64) { seen = append(seen, us) }
	folder := b.export("pwmchip2", "2")
	b.echo(folder, nil, "period=20000000", "duty_cycle=1500000", "enable=1")
	b.wait(frame)
	b.echo(folder, nil, "duty_cycle=1600000", "duty_cycle=1700000")
	b.wantSwingPulse(1500)
	if b.wait(frame); !slices.Equal(seen, []float64{1500, 1700}) {
		t.Errorf("the servo saw %v", seen)
	}
}

// newChipBench has the turret's swing on channel 0 of a PCA9685, at 307 counts.
func newChipBench(t *testing.T, oscillatorHz float64) *servoBench {
	b := newTurretBench(t, func(rig *configs.Rig) {
		d := rig.Driver
		d.Kind, d.Address, d.OscillatorHz, d.Own, d.Servos.Z.Channel = "pca9685", 0x40, oscillatorHz, &pca9685.Keys{OEPin: new(4)}, 1
	})
	for _, write := range []string{"00 30", "FD 10", "FE 79", "01 04", "00 20"} {
		b.write(0x40, fromHex(t, write)...)
	}
	b.wait(500 * micro)
	b.write(0x40, fromHex(t, "06 00 00 33 01")...)
	b.wait(2 * frame) // A slow oscillator's frames are longer.
	return b
}

func TestOscillatorStretchesThePulse(t *testing.T) {
	for hz, breach := range map[float64]string{23e6: "snapped 12.2°", 25e6: "", 27e6: "snapped 10.7°"} {
		b := newChipBench(t, hz)
		b.wantSwingPulse(307 * 122 / hz * 1e6)
		b.wantBreach(breach)
	}
}

func TestOEPinStopsThePulses(t *testing.T) {
	b := newChipBench(t, 25e6)
	b.wantOn("swing") // though GPIO4 boots with its pull-up on
	b.out(4, true)
	b.wait(frame)
	b.wantOn()
	b.out(4, false)
	b.wait(frame)
	b.wantOn("swing")
}

func TestBrownOutLeavesServosLimp(t *testing.T) {
	for clean, breach := range map[bool]string{true: "its pulses come every", false: "outside its safe range"} {
		b := newChipBench(t, 25e6)
		b.Chips[0x40].BrownOut(clean)
		b.wait(frame)
		b.wantOn()

		// Merely waking the chip is not enough.
		b.write(0x40, 0x01, 0x04)
		b.write(0x40, 0x00, 0x20)
		b.wait(milli)
		b.write(0x40, fromHex(t, "06 00 00 33 01")...)
		b.wait(frame)
		b.wantBreach(breach)
	}
}
