package explain

import (
	"math/bits"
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
	positions := []puzzle.Position{s.From()}
	made, firstMoves := map[int]uint64{}, map[int]uint64{}
	for i, m := range moves {
		positions = append(positions, must(positions[i].Apply(m)))
		if made[m.Disc]++; made[m.Disc] == 1 {
			firstMoves[m.Disc] = uint64(i) + 1
		}
		if m.Disc == 1 && m.To != tower.circuit()[made[1]%3] {
			t.Errorf("move %d is %s, off the circuit %v", i+1, m, tower.circuit())
		}
	}
	for disc := 1; disc <= tower.Discs(); disc++ {
		if times, first := tower.share(disc); times != made[disc] || first != firstMoves[disc] {
			t.Errorf("disc %d moves %d times from move %d, want %d from %d", disc, times, first, made[disc], firstMoves[disc])
		}
	}
	for i, m := range tower.Opening() {
		if m != moves[i] || m.Disc != bits.TrailingZeros(uint(i+1))+1 {
			t.Errorf("%s does not match move %d, %s", m, i+1, moves[i])
		}
	}
	checkStage(t, tower, tower.Stage, positions)
}

// checkStage demands that the stage and all its parts describe the played positions.
func checkStage(t *testing.T, tower Tower, stage Stage, positions []puzzle.Position) {
	t.Helper()
	first, last := positions[stage.FirstMove-1], positions[stage.LastMove()]
	for disc := stage.Smallest; disc <= stage.Largest; disc++ {
		if first.Peg(disc) != stage.From || last.Peg(disc) != stage.To {
			t.Errorf("%+v does not lead from %s to %s", stage, first, last)
		}
	}
	if tower.Checkpoint(stage) != last {
		t.Errorf("%+v, want the checkpoint %s", stage, last)
	}
	next := stage.FirstMove
	for _, part := range stage.Parts() {
		if part.FirstMove != next {
			t.Errorf("%+v does not start at move %d", part, next)
		}
		checkStage(t, tower, part, positions)
		next += part.Moves()
	}
	if stage.Moves() > 1 && next != stage.LastMove()+1 {
		t.Errorf("the parts of %+v end before move %d", stage, next)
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
