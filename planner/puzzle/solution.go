package puzzle

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
)

// Solution is the fewest moves from one position to another. It never changes,
// so goroutines may share it.
type Solution struct {
	from, to  Position
	transfers []Transfer
	moves     uint64
}

// Solve finds the fewest moves between two positions of the same discs. Where
// two ways are equally short, it takes the one that moves the largest disc less.
func Solve(from, to Position) (*Solution, error) {
	if from.Discs() == 0 || to.Discs() == 0 {
		return nil, errors.New("a position has no discs; make one with Tower, FromStacks or ParsePosition")
	}
	if from.Discs() != to.Discs() {
		return nil, fmt.Errorf("the largest disc is %d at the start and %d at the end; list the same discs in both",
			from.Discs(), to.Discs())
	}
	transfers := shortest(from, to)
	return &Solution{from: from, to: to, transfers: transfers, moves: countMoves(transfers)}, nil
}

func shortest(from, to Position) []Transfer {
	// Discs larger than the largest misplaced one never need to move.
	disc := ((from.on[A] ^ to.on[A]) | (from.on[B] ^ to.on[B])).largest()
	if disc == 0 {
		return nil
	}
	source, target := from.Peg(disc), to.Peg(disc)
	if from.stacked(disc) && to.stacked(disc) {
		return []Transfer{tower(disc, source, target)}
	}
	via, smaller := spare(source, target), disc-1
	once := slices.Concat(
		gather(from, smaller, via),
		[]Transfer{oneDisc(disc, source, target)},
		scatter(via, smaller, to),
	)
	// Going by the spare peg costs one more tower in the middle, but can save
	// up to one at each end. A third move of this disc never pays.
	twice := slices.Concat(
		gather(from, smaller, target),
		[]Transfer{oneDisc(disc, source, via), tower(smaller, target, source), oneDisc(disc, via, target)},
		scatter(source, smaller, to),
	)
	if countMoves(twice) < countMoves(once) {
		return twice
	}
	return once
}

// gather returns the shortest way to bring discs 1 to largest of p to one peg.
func gather(p Position, largest int, onto Peg) []Transfer {
	if largest == 0 {
		return nil
	}
	at := p.Peg(largest)
	if at == onto {
		return gather(p, largest-1, onto)
	}
	if p.stacked(largest) {
		return []Transfer{tower(largest, at, onto)}
	}
	via := spare(at, onto)
	return append(gather(p, largest-1, via), oneDisc(largest, at, onto), tower(largest-1, via, onto))
}

// scatter returns the shortest way to take discs 1 to largest from one peg to
// their places in p, which is gathering them, backwards.
func scatter(from Peg, largest int, p Position) []Transfer {
	transfers := gather(p, largest, from)
	slices.Reverse(transfers)
	for i, t := range transfers {
		transfers[i].From, transfers[i].To = t.To, t.From
	}
	return transfers
}

// countMoves stops at the largest uint64. Only a way that moves disc 64 twice
// can pass it, and that way must then lose, not wrap round and win.
func countMoves(transfers []Transfer) uint64 {
	var total uint64
	for _, t := range transfers {
		total += min(t.moves(), math.MaxUint64-total)
	}
	return total
}

// From returns the position before the first move.
func (s *Solution) From() Position { return s.from }

// To returns the position after the last move.
func (s *Solution) To() Position { return s.to }

// Len returns the number of moves, which is 0 if From and To are the same.
func (s *Solution) Len() uint64 { return s.moves }

// Transfers returns the solution as consecutive pieces, none of them empty and
// fewer than four for each disc. A whole tower's solution is one piece. They
// let a caller reason about a solution that is too long to walk.
func (s *Solution) Transfers() []Transfer { return slices.Clone(s.transfers) }

// Moves yields every move in order.
func (s *Solution) Moves() iter.Seq[Move] { return s.MovesAfter(0) }

// MovesAfter yields the moves that remain once the first done have been made.
// It yields nothing if done is Len or more.
func (s *Solution) MovesAfter(done uint64) iter.Seq[Move] {
	// The loops stay in this one function so that the compiler can merge them
	// with the caller's, which saves a call for every move.
	return func(yield func(Move) bool) {
		toSkip := done
		for _, t := range s.transfers {
			circuits, last := t.circuits(), t.moves()
			skipped := min(toSkip, last)
			toSkip -= skipped
			// Every other move is the top disc's. Following that disc round is
			// cheaper than working its move out afresh.
			top := t.move(&circuits, (skipped+1)|1)
			for made := skipped; made < last; made++ {
				m := top
				if made%2 == 0 {
					top.From, top.To = top.To, spare(top.From, top.To)
				} else {
					m = t.move(&circuits, made+1)
				}
				if !yield(m) {
					return
				}
			}
		}
	}
}

// Move returns move k, counted from 1.
func (s *Solution) Move(k uint64) (Move, error) {
	if k > 0 {
		for m := range s.MovesAfter(k - 1) {
			return m, nil
		}
	}
	return Move{}, fmt.Errorf("there is no move %d; moves are counted from 1, and the solution has %d", k, s.moves)
}

// After returns the position after the first k moves.
func (s *Solution) After(k uint64) (Position, error) {
	if k > s.moves {
		return Position{}, fmt.Errorf("there is no position after move %d; the solution has only %d", k, s.moves)
	}
	p := s.from
	for i := 0; k > 0; i++ {
		done := min(k, s.transfers[i].moves())
		p, k = s.transfers[i].after(p, done), k-done
	}
	return p, nil
}

// Classic is the solution that takes a whole tower from A to C. It panics unless discs is in 1..MaxDiscs.
func Classic(discs int) *Solution {
	from, err := Tower(discs, A)
	if err != nil {
		panic(err)
	}
	to, _ := Tower(discs, C)
	solution, _ := Solve(from, to)
	return solution
}
