package pins

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"periph.io/x/conn/v3/gpio"
	"periph.io/x/conn/v3/physic"

	"hanoibot/sim"
)

type bench struct {
	*Header
	t        *testing.T
	breaches []string
}

// onBoth runs a test on a Pi 5 and on an older one.
func onBoth(t *testing.T, test func(b *bench)) {
	for name, mapped := range map[string]bool{"ioctl": false, "memory-mapped": true} {
		t.Run(name, func(t *testing.T) {
			b := &bench{t: t}
			b.Header = NewHeader(new(sim.Clock), func(text string) { b.breaches = append(b.breaches, text) })
			b.MemoryMapped = mapped
			test(b)
		})
	}
}

func (b *bench) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) wantBreach(words string) {
	b.t.Helper()
	if len(b.breaches) != 1 || !strings.Contains(b.breaches[0], words) {
		b.t.Errorf("breaches = %q, want one with %q", b.breaches, words)
	}
}

func TestPullsAtBoot(t *testing.T) {
	onBoth(t, func(b *bench) {
		var high []int
		for number := 0; b.Pin(number) != nil; number++ {
			if b.Pin(number).Level() {
				high = append(high, number)
			}
		}
		if want := []int{0, 1, 2, 3, 4, 5, 6, 7, 8}; !slices.Equal(high, want) {
			b.t.Errorf("high at boot: %v, want %v", high, want)
		}
	})
}

func TestLookingAtAnOutput(t *testing.T) {
	for name, look := range map[string]func(*Pin){
		"Read":     func(p *Pin) { p.Read() },
		"Function": func(p *Pin) { p.Function() },
	} {
		t.Run(name, func(t *testing.T) {
			onBoth(t, func(b *bench) {
				p := b.Pin(26)
				b.must(p.Out(gpio.Low))
				look(p)
				if p.Driven() != b.MemoryMapped || p.Level() != gpio.Level(!b.MemoryMapped) {
					b.t.Errorf("driven: %t, at %v", p.Driven(), p.Level())
				}
				if !b.MemoryMapped {
					b.wantBreach("GPIO26 was read while it was an output")
				}
			})
		})
	}
}

func TestFirstHighOfEachProcessGoesLowOnAPi5(t *testing.T) {
	onBoth(t, func(b *bench) {
		var levels, want []gpio.Level
		p := b.Pin(4)
		p.Watch(func(level gpio.Level) { levels = append(levels, level) })
		for range 2 {
			b.must(p.Out(gpio.High))
			b.must(p.Out(gpio.High))
			b.EndProcess()
			if !b.MemoryMapped {
				want = append(want, gpio.Low, gpio.High)
			}
		}
		if !slices.Equal(levels, want) || b.clock.Now() != 0 {
			b.t.Errorf("levels = %v in %v, want %v in no time", levels, b.clock.Now(), want)
		}
	})
}

func TestOutputsOutliveTheProcess(t *testing.T) {
	onBoth(t, func(b *bench) {
		b.must(b.Pin(26).Out(gpio.High))
		b.must(b.Pin(26).Halt())
		b.EndProcess()
		b.Pin(4).Leave(gpio.Low)
		if b.Pin(26).Level() != gpio.High || b.Pin(4).Level() != gpio.Low {
			b.t.Error("a pin went back to its pull")
		}
	})
}

func TestPWMAndFaults(t *testing.T) {
	onBoth(t, func(b *bench) {
		p := b.Pin(18)
		if p.PWM(gpio.DutyHalf, 50*physic.Hertz) == nil {
			b.t.Error("PWM worked")
		}
		p.Fault = errors.New("busy")
		if !errors.Is(p.Out(gpio.High), p.Fault) || !errors.Is(p.In(gpio.PullUp, gpio.NoEdge), p.Fault) || p.Level() != gpio.Low {
			b.t.Error("a faulty pin worked")
		}
	})
}

func TestSwitchNeedsThePullUp(t *testing.T) {
	onBoth(t, func(b *bench) {
		p, closed := b.Pin(17), false
		p.SwitchToGround(func() bool { return closed })
		b.must(p.In(gpio.PullNoChange, gpio.NoEdge))
		if p.Read() {
			b.t.Error("an open switch read high against the pull-down")
		}
		b.must(p.In(gpio.PullUp, gpio.NoEdge))
		for _, closed = range []bool{false, true, false} {
			if p.Read() == gpio.Level(closed) {
				b.t.Errorf("closed: %t, and it read %v", closed, p.Read())
			}
		}
		b.wantBreach("without the pull-up")

		// Only the older Pis can let go of the pull-up, and then a pin keeps its last level.
		b.must(p.In(gpio.Float, gpio.NoEdge))
		closed = true
		p.Refresh()
		closed = false
		if p.Level() == gpio.Level(b.MemoryMapped) {
			b.t.Errorf("after Float, an open switch is %v", p.Level())
		}
	})
}

func TestDrivingIntoAClosedSwitch(t *testing.T) {
	onBoth(t, func(b *bench) {
		b.Pin(5).SwitchToGround(func() bool { return true })
		b.must(b.Pin(5).Out(gpio.High))
		if b.Pin(5).Level() {
			b.t.Error("a shorted pin is high")
		}
		b.wantBreach("shorts it")
	})
}

func TestWaitForEdgeHasItsTimeoutsReversed(t *testing.T) {
	onBoth(t, func(b *bench) {
		p := b.Pin(5)
		// The switch is closed from 1 s to 2 s.
		p.SwitchToGround(func() bool { return b.clock.Now()/time.Second == 1 })
		b.must(p.In(gpio.PullUp, gpio.FallingEdge))
		for _, tc := range []struct {
			timeout time.Duration
			edge    bool
			at      time.Duration
		}{
			{-1, false, 0},
			{time.Millisecond, false, time.Millisecond},
			{0, true, time.Second},
			{2 * time.Second, false, 3 * time.Second},
			{0, false, 3*time.Second + forEver},
		} {
			if edge := p.WaitForEdge(tc.timeout); edge != tc.edge || b.clock.Now() != tc.at {
				b.t.Errorf("WaitForEdge(%v) = %t at %v, want %t at %v", tc.timeout, edge, b.clock.Now(), tc.edge, tc.at)
			}
		}
		b.wantBreach("would block for ever")
	})
}
