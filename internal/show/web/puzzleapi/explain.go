package puzzleapi

import (
	"fmt"
	"strconv"
	"strings"

	"hanoibot/internal/text/explain"
	"hanoibot/internal/text/words"
	"hanoibot/planner/puzzle"
)

// maxOpenNodes is enough to unfold seven discs in full, or to follow 64 down to one.
const maxOpenNodes = 100

type node struct {
	Path          string `json:"path"`
	Text          string `json:"text"`
	ExpectedMoves uint64 `json:"expected_moves,string"`
	FirstMove     uint64 `json:"first_move,string"`
	LastMove      uint64 `json:"last_move,string"`
	Checkpoint    string `json:"checkpoint"`
	Parts         []node `json:"parts"`
}

func readTower(r request) (*puzzle.Solution, explain.Tower, error) {
	s, err := readPuzzle(r)
	if err != nil {
		return nil, explain.Tower{}, err
	}
	tower, err := explain.NewTower(s)
	if err != nil {
		return nil, tower, fmt.Errorf("%w; give two different pegs for from and to", err)
	}
	return s, tower, nil
}

func recursion(r request) (node, error) {
	s, tower, err := readTower(r)
	if err != nil {
		return node{}, err
	}
	open, err := readOpen(r.Query.Get("open"), tower.Discs())
	if err != nil {
		return node{}, err
	}
	return unfold(s, open, "", explain.Stage{Transfer: tower.Recursion.Transfer, FirstMove: 1, LastMove: s.Len()})
}

// readOpen returns the listed paths and those above them. The root's path is empty.
func readOpen(list string, discs int) (map[string]bool, error) {
	open := map[string]bool{"": discs > 1}
	for path := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		if strings.Trim(path, "13") != "" || len(path) > discs-2 {
			return nil, fmt.Errorf("open: %s is no branch of the tree of %s; "+
				"write 1 or 3 for each step down, and stop above the single discs",
				words.Quote(path), words.Plural(uint64(discs), "disc"))
		}
		for depth := range len(path) {
			open[path[:depth+1]] = true
		}
		if len(open) > maxOpenNodes {
			return nil, fmt.Errorf("open: more than %d branches are unfolded; fold some first", maxOpenNodes)
		}
	}
	return open, nil
}

// unfold describes a stage, whose move numbers are those of the whole solution.
func unfold(whole *puzzle.Solution, open map[string]bool, path string, stage explain.Stage) (node, error) {
	checkpoint, err := whole.After(stage.LastMove)
	if err != nil {
		return node{}, err
	}
	n := node{
		Path: path, Text: explain.Describe(stage.Transfer), ExpectedMoves: stage.LastMove - stage.FirstMove + 1,
		FirstMove: stage.FirstMove, LastMove: stage.LastMove, Checkpoint: checkpoint.String(), Parts: []node{},
	}
	if !open[path] {
		return n, nil
	}
	alone, err := solve(stage.Largest, stage.From.String(), stage.To.String())
	if err != nil {
		return node{}, err
	}
	tower, err := explain.NewTower(alone)
	if err != nil {
		return node{}, err
	}
	for i, inner := range tower.Stages {
		inner.FirstMove += stage.FirstMove - 1
		inner.LastMove += stage.FirstMove - 1
		part, err := unfold(whole, open, path+strconv.Itoa(i+1), inner)
		if err != nil {
			return node{}, err
		}
		n.Parts = append(n.Parts, part)
	}
	return n, nil
}

type tickJSON struct {
	explain.Move
	Bits string `json:"bits"`
}

type rulesJSON struct {
	Rules   [2]string  `json:"rules"`
	Why     string     `json:"why"`
	Counter []tickJSON `json:"counter"`
}

func rules(r request) (rulesJSON, error) {
	_, tower, err := readTower(r)
	if err != nil {
		return rulesJSON{}, err
	}
	answer := rulesJSON{Rules: tower.Rules("to"), Why: tower.Why()}
	for _, tick := range tower.Counter {
		answer.Counter = append(answer.Counter, tickJSON{explain.NewMove(tick.Number, tick.Move), strconv.FormatUint(tick.Number, 2)})
	}
	return answer, nil
}
