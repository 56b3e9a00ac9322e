package cli

import (
	"bufio"
	"fmt"
	"math"
	"strconv"

	"hanoibot/internal/text/words"
	"hanoibot/planner/puzzle"
)

type movesCommand struct {
	puzzleFlags
	Start  string  `default:"1" placeholder:"K" help:"Begin at move K, counted from 1."`
	Count  *string `placeholder:"M" help:"List at most M moves."`
	Format string  `default:"text" enum:"text,csv,json" placeholder:"FORMAT" help:"How to print the result: text (the default), csv or json."`
}

func (movesCommand) Help() string {
	return fmt.Sprintf("Without -n or a position there are %d discs.", usualDiscs)
}

func (c movesCommand) Run(con *console) error {
	solution, err := c.solution(usualDiscs)
	if err != nil {
		return err
	}
	skipped, most, err := c.choose(solution.Len())
	if err != nil {
		return refuse(err)
	}
	// The buffer keeps its first error, and Flush returns that.
	out, format := bufio.NewWriterSize(con.out, 64<<10), moveFormats[c.Format]
	_, _ = out.WriteString(format.head)
	var produced uint64
	for move := range solution.MovesAfter(skipped) {
		if produced == most {
			break
		}
		line := out.AvailableBuffer()
		if produced++; produced > 1 {
			line = append(line, format.between...)
		}
		if _, err := out.Write(format.appendMove(line, skipped+produced, move)); err != nil {
			return err
		}
	}
	_, _ = out.WriteString(format.tail)
	if c.Format == "text" {
		_, _ = fmt.Fprintln(out, movesSummary(produced, min(most, solution.Len()-skipped), solution.Len()))
	}
	return out.Flush()
}

// choose returns the part of a solution's moves that --start and --count ask for.
func (c movesCommand) choose(all uint64) (skipped, most uint64, err error) {
	// A solution with no moves still starts at 1, and gives an empty list.
	start, err := words.ParseCount(c.Start, 1, max(all, 1))
	if err != nil {
		return 0, 0, fmt.Errorf("--start: %w; moves are numbered from 1, and this solution has %s", err, words.Plural(all, "move"))
	}
	most = math.MaxUint64
	if c.Count != nil {
		if most, err = words.ParseCount(*c.Count, 0, math.MaxUint64); err != nil {
			return 0, 0, fmt.Errorf("--count: %w; use 0 to %s, or leave it out to list every move", err, words.Count(math.MaxUint64))
		}
	}
	return start - 1, most, nil
}

func movesSummary(produced, expected, all uint64) string {
	summary := fmt.Sprintf("%s produced, %s expected", words.Plural(produced, "move"), words.Count(expected))
	if expected < all {
		summary += fmt.Sprintf(" (of %s in the whole solution)", words.Count(all))
	}
	return summary
}

// moveFormat is the text round a list of moves, and round each move's four fields.
type moveFormat struct {
	head, between, tail string
	aroundFields        [5]string
}

var moveFormats = map[string]*moveFormat{
	"text": {aroundFields: [5]string{"", ". disc ", " from ", " to ", "\n"}},
	"csv":  {head: "move,disc,from,to\n", aroundFields: [5]string{"", ",", ",", ",", "\n"}},
	"json": {head: "[", between: ",", tail: "\n]\n", aroundFields: [5]string{"\n  " + `{"move":`, `,"disc":`, `,"from":"`, `","to":"`, `"}`}},
}

// appendMove appends by hand because fmt is several times slower.
func (f *moveFormat) appendMove(line []byte, number uint64, m puzzle.Move) []byte {
	line = strconv.AppendUint(append(line, f.aroundFields[0]...), number, 10)
	line = strconv.AppendInt(append(line, f.aroundFields[1]...), int64(m.Disc), 10)
	line = append(append(line, f.aroundFields[2]...), m.From.String()...)
	line = append(append(line, f.aroundFields[3]...), m.To.String()...)
	return append(line, f.aroundFields[4]...)
}
