package link_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"go.bug.st/serial"

	"hanoibot/driver/host"
	"hanoibot/driver/link"
	"hanoibot/sim"
)

// backlog is a port that holds what a board said while nobody read.
type backlog struct {
	host.Ports
	serial.Port
	waiting string
	endless bool
}

func (b *backlog) Serial(string, int) (serial.Port, error) { return b, nil }
func (*backlog) SetReadTimeout(time.Duration) error        { return nil }

func (b *backlog) Read(p []byte) (int, error) {
	n := copy(p, b.waiting)
	if !b.endless {
		b.waiting = b.waiting[n:]
	}
	return n, nil
}

func openBacklog(t *testing.T, b *backlog) *link.Lines {
	lines, err := link.OpenLines(host.Host{Clock: new(sim.Clock), Ports: b}, "the port", 115200)
	if err != nil {
		t.Fatal(err)
	}
	return lines
}

func TestNextFindsAWaitingLine(t *testing.T) {
	for name, tc := range map[string]struct{ first, later string }{
		"behind a leftover LF":           {"ok\r\n", ""},
		"behind the rest of a CRLF":      {"ok\r", "\n"},
		"behind blank lines":             {"ok\r\n\r\n", strings.Repeat("\r\n", 1000)},
		"behind a line that is too long": {"ok\n", strings.Repeat("x", 3*link.LongestLine) + "\n"},
		"across two reads":               {"ok\n", strings.Repeat("\n", 252)},
	} {
		port := &backlog{waiting: tc.first}
		lines := openBacklog(t, port)
		for _, want := range []string{"ok", "ALARM:1"} {
			if got, err := lines.Next(); got != want || err != nil {
				t.Errorf("%s: got %q, %v, want %q", name, got, err, want)
			}
			port.waiting += tc.later + "ALARM:1\r\n"
		}
	}
}

func TestDrainWaitsForALineThatIsArriving(t *testing.T) {
	lines, line, clock := open(t)
	line.Send("ok\r\n\r\nALARM:1\r\n")
	clock.SleepUntil(line.Latency + link.ByteTime(8, 115200))
	var got []string
	err := lines.Drain(func(text string) error {
		got = append(got, text)
		return nil
	})
	if want := []string{"ok", "ALARM:1"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
}

func TestFloodEnds(t *testing.T) {
	for _, flood := range []string{"x", "\n", "ok\n"} {
		lines := openBacklog(t, &backlog{waiting: strings.Repeat(flood, 1000), endless: true})
		if err := lines.Drain(func(string) error { return nil }); err != nil || lines.Heard() > 1<<20 {
			t.Errorf("%q: error = %v after %d bytes", flood, err, lines.Heard())
		}
	}
}
