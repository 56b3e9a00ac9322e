package puzzleapi

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"hanoibot/internal/text/words"
	"hanoibot/planner/puzzle"
)

// readPuzzle reads discs, from and to as the command line reads its flags.
func readPuzzle(r request) (*puzzle.Solution, error) {
	discs, err := r.Number("discs", 1, puzzle.MaxDiscs, 0)
	if err != nil {
		return nil, err
	}
	from, to := "A", "C"
	if r.Query.Has("from") {
		from = r.Query.Get("from")
	}
	if r.Query.Has("to") {
		to = r.Query.Get("to")
	}
	return solve(int(discs), from, to)
}

// ParseGame reads the ends in a request's body. The goal is C unless it is given.
func ParseGame(from, to string) (*puzzle.Solution, error) {
	if !isPosition(from) && !isPosition(to) {
		return nil, errors.New(`from: the game's position is missing; write it like "A:3,2 B:1"`)
	}
	return solve(0, from, cmp.Or(to, "C"))
}

func isPosition(text string) bool { return strings.ContainsAny(text, ":：0123456789") }

// solve takes a peg or a position for each end. If discs is 0, a position gives the number.
func solve(discs int, from, to string) (*puzzle.Solution, error) {
	keys, texts := [2]string{"from", "to"}, [2]string{from, to}
	var ends [2]puzzle.Position
	for i, text := range texts {
		if !isPosition(text) {
			continue
		}
		p, err := puzzle.ParsePosition(text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", keys[i], err)
		}
		if discs != 0 && p.Discs() != discs {
			return nil, fmt.Errorf("%s: the position has %s, and the puzzle has %d; use the same discs throughout",
				keys[i], words.Plural(uint64(p.Discs()), "disc"), discs)
		}
		ends[i], discs = p, p.Discs()
	}
	for i, text := range texts {
		if ends[i].Discs() > 0 {
			continue
		}
		peg, err := puzzle.ParsePeg(text)
		if err != nil {
			return nil, fmt.Errorf(`%s: %w, or a position such as "A:3,2 B:1"`, keys[i], err)
		}
		if discs == 0 {
			return nil, errors.New("the number of discs is missing; give discs, or a position for from or to")
		}
		if ends[i], err = puzzle.Tower(discs, peg); err != nil {
			return nil, err
		}
	}
	return puzzle.Solve(ends[0], ends[1])
}
