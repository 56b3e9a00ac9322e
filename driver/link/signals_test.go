package link_test

import (
	"errors"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.bug.st/serial"

	"hanoibot/driver/host"
	"hanoibot/driver/link"
	"hanoibot/sim"
	"hanoibot/sim/wire"
)

// echo is a board that sends back what it gets.
type echo struct{ line *wire.Line }

func (*echo) Opened()          {}
func (e *echo) Receive(b byte) { e.line.Send(string(b)) }

// bareESP32 has RTS on its reset, and DTR on the pin that chooses its boot loader as a reset ends.
func bareESP32() func(dtr, rts bool) bool {
	inReset, inLoader := false, false
	return func(dtr, rts bool) bool {
		if inReset && !rts {
			inLoader = dtr
		}
		inReset = rts
		return !inReset && !inLoader
	}
}

func TestBoardsThatMindDTRAndRTS(t *testing.T) {
	on, off := new(true), new(false)
	keys := [5]struct{ dtr, rts *bool }{{nil, nil}, {on, on}, {off, nil}, {nil, off}, {off, off}}
	for _, board := range []struct {
		name    string
		runs    func(dtr, rts bool) bool
		answers [5]bool
	}{
		{"a pseudo-terminal", nil, [5]bool{true, true, true, true, true}},
		{"grblHAL's own USB", func(dtr, _ bool) bool { return dtr }, [5]bool{true, true, false, true, false}},
		{"a reset on DTR", func(dtr, _ bool) bool { return !dtr }, [5]bool{false, false, true, false, true}},
		{"a boot loader on RTS", func(_, rts bool) bool { return !rts }, [5]bool{false, false, false, true, true}},
		{"an ESP32 behind two transistors", func(dtr, rts bool) bool { return dtr || !rts }, [5]bool{true, true, false, true, true}},
		{"a bare ESP32", bareESP32(), [5]bool{false, false, false, false, true}},
	} {
		clock, device := new(sim.Clock), new(echo)
		device.line = wire.New(clock, 115200, device)
		device.line.OnSignals = board.runs
		for i, key := range keys {
			h := host.Host{Clock: clock, Ports: cable{Line: device.line}, DTR: key.dtr, RTS: key.rts}
			for opening := range 2 {
				l, err := link.Open(h, "the port", 115200)
				if err != nil {
					t.Fatalf("%s: %v", board.name, err)
				}
				sendErr := l.Send([]byte("?"))
				clock.SleepUntil(clock.Now() + time.Second)
				got, err := l.Collect(nil)
				if err := errors.Join(sendErr, err, l.Close()); err != nil || (string(got) == "?") != board.answers[i] {
					t.Errorf("%s, keys %d, opening %d: got %q, %v", board.name, i, opening, got, err)
				}
				want := [5]string{"try driver.dtr = false with driver.rts = false", "DTR and RTS are on",
					"driver.dtr is false and driver.rts is true", "driver.dtr is true and driver.rts is false", "silent without DTR"}[i]
				if !strings.Contains(l.SignalAdvice(), want) {
					t.Errorf("the advice is %q, want %q in it", l.SignalAdvice(), want)
				}
			}
		}
	}
}

// stuckCable has an adapter that fails to switch RTS.
type stuckCable struct{ cable }

type stuckPort struct{ serial.Port }

func (stuckPort) SetRTS(bool) error { return syscall.EPIPE }

func (c stuckCable) Serial(_ string, baud int) (serial.Port, error) {
	port, err := c.Open(baud)
	return stuckPort{port}, err
}

func TestASignalThatCannotBeSwitchedIsRefused(t *testing.T) {
	clock := new(sim.Clock)
	h := host.Host{Clock: clock, Ports: stuckCable{cable{Line: wire.New(clock, 115200, cable{})}}, RTS: new(false)}
	if _, err := link.Open(h, "the port", 115200); !errors.Is(err, syscall.EPIPE) || !strings.Contains(err.Error(), "driver.rts") {
		t.Errorf("error = %v", err)
	}
	h.RTS = nil
	if _, err := link.Open(h, "the port", 115200); err != nil {
		t.Errorf("without the key, error = %v", err)
	}
}

func TestAnESP32InItsBootLoaderIsNamed(t *testing.T) {
	lines, line, clock := open(t)
	line.Send("waiting for download\r\n")
	clock.SleepUntil(time.Second)
	if _, err := lines.Next(); err != nil || !strings.Contains(lines.Stranger("GRBL").Error(), "boot loader; DTR and RTS are on") {
		t.Errorf("errors = %v, %v", err, lines.Stranger("GRBL"))
	}
}
