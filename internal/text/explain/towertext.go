package explain

import (
	"fmt"
	"strconv"
	"strings"

	"hanoibot/internal/text/words"
	"hanoibot/planner/puzzle"
)

// Past these sizes, a line would not fit the page if it were written in full.
const (
	mostDiscsInDigits     = 29
	mostDiscsInCheckpoint = 20
)

// Text puts the facts into words, in under 80 columns and 120 lines.
func (t Tower) Text() string {
	var p page
	whole := t.Recursion
	p.paragraph("Moving %s from %s to %s takes %s.",
		nDiscs(t.Discs()), whole.From, whole.To, words.Plural(whole.Moves, "move"))
	t.writeStages(&p)
	t.writeRecursion(&p)
	t.writeCounter(&p)
	t.writeRule(&p)
	return p.String()
}

func (t Tower) writeStages(p *page) {
	whole := t.Recursion
	p.heading("The three stages")
	if t.Discs() == 1 {
		p.paragraph("A taller tower has three stages: clear the smaller discs away, move the largest, " +
			"and put the smaller ones back on it. With one disc, only the middle stage is left.")
	} else {
		clearing := t.Stages[0]
		p.paragraph("Disc %d can go from %s to %s only with %s out of the way, on %s. "+
			"So clear the way, move disc %[1]d, and rebuild on top of it. "+
			"No stage can be skipped, which is why no solution is shorter.",
			t.Discs(), whole.From, whole.To, subject(clearing.Transfer), clearing.To)
	}
	var lines []string
	for _, s := range t.Stages {
		when := "Move " + words.Count(s.FirstMove)
		if s.LastMove > s.FirstMove {
			when = "Moves " + words.Count(s.FirstMove) + " to " + words.Count(s.LastMove)
		}
		lines = append(lines, when, indent+Describe(s.Transfer), indent+"checkpoint: "+brief(s.Checkpoint))
	}
	p.figure(lines)
}

func (t Tower) writeRecursion(p *page) {
	p.heading("The recursion")
	if t.Discs() == 1 {
		p.paragraph("One disc is where the recursion stops: it just moves. " +
			"Each disc added doubles the moves and adds one, so two discs take 1 + 1 + 1 = 3.")
		return
	}
	p.paragraph("The first and last stages are the same puzzle with one disc fewer. " +
		"Every tower splits in this way, until only single moves are left.")
	p.figure(tree(t.Recursion, "", ""))
	if t.Discs() <= treeLevels+1 {
		return
	}
	p.paragraph("So each disc added doubles the moves and adds one.")
	rows := [][]string{{"discs", "moves"}, {"1", "1"}}
	for discs := 2; discs <= t.Discs(); discs++ {
		rows = append(rows, []string{strconv.Itoa(discs), sum(discs)})
	}
	p.figure(table(1, abridge(rows)))
}

// tree draws a task after lead, and its parts after stem.
func tree(task Task, lead, stem string) []string {
	line := lead + Describe(task.Transfer)
	switch {
	case len(task.Parts) > 0:
		line += ": " + sum(task.Largest)
	case task.Moves > 1:
		line += ": " + total(task.Largest) + " moves"
	}
	lines := []string{line}
	for i, part := range task.Parts {
		if i < len(task.Parts)-1 {
			lines = append(lines, tree(part, stem+"├─ ", stem+"│  ")...)
		} else {
			lines = append(lines, tree(part, stem+"└─ ", stem+"   ")...)
		}
	}
	return lines
}

// sum adds up a tower's three stages: "3 + 1 + 3 = 7".
func sum(discs int) string {
	smaller := total(discs - 1)
	if discs > mostDiscsInDigits {
		smaller = "(" + power(discs-1) + ")"
	}
	return fmt.Sprintf("%s + 1 + %[1]s = %s", smaller, total(discs))
}

func total(discs int) string {
	if discs > mostDiscsInDigits {
		return power(discs)
	}
	return words.Count(towerMoves(discs))
}

func power(discs int) string { return fmt.Sprintf("2^%d - 1", discs) }

func (t Tower) writeCounter(p *page) {
	p.heading("The binary counter")
	p.paragraph("Write a move's number in binary and count its trailing zeros. " +
		"That count plus one is the disc that moves.")
	rows := [][]string{{"move", "binary", "trailing zeros", "what moves"}}
	for _, tick := range t.Counter {
		rows = append(rows, []string{
			words.Count(tick.Number), strconv.FormatUint(tick.Number, 2),
			strconv.Itoa(tick.TrailingZeros), tick.Move.String(),
		})
	}
	if t.Recursion.Moves > uint64(len(t.Counter)) {
		rows = append(rows, []string{"..."})
	}
	p.figure(table(3, rows))
	if t.Discs() == 1 {
		return
	}
	p.paragraph("So disc 1 makes every other move, and each larger disc moves half as often as the one before. "+
		"Disc %d moves only once, halfway, because only that move's number ends in %s.",
		t.Discs(), words.Plural(uint64(t.Discs()-1), "zero"))
	rows = [][]string{{"disc", "times it moves", "first on move"}}
	for _, share := range t.Shares {
		rows = append(rows, []string{strconv.Itoa(share.Disc), words.Count(share.Moves), words.Count(share.FirstMove)})
	}
	p.figure(table(3, append(abridge(rows), []string{"all", words.Count(t.Recursion.Moves)})))
}

func (t Tower) writeRule(p *page) {
	p.heading("The rule without recursion")
	p.paragraph("Take these two steps in turn, and stop as soon as the tower stands on %s.", t.Recursion.To)
	rules := t.Rules("->")
	p.figure([]string{"1. " + rules[0], "2. " + rules[1]})
	p.paragraph("%s With an %s number of discs it goes round the other way.", t.Why(), parity(t.Discs()+1))
}

// Rules are the two steps that solve the tower when taken in turn. The arrow goes between pegs.
func (t Tower) Rules(arrow string) [2]string {
	return [2]string{
		fmt.Sprintf("Move disc 1 one peg onwards, always the same way: %s %[4]s %[2]s %[4]s %[3]s %[4]s %[1]s.",
			t.Circuit[0], t.Circuit[1], t.Circuit[2], arrow),
		"Make the only legal move that leaves disc 1 where it is.",
	}
}

// Why says why disc 1 goes round the way that it does.
func (t Tower) Why() string {
	role := "target"
	if t.Circuit[1] != t.Recursion.To {
		role = "spare"
	}
	return fmt.Sprintf("Because %d is %s, disc 1 goes first to %s, the %s peg.", t.Discs(), parity(t.Discs()), t.Circuit[1], role)
}

func parity(n int) string { return [...]string{"even", "odd"}[n%2] }

func nDiscs(n int) string { return words.Plural(uint64(n), "disc") }

func subject(t puzzle.Transfer) string {
	switch t.Largest - t.Smallest {
	case 0:
		return fmt.Sprintf("disc %d", t.Largest)
	case 1:
		return fmt.Sprintf("discs %d and %d", t.Smallest, t.Largest)
	}
	return fmt.Sprintf("discs %d to %d", t.Smallest, t.Largest)
}

// Describe puts a transfer into words: "discs 1 to 9 from A to B".
func Describe(t puzzle.Transfer) string {
	return fmt.Sprintf("%s from %s to %s", subject(t), t.From, t.To)
}

// brief writes a checkpoint, leaving out the middle of a tall stack. Nothing is
// lost, because a checkpoint's stacks have no gaps.
func brief(p puzzle.Position) string {
	if p.Discs() <= mostDiscsInCheckpoint {
		return p.String()
	}
	pegs := strings.Fields(p.String())
	for i, peg := range pegs {
		if discs := strings.Split(peg, ","); len(discs) > 4 {
			pegs[i] = strings.Join([]string{discs[0], discs[1], "...", discs[len(discs)-1]}, ",")
		}
	}
	return strings.Join(pegs, " ")
}
