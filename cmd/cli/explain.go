package cli

import (
	"fmt"
	"io"

	"hanoibot/internal/text/explain"
)

type explainCommand struct {
	Discs *string `short:"n" placeholder:"N" help:"The number of discs, from 1 to 64 (default: 10)."`
	From  string  `default:"A" placeholder:"PEG" help:"The peg where the tower starts (default: A)."`
	To    string  `default:"C" placeholder:"PEG" help:"The peg where the tower ends (default: C)."`
}

func (c explainCommand) Run(con *console) error {
	solution, err := puzzleFlags(c).solution(usualDiscs)
	if err != nil {
		return err
	}
	tower, err := explain.NewTower(solution)
	if err != nil {
		return refuse(fmt.Errorf("%w; give --from and --to two different pegs, or use hanoi moves", err))
	}
	_, err = io.WriteString(con.out, tower.Text())
	return err
}
