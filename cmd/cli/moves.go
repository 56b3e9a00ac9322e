package cli

import (
	"bufio"
	"fmt"
	"io"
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
	list, err := c.choose(solution)
	if err != nil {
		return refuse(err)
	}
	switch c.Format {
	case "csv":
		return list.writeCSV(con.out)
	case "json":
		return list.writeJSON(con.out)
	}
	return list.writeText(con.out)
}

// moveList is the part of a solution that --start and --count choose.
type moveList struct {
	solution      *puzzle.Solution
	skipped, most uint64
}

func (c movesCommand) choose(solution *puzzle.Solution) (moveList, error) {
	// A solution with no moves still starts at 1, and gives an empty list.
	start, err := words.ParseCount(c.Start, 1, max(solution.Len(), 1))
	if err != nil {
		return moveList{}, fmt.Errorf("--start: %w; moves are numbered from 1, and this solution has %s",
			err, words.Plural(solution.Len(), "move"))
	}
	list := moveList{solution: solution, skipped: start - 1, most: math.MaxUint64}
	if c.Count != nil {
		if list.most, err = words.ParseCount(*c.Count, 0, math.MaxUint64); err != nil {
			return moveList{}, fmt.Errorf("--count: %w; use 0 to %s, or leave it out to list every move",
				err, words.Count(math.MaxUint64))
		}
	}
	return list, nil
}

func (l moveList) expected() uint64 { return min(l.most, l.solution.Len()-l.skipped) }

// write streams head and then what appendMove makes of each move, and counts
// the moves. It appends by hand because fmt is several times slower.
func (l moveList) write(out io.Writer, head string,
	appendMove func(line []byte, number uint64, m puzzle.Move) []byte,
) (produced uint64, err error) {
	buffer := bufio.NewWriterSize(out, 64<<10)
	if _, err := buffer.WriteString(head); err != nil {
		return 0, err
	}
	var line []byte
	for move := range l.solution.MovesAfter(l.skipped) {
		if produced == l.most {
			break
		}
		produced++
		line = appendMove(line[:0], l.skipped+produced, move)
		if _, err := buffer.Write(line); err != nil {
			return produced, err
		}
	}
	return produced, buffer.Flush()
}

// appendFields appends a move's four fields, each followed by its own text.
func appendFields(line []byte, number uint64, m puzzle.Move, afterNumber, afterDisc, afterFrom, afterTo string) []byte {
	line = append(strconv.AppendUint(line, number, 10), afterNumber...)
	line = append(strconv.AppendInt(line, int64(m.Disc), 10), afterDisc...)
	line = append(append(line, m.From.String()...), afterFrom...)
	return append(append(line, m.To.String()...), afterTo...)
}

func (l moveList) writeText(out io.Writer) error {
	produced, err := l.write(out, "", func(line []byte, number uint64, m puzzle.Move) []byte {
		return appendFields(line, number, m, ". disc ", " from ", " to ", "\n")
	})
	if err != nil {
		return err
	}
	summary := fmt.Sprintf("%s produced, %s expected", words.Plural(produced, "move"), words.Count(l.expected()))
	if l.expected() < l.solution.Len() {
		summary += fmt.Sprintf(" (of %s in the whole solution)", words.Count(l.solution.Len()))
	}
	_, err = fmt.Fprintln(out, summary)
	return err
}

func (l moveList) writeCSV(out io.Writer) error {
	_, err := l.write(out, "move,disc,from,to\n", func(line []byte, number uint64, m puzzle.Move) []byte {
		return appendFields(line, number, m, ",", ",", ",", "\n")
	})
	return err
}

// writeJSON writes one array, with a move to a line.
func (l moveList) writeJSON(out io.Writer) error {
	_, err := l.write(out, "[", func(line []byte, number uint64, m puzzle.Move) []byte {
		if number > l.skipped+1 {
			line = append(line, ',')
		}
		line = append(line, "\n  "+`{"move":`...)
		return appendFields(line, number, m, `,"disc":`, `,"from":"`, `","to":"`, `"}`)
	})
	if err != nil {
		return err
	}
	_, err = io.WriteString(out, "\n]\n")
	return err
}
