package explain

import "hanoibot/planner/puzzle"

// Move is a move and its number, as every part of the API writes them.
type Move struct {
	Number uint64 `json:"move,string"`
	Disc   int    `json:"disc"`
	From   string `json:"from"`
	To     string `json:"to"`
}

// NewMove numbers a move.
func NewMove(number uint64, m puzzle.Move) Move {
	return Move{number, m.Disc, m.From.String(), m.To.String()}
}
