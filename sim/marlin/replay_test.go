package marlin

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

const (
	// A recorded time is good to a millisecond, and steps leave the emulator up
	// to a millisecond late. Errors add up from one line of the host's to the next.
	timeTolerance = 4 * ms
	// unrecordedGap is the shortest gap that a recording shows.
	unrecordedGap = 20 * ms
	// A position at rest may be a step out, as the switches are read once a millisecond.
	restToleranceMM = 0.021
	// One that is caught on the move may be out by a millisecond or two of travel.
	caughtToleranceMM = 0.051
)

// recording is the state in which a dialogue starts, as its second line gives it.
type recording struct {
	build func(*Config)
	// atMM is where the head stands after a boot. Without it, the board is homed.
	atMM  *[3]float64
	setUp []string
	// phase is how long the board then idles. The recordings do not say how the
	// fan's two timers stood, so it is chosen to fit.
	phase time.Duration
	// caught says that some positions were caught on the move, by a stop or a fan.
	caught bool
	// inexact lists the lines on which M114 or G28 reports such a position. No
	// other reply may differ at all.
	inexact []int
}

func emergencyParser(c *Config) { c.EmergencyParser = true }

func extras(c *Config) {
	c.EmergencyParser, c.SayWait, c.AdvancedOK, c.Planes, c.DirectPins, c.RealtimePosition = true, true, true, true, true, true
}

var gripping = []string{"M106 S255", "M280 P0 S90"}

var recordings = map[string]recording{
	"01": {atMM: &[3]float64{100, 80, 30}},
	"05": {atMM: &[3]float64{100, 80, 30}},
	"06": {atMM: &[3]float64{30, 20, 10}},
	"07": {atMM: &[3]float64{100, 80, 30}},
	"10": {phase: 322 * ms, caught: true},
	"12": {setUp: gripping, phase: 210780 * time.Microsecond, caught: true, inexact: []int{17, 59}},
	"13": {setUp: gripping, build: emergencyParser, phase: 213 * ms, caught: true, inexact: []int{22, 50, 98, 121}},
	"14": {setUp: gripping},
	"15": {setUp: gripping, build: emergencyParser, caught: true},
	"16": {setUp: gripping},
	"18": {setUp: []string{"G1 X50 Z20", "M400"}, build: extras, caught: true, inexact: []int{45}},
}

func TestRecordedDialogues(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(files) != 18 {
		t.Fatalf("found %d recordings, want 18: %v", len(files), err)
	}
	for _, file := range files {
		name := filepath.Base(file)
		t.Run(name, func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			for _, fault := range replay(t, recordings[name[:2]], string(text)) {
				t.Error(fault)
			}
		})
	}
}

// expected is a recorded event. It may be up to late later than its time.
type expected struct {
	event
	late time.Duration
	line int
}

func (r recording) start(t *testing.T, text string) *bench {
	if r.atMM != nil {
		b := newBench(*r.atMM, r.build)
		if strings.Contains(text, "< start") {
			b.Reset()
		}
		return b
	}
	b := newBench([3]float64{}, r.build)
	b.run(t, "G28")
	b.run(t, r.setUp...)
	b.sleep(time.Second + r.phase)
	b.events, b.replies, b.way = nil, nil, [3]int{}
	if b.config.SayWait {
		b.until(func() bool { return len(b.replies) > 0 })
	}
	return b
}

// replay plays the host's part, and lists where the board's differs from the recording.
func replay(t *testing.T, r recording, text string) (faults []string) {
	b := r.start(t, text)
	var want []expected
	at, afterGap, replies := b.clock.Now(), true, 0
	for i, line := range strings.Split(strings.TrimSpace(text), "\n") {
		kind, rest := line[0], line[2:]
		late := unrecordedGap
		if afterGap {
			late = 0
		}
		switch {
		case kind == '#':
			continue
		case kind == '~':
			gap, err := time.ParseDuration(rest)
			if err != nil {
				t.Fatal(err)
			}
			at += gap
		case kind == '>':
			if !b.until(func() bool { return len(b.replies) >= replies }) {
				return append(r.compare(b.events, want), fmt.Sprintf("line %d was never sent", i+1))
			}
			if afterGap {
				at = b.recordersTime(at)
				b.clock.SleepUntil(at)
			}
			b.write(rest)
		case rest == "reset":
			// The recorder restarted too, and missed the outputs going off.
			b.clock.SleepUntil(at)
			seen := len(b.events)
			b.dropOutputs()
			b.events = b.events[:seen]
			b.Reset()
		case kind == '<':
			replies++
			want = append(want, expected{event{at, "<", rest}, late, i + 1})
		case strings.HasPrefix(rest, "motors"):
			words := strings.Fields(rest)
			for _, axis := range words[2:] {
				want = append(want, expected{event{at, "motors", "motors " + words[1] + " " + axis}, late, i + 1})
			}
		default:
			want = append(want, expected{event{at, strings.Fields(rest)[0], rest}, late, i + 1})
		}
		afterGap = kind == '~'
	}
	b.clock.SleepUntil(at + unrecordedGap)
	for axis := range b.way {
		b.noteStop(axis)
	}
	if b.haltedAt != never {
		// The recorder's servo was not one that needs interrupts, and ran on.
		b.events = slices.DeleteFunc(b.events, func(e event) bool { return e.text == "servo off" })
	}
	return r.compare(b.events, want)
}

// recordersTime undoes a recording's rounding. Its host waited for tenths of a
// second, counted from the end of its last line or from the last reply.
func (b *bench) recordersTime(at time.Duration) time.Duration {
	for _, from := range []time.Duration{b.wireFree, b.clock.Now()} {
		if exact := from + (at - from).Round(100*ms); exact > from && (exact-at).Abs() <= timeTolerance {
			return exact
		}
	}
	return at
}

// compare takes each stream in its own order. The times order the streams.
func (r recording) compare(events []event, want []expected) (faults []string) {
	streams := map[string][]event{}
	for _, e := range events {
		streams[e.stream] = append(streams[e.stream], e)
	}
	for _, w := range want {
		if len(streams[w.stream]) == 0 {
			faults = append(faults, fmt.Sprintf("line %d: nothing, want %q", w.line, w.text))
			continue
		}
		got := streams[w.stream][0]
		streams[w.stream] = streams[w.stream][1:]
		if !r.alike(got.text, w) {
			faults = append(faults, fmt.Sprintf("line %d: %q, want %q", w.line, got.text, w.text))
		}
		if off := got.at - w.at; off < -timeTolerance || off > w.late+timeTolerance {
			faults = append(faults, fmt.Sprintf("line %d: %q is out by %v", w.line, w.text, off))
		}
	}
	for _, left := range streams {
		for _, e := range left {
			faults = append(faults, fmt.Sprintf("%q is not in the recording", e.text))
		}
	}
	return faults
}

var position = regexp.MustCompile(`([XYZ]):(\d+)(?: |$)|-?\d+\.\d\d`)

// positionsMM reads the positions in a text, whether in millimetres or in steps.
func positionsMM(text string) (mm []float64) {
	for _, match := range position.FindAllStringSubmatch(text, -1) {
		v, _ := strconv.ParseFloat(cmp.Or(match[2], match[0]), 64)
		if match[1] != "" {
			v /= trueStepsPerMM[match[1][0]-'X']
		}
		mm = append(mm, v)
	}
	return mm
}

func (r recording) alike(got string, want expected) bool {
	if want.stream == "<" && !slices.Contains(r.inexact, want.line) {
		return got == want.text
	}
	toleranceMM := restToleranceMM
	if r.caught {
		toleranceMM = caughtToleranceMM
	}
	return position.ReplaceAllString(got, "") == position.ReplaceAllString(want.text, "") &&
		slices.EqualFunc(positionsMM(got), positionsMM(want.text), func(a, b float64) bool { return math.Abs(a-b) <= toleranceMM })
}
