package cli

import (
	"bufio"
	"math"
	"regexp"
	"strings"
	"testing"
	"time"

	"hanoibot/configs"
	"hanoibot/driver/grbl"
	"hanoibot/internal/control/assemble"
	"hanoibot/internal/rigtest"
	"hanoibot/planner"
	"hanoibot/planner/puzzle"
	simgrbl "hanoibot/sim/grbl"
)

func gcodeOf(t *testing.T, rig *configs.Rig, solution *puzzle.Solution) string {
	var text strings.Builder
	if err := writePlanGCode(&text, rig, rigtest.Must(planOn(rig, solution, assemble.SimulatedCores, planner.Options{}))); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// sendGCode sends each line when the one before has its ok, as the simplest sender does.
func sendGCode(t *testing.T, s *assemble.Simulation, text string) {
	port := rigtest.Must(s.Hardware.Line.Open(115200))
	s.Clock.SleepUntil(3 * time.Second)
	if err := port.ResetInputBuffer(); err != nil {
		t.Fatal(err)
	}
	replies := bufio.NewScanner(port)
	for line := range strings.Lines(text) {
		if line[0] == ';' && s.Hardware.Machine.Rig().Driver.Kind == "marlin" {
			continue // Marlin does not answer a comment.
		}
		rigtest.Must(port.Write([]byte(line)))
		for replies.Scan() && replies.Text() != "ok" {
			if regexp.MustCompile(`(?i)error|alarm|unknown`).MatchString(replies.Text()) {
				t.Fatalf("%q was answered %q", line, replies.Text())
			}
		}
		if replies.Err() != nil {
			t.Fatalf("%q: %v", line, replies.Err())
		}
	}
}

func TestGCodeFileSolvesOnTheEmulatedBoard(t *testing.T) {
	cup := func(vent configs.Output) func(*configs.Rig) {
		return func(rig *configs.Rig) { rig.Tool.Kind, rig.Driver.Vent = configs.Vacuum, &vent }
	}
	for _, tc := range []struct {
		name, preset string
		change       func(*configs.Rig)
		setUp        func(*assemble.Simulation)
	}{
		{name: "grbl", preset: "grbl"},
		{name: "a cup on GRBL", preset: "grbl", change: cup(configs.Output{Kind: "spindle"})},
		{name: "no switches", preset: "grbl", change: func(rig *configs.Rig) { configs.Own[grbl.Keys](rig.Driver).Marked = true }},
		{name: "a long pull-off, an offset, inches and a strong board", preset: "grbl", setUp: func(s *assemble.Simulation) {
			board := s.Hardware.Board.(*simgrbl.Board)
			board.SetSetting(27, 4)
			board.SetSetting(120, 6000)
			board.SetSetting(122, 3000)
			board.SetWorkOffset(-20, 0, -9)
			board.SetStartupLine(0, "G20G91")
		}},
		{name: "a locked grblHAL", preset: "grbl", setUp: func(s *assemble.Simulation) {
			s.Hardware.Board.(*simgrbl.Board).SetFlavour(simgrbl.GrblHAL)
			s.Hardware.Board.(*simgrbl.Board).SetSetting(22, 5)
		}},
		{name: "ender3", preset: "ender3"},
		{name: "a cup on Marlin", preset: "ender3", change: cup(configs.Output{Kind: "m42", Pin: 4})},
	} {
		t.Run(tc.name, func(t *testing.T) {
			rig, solution := rigtest.Preset(tc.preset), puzzle.Classic(3)
			if tc.change != nil {
				tc.change(rig)
			}
			s := rigtest.Must(assemble.Simulate(rig, solution.From().Stacks()))
			if tc.setUp != nil {
				tc.setUp(s)
			}
			text := gcodeOf(t, rig, solution)
			if tc.preset == "grbl" && strings.Contains(text, "G92") {
				t.Error("grblHAL would keep the file's G92")
			}
			sendGCode(t, s, text)
			wantSolved(t, s, solution)
		})
	}
}

// The board adds relative moves up in single precision.
func TestAMarkedFileDoesNotDrift(t *testing.T) {
	rig, solution := rigtest.Preset("grbl"), puzzle.Classic(10)
	configs.Own[grbl.Keys](rig.Driver).Marked = true
	s := rigtest.Must(assemble.Simulate(rig, solution.From().Stacks()))
	sendGCode(t, s, gcodeOf(t, rig, solution))
	wantSolved(t, s, solution)
	if at := s.Machine.Joints(); math.Abs(at[0]-260) > 0.1 || math.Abs(at[1]-100) > 0.1 {
		t.Errorf("it parked at %v", at)
	}
}

func wantSolved(t *testing.T, s *assemble.Simulation, solution *puzzle.Solution) {
	seen := s.Machine.Report()
	if got, _ := puzzle.FromStacks(seen.Stacks); got != solution.To() || seen.Moves != solution.Len() || seen.Crash != nil || len(seen.Slips) > 0 {
		t.Errorf("the simulator saw %+v", seen)
	}
}

func TestPlainGCodeSolvesWhereItsAssumptionsHold(t *testing.T) {
	plain, wired, solution := rigtest.Preset("desk"), rigtest.Preset("desk"), puzzle.Classic(3)
	wired.Driver = rigtest.Preset("grbl").Driver
	configs.Own[grbl.Keys](wired.Driver).Marked = true
	s := rigtest.Must(assemble.Simulate(wired, solution.From().Stacks()))
	sendGCode(t, s, "G92 X260 Z100\n"+gcodeOf(t, plain, solution))
	wantSolved(t, s, solution)
}

func TestRigNameStaysAComment(t *testing.T) {
	for _, preset := range []string{"grbl", "ender3"} {
		rig := rigtest.Preset(preset)
		_, want, _ := strings.Cut(strings.TrimPrefix(gcodeOf(t, rig, puzzle.Classic(1)), "$H\n"), "\n")
		rig.Name = "Hà Nội?!~ (a) [b] *9 % @pause " + strings.Repeat("long ", 100)
		first, rest, _ := strings.Cut(strings.TrimPrefix(gcodeOf(t, rig, puzzle.Classic(1)), "$H\n"), "\n")
		if rest != want || !regexp.MustCompile(`^; [\w ]{20,76}$`).MatchString(first) {
			t.Errorf("%s: the first line is %q, and the rest is the same: %t", preset, first, rest == want)
		}
	}
}
