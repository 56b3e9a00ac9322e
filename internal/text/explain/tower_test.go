package explain

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"hanoibot/planner/puzzle"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func solve(discs int, from, to puzzle.Peg) *puzzle.Solution {
	return must(puzzle.Solve(must(puzzle.Tower(discs, from)), must(puzzle.Tower(discs, to))))
}

func TestFactsMatchThePlayedSolution(t *testing.T) {
	for discs := 1; discs <= 8; discs++ {
		for from := puzzle.A; from <= puzzle.C; from++ {
			for _, to := range []puzzle.Peg{(from + 1) % 3, (from + 2) % 3} {
				checkFacts(t, solve(discs, from, to))
			}
		}
	}
}

func checkFacts(t *testing.T, s *puzzle.Solution) {
	t.Helper()
	tower, moves := must(NewTower(s)), slices.Collect(s.Moves())
	positions, shares := []puzzle.Position{s.From()}, make([]Share, tower.Discs())
	for i, m := range moves {
		positions = append(positions, must(positions[i].Apply(m)))
		share := &shares[m.Disc-1]
		if share.Moves++; share.Moves == 1 {
			share.Disc, share.FirstMove = m.Disc, uint64(i)+1
		}
		if m.Disc == 1 && m.To != tower.Circuit[share.Moves%3] {
			t.Errorf("move %d is %s, off the circuit %v", i+1, m, tower.Circuit)
		}
	}
	if !slices.Equal(tower.Shares, shares) {
		t.Errorf("shares = %v, want %v", tower.Shares, shares)
	}
	for _, tick := range tower.Counter {
		if tick.Move != moves[tick.Number-1] || tick.Move.Disc != tick.TrailingZeros+1 {
			t.Errorf("%+v does not match %s", tick, moves[tick.Number-1])
		}
	}
	for _, stage := range tower.Stages {
		checkTask(t, Task{Transfer: stage.Transfer}, positions[stage.FirstMove-1:stage.LastMove+1])
		if stage.Checkpoint != positions[stage.LastMove] {
			t.Errorf("%+v, want the checkpoint %s", stage, positions[stage.LastMove])
		}
	}
	checkTask(t, tower.Recursion, positions[:tower.Recursion.Moves+1])
}

// checkTask demands that the task and its parts describe a run of positions.
func checkTask(t *testing.T, task Task, run []puzzle.Position) {
	t.Helper()
	first, last := run[0], run[len(run)-1]
	for disc := task.Smallest; disc <= task.Largest; disc++ {
		if first.Peg(disc) != task.From || last.Peg(disc) != task.To {
			t.Errorf("%+v does not lead from %s to %s", task.Transfer, first, last)
		}
	}
	for _, part := range task.Parts {
		checkTask(t, part, run[:part.Moves+1])
		run = run[part.Moves:]
	}
	if len(task.Parts) > 0 && len(run) != 1 {
		t.Errorf("the parts of %+v leave %d moves over", task.Transfer, len(run)-1)
	}
}

func TestTextFitsThePage(t *testing.T) {
	for discs := 1; discs <= puzzle.MaxDiscs; discs++ {
		lines := strings.Split(must(NewTower(solve(discs, puzzle.A, puzzle.C))).Text(), "\n")
		if len(lines) >= 120 {
			t.Errorf("%d discs: %d lines", discs, len(lines))
		}
		for _, line := range lines {
			if utf8.RuneCountInString(line) >= 80 || strings.Contains(line, "%!") {
				t.Errorf("%d discs: bad line %q", discs, line)
			}
		}
	}
}
