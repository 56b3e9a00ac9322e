package explain

import (
	"errors"
	"strings"
	"testing"

	"hanoibot/planner/puzzle"
)

func TestCountMatchesTheSolution(t *testing.T) {
	for discs := 1; discs <= puzzle.MaxDiscs; discs++ {
		c, s := must(NewCount(discs)), solve(discs, puzzle.A, puzzle.C)
		if c.Moves().Uint64() != s.Len() || c.FirstMove != must(s.Move(1)) {
			t.Errorf("%d discs: %s moves, starting with %s", discs, c.Moves(), c.FirstMove)
		}
	}
}

func TestCountRefusesPastItsLimits(t *testing.T) {
	for _, discs := range []int{-1, 0, MaxCountDiscs + 1} {
		if _, err := NewCount(discs); err == nil || !strings.Contains(err.Error(), "1 to 1,000,000") {
			t.Errorf("%d discs: error = %v", discs, err)
		}
	}
}

func TestRigTimeIsEstimatedOnlyPastItsSet(t *testing.T) {
	// The whole set of three takes 14 s, which is 2 s a move.
	pace := OnRig("toy", 3, func(discs int) (float64, error) { return []float64{1, 5, 14}[discs-1], nil })
	for discs, want := range map[int]string{
		2: "5 seconds", 3: "14 seconds", 4: "30 seconds (estimate)", 64: "about 1.17 trillion years (estimate)",
	} {
		c := must(NewCount(discs, pace))
		if got := c.Times[0].String(); got != want {
			t.Errorf("%d discs take %q, want %q", discs, got, want)
		}
		if explained := strings.Contains(c.Text(), "only 3 discs"); explained != (discs > 3) {
			t.Errorf("%d discs: %s", discs, c.Text())
		}
	}
}

func TestRigErrorIsPassedOn(t *testing.T) {
	broken := errors.New("peg C is out of reach")
	for _, discs := range []int{3, 4} {
		_, err := NewCount(discs, OnRig("toy", 3, func(int) (float64, error) { return 0, broken }))
		if !errors.Is(err, broken) {
			t.Errorf("%d discs: error = %v", discs, err)
		}
	}
}
