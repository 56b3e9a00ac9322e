package link_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"go.bug.st/serial"

	"hanoibot/driver/host"
	"hanoibot/driver/link"
	"hanoibot/sim"
	"hanoibot/sim/wire"
)

// cable leads to a board that says nothing of its own accord.
type cable struct {
	host.Ports
	*wire.Line
}

func (cable) Opened()      {}
func (cable) Receive(byte) {}

func (c cable) Serial(_ string, baud int) (serial.Port, error) { return c.Open(baud) }

func open(t *testing.T) (*link.Lines, *wire.Line, *sim.Clock) {
	clock := new(sim.Clock)
	line := wire.New(clock, 115200, cable{})
	lines, err := link.OpenLines(host.Host{Clock: clock, Ports: cable{Line: line}}, "the port", 115200)
	if err != nil {
		t.Fatal(err)
	}
	return lines, line, clock
}

func TestLines(t *testing.T) {
	lines, line, clock := open(t)
	line.Send("ok\r\n\r\n" + strings.Repeat("x", link.LongestLine) + "ok\nnext\n\x1b[2J\xff\nunfinished")
	var got []string
	for clock.Now() < time.Second {
		before := clock.Now()
		text, err := lines.Next()
		if err != nil || clock.Now()-before > time.Millisecond {
			t.Fatalf("error = %v after %v", err, clock.Now()-before)
		}
		if text != "" {
			got = append(got, text)
		}
	}
	if want := []string{"ok", "next", "?[2J?"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFailureLasts(t *testing.T) {
	for name, end := range map[string]func(*link.Lines, *wire.Line){
		"unplugged": func(_ *link.Lines, line *wire.Line) { line.Unplug() },
		"closed":    func(lines *link.Lines, _ *wire.Line) { _ = lines.Close() },
	} {
		lines, line, _ := open(t)
		end(lines, line)
		if _, err := lines.Next(); !errors.Is(err, link.ErrGone) || !errors.Is(lines.Print("?"), link.ErrGone) || lines.Close() != nil {
			t.Errorf("%s: error = %v", name, err)
		}
	}
}
