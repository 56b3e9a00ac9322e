package grbl_test

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"hanoibot/sim/grbl"
)

const (
	// gapTolerance is how far the time between two lines may be from the recording's.
	gapTolerance = 6 * ms
	// hiddenGap is the least gap that a recording shows.
	hiddenGap = 10 * ms
)

// inexact lists the only lines whose text may differ, and by how many
// millimetres of X. Each is a position that was read, or cut off, at speed.
var inexact = map[string]map[int]float64{
	"06-ok-and-sync.txt":     {14: 0.1},
	"08-planner-full.txt":    {41: 0.03, 45: 0.03, 52: 0.03},
	"12-hold-resume.txt":     {20: 0.15},
	"14-reset-in-motion.txt": {18: 0.15, 30: 0.15, 43: 0.25, 45: 0.75, 55: 0.75},
	"19-jog.txt":             {19: 0.1, 24: 0.03, 27: 0.03, 38: 0.03, 41: 0.03},
	"21-settings.txt":        {37: 0.1},
}

var xPosition = regexp.MustCompile(`^(.*(?:MPos:|at X))(-?[0-9.]+)(.*)$`)

func matches(got, want string, toleranceMM float64) bool {
	g, w := xPosition.FindStringSubmatch(got), xPosition.FindStringSubmatch(want)
	if toleranceMM == 0 || g == nil || w == nil {
		return got == want
	}
	gotMM, _ := strconv.ParseFloat(g[2], 64)
	wantMM, _ := strconv.ParseFloat(w[2], 64)
	return g[1] == w[1] && g[3] == w[3] && math.Abs(gotMM-wantMM) <= toleranceMM
}

// switchesMM says where the switches were in the recordings that have some.
var switchesMM = map[string][3]int{
	"04-homing.txt":       {20, 10, 15},
	"05-homing-fails.txt": {20, 0, 15},
	"16-hard-limit.txt":   {50, 0, 0},
}

// entry is one line of a recording.
type entry struct {
	number int
	gap    time.Duration
	// text keeps the mark of a line that is sent or received.
	text string
	// input is something done to the board, and the rest is what it must do.
	input bool
	// index is an output's place among those of its kind, and at an input's time.
	index int
	at    time.Duration
}

func readRecording(t *testing.T, path string) (settings string, entries []entry) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var gap time.Duration
	counts, stepping := map[string]int{}, false
	for i, line := range strings.Split(strings.TrimSpace(strings.ReplaceAll(string(text), "\r", "")), "\n") {
		switch line[0] {
		case '#':
			if list, found := strings.CutPrefix(line, "# settings: "); found && list != "defaults" {
				settings = list
			}
		case '~':
			if gap, err = time.ParseDuration(line[2:]); err != nil {
				t.Fatal(err)
			}
		default:
			e := entry{number: i + 1, gap: gap, text: strings.TrimPrefix(line, "! ")}
			kind := kindOf(e.text)
			if kind == "steps" {
				stepping = e.text == "steps start"
			}
			// A switch that changes while nothing moves was pressed by hand.
			if e.input = kind == ">" || kind == "power" || kind == "limit" && !stepping; !e.input {
				e.index = counts[kind]
				counts[kind]++
			}
			entries, gap = append(entries, e), 0
		}
	}
	return settings, entries
}

func TestRecordings(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(paths) != 25 {
		t.Fatalf("found %d recordings, want 25: %v", len(paths), err)
	}
	for _, path := range paths {
		name := filepath.Base(path)
		t.Run(name, func(t *testing.T) {
			settings, entries := readRecording(t, path)
			b := newBench(t, settings)
			for axis, mm := range switchesMM[name] {
				b.ends[axis] = mm * stepsPerMM
			}
			if name == "24-first-boot.txt" {
				b.Erase()
			}
			b.play(entries)
			b.compare(entries, inexact[name])
		})
	}
}

// play gives each input at its recorded time after the line before it.
func (b *bench) play(entries []entry) {
	var last, wireFree time.Duration
	for i := range entries {
		e := &entries[i]
		kind := kindOf(e.text)
		switch {
		case e.input:
			b.listen(max(last+e.gap, wireFree), nil)
			e.at, last = b.clock.Now(), b.clock.Now()
			wireFree = last + time.Duration(b.give(e.text))*byteTime
		case strings.HasPrefix(e.text, "steps stop") && i+1 < len(entries) && entries[i+1].input && entries[i+1].gap < stepPause:
			// The input came too soon to see the pause, and may have caused it.
			b.listen(last+e.gap+hiddenGap, func() bool { return b.stopText() == e.text })
			last = b.clock.Now()
		case strings.HasPrefix(e.text, "steps stop") && e.gap > 0:
			last += e.gap
		default:
			b.listen(last+e.gap+time.Second, func() bool { return len(b.seen[kind]) > e.index })
			if len(b.seen[kind]) <= e.index {
				b.t.Fatalf("line %d: %q never came", e.number, e.text)
			}
			last = max(last, b.seen[kind][e.index].at)
		}
	}
	b.listen(b.clock.Now()+stepPause, nil)
}

// give does one thing to the board, and returns the number of bytes that it sent.
func (b *bench) give(input string) int {
	switch kindOf(input) {
	case "power":
		// The recorder took an enable pin that is not yet driven for one that is on.
		b.floating = true
		if input == "power on" {
			b.open()
		} else {
			b.PowerCycle()
		}
		return 0
	case "limit":
		fitted := grbl.SwitchAtMax
		if strings.HasSuffix(input, "closes") {
			fitted = grbl.SwitchStuck
		}
		b.SetSwitch(grbl.Axis(input[len("limit ")]-'X'), fitted)
		return 0
	}
	text := strings.TrimPrefix(input[1:], " ")
	bytes, realTime := map[string]string{
		"<?>": "?", "<!>": "!", "<~>": "~", "<0x18>": "\x18", "<0x84>": "\x84", "<0x85>": "\x85",
	}[text]
	if !realTime {
		bytes = strings.ReplaceAll(text, "<0x0d>", "\r") + "\n"
	}
	b.write(bytes)
	return len(bytes)
}

func (b *bench) compare(entries []entry, toleranceMM map[int]float64) {
	var last time.Duration
	counts := map[string]int{}
	for _, e := range entries {
		got := event{e.at, e.text}
		if kind := kindOf(e.text); !e.input {
			if counts[kind]++; e.index >= len(b.seen[kind]) {
				b.t.Fatalf("line %d: %q never came", e.number, e.text)
			}
			got = b.seen[kind][e.index]
		}
		if !matches(got.text, e.text, toleranceMM[e.number]) {
			b.t.Errorf("line %d: got\n%s\nwant\n%s", e.number, got.text, e.text)
		}
		low, high := e.gap, e.gap
		if e.gap == 0 {
			high = hiddenGap
		}
		if gap := got.at - last; gap < low-gapTolerance || gap > high+gapTolerance {
			b.t.Errorf("line %d: %q came after %v, want %v", e.number, e.text, gap, e.gap)
		}
		last = got.at
	}
	for kind, events := range b.seen {
		for _, extra := range events[counts[kind]:] {
			b.t.Errorf("%q at %v is not in the recording", extra.text, extra.at)
		}
	}
}
