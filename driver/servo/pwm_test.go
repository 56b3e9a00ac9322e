package servo_test

import (
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"hanoibot/internal/rigtest"
)

func TestThePWMChipIsFoundByIdentity(t *testing.T) {
	for _, tc := range []struct {
		name string
		pins [2]int
		boot func(*bench)
		want []string
	}{
		{"Pi 4", [2]int{18, 19}, func(b *bench) { b.Hardware.PWM.BootPi4() }, []string{"pwmchip0/pwm0", "pwmchip0/pwm1"}},
		{"Pi 5 on 6.6", [2]int{18, 19}, func(b *bench) { b.Hardware.PWM.BootPi5Kernel66() }, []string{"pwmchip2/pwm2", "pwmchip2/pwm3"}},
		{"Pi 5 on 6.12", [2]int{13, 12}, func(b *bench) { b.Hardware.PWM.BootPi5Kernel612() }, []string{"pwmchip0/pwm0", "pwmchip0/pwm1"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			rig := rigtest.Preset("servo-turret")
			rig.Driver.Servos.Swing.Pin, rig.Driver.Servos.Z.Pin = tc.pins[0], tc.pins[1]
			b := newBench(t, rig)
			tc.boot(b)
			b.Hardware.PWM.UdevDelay = 3 * time.Second
			must(t, b.TryConnect())
			if got := b.Hardware.PWM.Exported(); !slices.Equal(got, tc.want) {
				t.Errorf("exported %v, want %v", got, tc.want)
			}
			must(t, b.Driver.Close())
			if b.solve(); len(b.Hardware.PWM.Exported()) > 0 {
				t.Errorf("%v are still exported", b.Hardware.PWM.Exported())
			}
		})
	}
}

func TestPWMThatCannotBeHadIsExplained(t *testing.T) {
	for name, tc := range map[string]struct {
		spoil func(*bench)
		want  string
	}{
		"only the fan's chip": {func(b *bench) { b.Hardware.PWM.Overlay() }, "dtoverlay=pwm-2chan"},
		"no chip":             {func(b *bench) { b.Hardware.PWM.BootPi4(); b.Hardware.PWM.Overlay() }, "dtoverlay=pwm-2chan"},
		"not in the group":    {func(b *bench) { b.Hardware.PWM.Forbidden = true }, "usermod -aG gpio"},
		"no udev rule":        {func(b *bench) { b.Hardware.PWM.UdevDelay = 20 * time.Second }, "permission"},
	} {
		t.Run(name, func(t *testing.T) {
			b := presetBench(t, "servo-turret")
			tc.spoil(b)
			rigtest.WantError(t, b.TryConnect(), tc.want)
			if b.safe(); len(b.Hardware.PWM.Exported()) > 0 {
				t.Errorf("%v are exported", b.Hardware.PWM.Exported())
			}
		})
	}
}

func TestPWMLeftByACrashIsStopped(t *testing.T) {
	b := presetBench(t, "servo-turret")
	b.Hardware.PWM.Leave(18, 20*time.Millisecond, 1500*time.Microsecond, true, false)
	b.Hardware.PWM.Leave(19, time.Second, 500*time.Millisecond, false, true)
	b.Wait(time.Second)
	must(t, b.TryConnect())
	b.safe()
	must(t, b.Driver.Close())
	b.solve()
}

func TestAFailedPWMWriteEndsTheStroke(t *testing.T) {
	b := presetBench(t, "servo-turret").home()
	b.faultInStroke(20*time.Millisecond, func() {
		b.Hardware.PWM.Fault = func(name, _ string) error {
			if strings.Contains(name, "pwm2/") {
				return syscall.EIO
			}
			return nil
		}
	}, "duty_cycle", "other program")
	rigtest.WantError(t, b.Driver.Close(), "cut the supply")
	if b.Wait(time.Second); b.Hardware.Servos["z"].On() {
		t.Error("the sound channel was left on")
	}
}
