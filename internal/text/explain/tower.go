// Package explain says why a tower's solution is what it is, how many moves it
// has and how long they take.
//
// The facts are plain values, read from the solution itself. The functions that
// put them into words are separate, so that another view can use the same facts.
package explain

import (
	"errors"
	"fmt"
	"math/bits"

	"hanoibot/planner/puzzle"
)

const (
	treeLevels   = 2 // below the root, which is enough to show three discs in full
	countedMoves = 8 // enough to reach disc 4
)

// Tower holds the facts about taking a whole tower from one peg to another.
type Tower struct {
	// Recursion is the whole task, split into its first few levels.
	Recursion Task
	// Stages has three entries, or one for a single disc.
	Stages []Stage
	// Counter is the first few moves.
	Counter []Tick
	// Shares has an entry for each disc, from disc 1.
	Shares []Share
	// Circuit is the pegs in the order that disc 1 goes round them.
	Circuit [3]puzzle.Peg
}

// Task is a node in the tree of the recursion: a tower or one disc to move.
type Task struct {
	puzzle.Transfer
	Moves uint64
	// Parts is empty for one disc, and where the tree is cut off.
	Parts []Task
}

// Stage is one part of the whole task, placed in the solution.
type Stage struct {
	puzzle.Transfer
	FirstMove, LastMove uint64
	// Checkpoint is the position after LastMove.
	Checkpoint puzzle.Position
}

// Tick is a move beside its number, seen as a binary counter.
type Tick struct {
	Number        uint64
	TrailingZeros int
	Move          puzzle.Move
}

// Share says how often a disc moves, and when it starts.
type Share struct {
	Disc             int
	Moves, FirstMove uint64
}

// NewTower gathers the facts about a solution, which must take a whole tower to
// another peg.
func NewTower(solution *puzzle.Solution) (Tower, error) {
	whole, err := wholeTower(solution)
	if err != nil {
		return Tower{}, err
	}
	t := Tower{Recursion: split(whole, treeLevels)}
	if t.Stages, err = stages(solution, t.Recursion); err != nil {
		return Tower{}, err
	}
	for move := range solution.Moves() {
		number := uint64(len(t.Counter)) + 1
		t.Counter = append(t.Counter, Tick{number, bits.TrailingZeros64(number), move})
		if number == countedMoves {
			break
		}
	}
	for disc := 1; disc <= whole.Largest; disc++ {
		t.Shares = append(t.Shares, Share{Disc: disc, Moves: 1 << (whole.Largest - disc), FirstMove: 1 << (disc - 1)})
	}
	first := t.Counter[0].Move
	t.Circuit = [...]puzzle.Peg{first.From, first.To, spare(first.From, first.To)}
	return t, nil
}

// Discs returns the number of discs in the tower.
func (t Tower) Discs() int { return t.Recursion.Largest }

func wholeTower(solution *puzzle.Solution) (puzzle.Transfer, error) {
	from, to := solution.From(), solution.To()
	for _, p := range []puzzle.Position{from, to} {
		if p.Height(p.Peg(1)) != p.Discs() {
			return puzzle.Transfer{}, fmt.Errorf("only a whole tower is explained, and %q is not one", p)
		}
	}
	if from == to {
		return puzzle.Transfer{}, errors.New("the tower starts and ends on " + to.Peg(1).String() +
			", so there are no moves to explain")
	}
	return puzzle.Transfer{Smallest: 1, Largest: from.Discs(), From: from.Peg(1), To: to.Peg(1)}, nil
}

func split(t puzzle.Transfer, levels int) Task {
	if t.Smallest == t.Largest {
		return Task{Transfer: t, Moves: 1}
	}
	task := Task{Transfer: t, Moves: towerMoves(t.Largest)}
	if levels > 0 {
		via := spare(t.From, t.To)
		task.Parts = []Task{
			split(puzzle.Transfer{Smallest: 1, Largest: t.Largest - 1, From: t.From, To: via}, levels-1),
			split(puzzle.Transfer{Smallest: t.Largest, Largest: t.Largest, From: t.From, To: t.To}, levels-1),
			split(puzzle.Transfer{Smallest: 1, Largest: t.Largest - 1, From: via, To: t.To}, levels-1),
		}
	}
	return task
}

func stages(solution *puzzle.Solution, whole Task) ([]Stage, error) {
	parts := whole.Parts
	if len(parts) == 0 {
		parts = []Task{whole}
	}
	var list []Stage
	var done uint64
	for _, part := range parts {
		checkpoint, err := solution.After(done + part.Moves)
		if err != nil {
			return nil, err
		}
		list = append(list, Stage{part.Transfer, done + 1, done + part.Moves, checkpoint})
		done += part.Moves
	}
	return list, nil
}

func towerMoves(discs int) uint64 { return 1<<discs - 1 }

func spare(one, other puzzle.Peg) puzzle.Peg { return puzzle.A + puzzle.B + puzzle.C - one - other }
