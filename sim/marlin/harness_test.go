package marlin

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"hanoibot/sim"
)

const (
	ms       = time.Millisecond
	byteTime = 10 * time.Second / 115200
	// pause is the gap between steps that counts as a stop: less than a first
	// move's delay, and more than any gap within the recorded moves.
	pause = 90 * ms
)

var trueStepsPerMM = [3]float64{80, 80, 400}

// event is a reply or a change on a pin, in the words of the recordings.
type event struct {
	at     time.Duration
	stream string // "<", an axis's letter, "motors", "fan", "pin" or "servo"
	text   string
}

// bench is a board on a perfect machine, with a host that writes down all that it sees.
type bench struct {
	*Board
	clock    sim.Clock
	events   []event
	replies  []string
	wireFree time.Duration

	steps, way [3]int
	steppedAt  [3]time.Duration
}

func newBench(atMM [3]float64, change func(*Config)) *bench {
	config := Ender3()
	config.ResetOnOpen, config.Bootloader = false, 0
	if change != nil {
		change(&config)
	}
	b := new(bench)
	for axis := range atMM {
		b.steps[axis] = int(atMM[axis] * trueStepsPerMM[axis])
	}
	b.Board = New(&b.clock, config, b, func(text string) {
		for line := range strings.Lines(text) {
			line = strings.TrimSuffix(line, "\n")
			b.replies = append(b.replies, line)
			b.note("<", "%s", line)
		}
	})
	return b
}

func (b *bench) note(stream, format string, args ...any) {
	b.events = append(b.events, event{b.clock.Now(), stream, fmt.Sprintf(format, args...)})
}

func (b *bench) mm(axis int) float64 { return float64(b.steps[axis]) / trueStepsPerMM[axis] }

func (b *bench) place() string { return xyz([3]float64{b.mm(X), b.mm(Y), b.mm(Z)}, 1) }

func (b *bench) Step(axis, steps int) {
	way, name := min(max(steps, -1), 1), axisLetters[axis:axis+1]
	if way != b.way[axis] || b.clock.Now()-b.steppedAt[axis] > pause {
		b.noteStop(axis)
		b.note(name, "%s moves %c from %.2f", name, "- +"[way+1], b.mm(axis))
	}
	b.steps[axis] += steps
	b.way[axis], b.steppedAt[axis] = way, b.clock.Now()
}

func (b *bench) noteStop(axis int) {
	if name := axisLetters[axis : axis+1]; b.way[axis] != 0 {
		b.events = append(b.events, event{b.steppedAt[axis], name, fmt.Sprintf("%s stops at %.2f", name, b.mm(axis))})
	}
	b.way[axis] = 0
}

func either(on bool, yes, no string) string {
	if on {
		return yes
	}
	return no
}

func (b *bench) Enable(axis int, on bool) {
	b.note("motors", "motors %s %c", either(on, "on", "off"), axisLetters[axis])
}

func (b *bench) Pressed(axis int) bool { return b.steps[axis] <= 0 }

func (b *bench) Fan(_ int, on bool) {
	b.note("fan", "fan %s at %s", either(on, "on", "off"), b.place())
}

func (b *bench) Pin(pin int, high bool) {
	b.note("pin", "pin %d %s at %s", pin, either(high, "high", "low"), b.place())
}

func (b *bench) Servo(pulse time.Duration) {
	b.note("servo", "%s", either(pulse == 0, "servo off", fmt.Sprintf("servo %dus at %s", pulse.Microseconds(), b.place())))
}

func (b *bench) sleep(d time.Duration) { b.clock.SleepUntil(b.clock.Now() + d) }

// write puts lines on the wire, and returns at once.
func (b *bench) write(lines ...string) {
	for _, c := range []byte(strings.Join(lines, "\n") + "\n") {
		b.wireFree = max(b.wireFree, b.clock.Now()) + byteTime
		b.clock.At(b.wireFree, func() { b.Receive(c) })
	}
}

// until sleeps until something is so, for at most a few minutes.
func (b *bench) until(done func() bool) bool {
	for giveUp := b.clock.Now() + 5*time.Minute; !done(); {
		if b.clock.Now() > giveUp {
			return false
		}
		// The board acts only when a byte arrives or one of its alarms rings.
		next := giveUp + 1
		if n := len(b.alarms); n > 0 {
			next = b.alarms[n-1]
		}
		if left := b.wireFree - b.clock.Now(); left > 0 {
			next = min(next, b.clock.Now()+(left-1)%byteTime+1)
		}
		b.clock.SleepUntil(next)
	}
	return true
}

// run sends each line and waits for its "ok". It returns the other replies.
func (b *bench) run(t testing.TB, lines ...string) string {
	t.Helper()
	isOK := func(reply string) bool { return strings.HasPrefix(reply, "ok") }
	start := len(b.replies)
	for _, line := range lines {
		from := len(b.replies)
		b.write(line)
		if !b.until(func() bool { return slices.ContainsFunc(b.replies[from:], isOK) }) {
			t.Fatalf("%s got no ok, only %q", line, b.replies[from:])
		}
	}
	return strings.Join(slices.DeleteFunc(slices.Clone(b.replies[start:]), isOK), "\n")
}
