package view

import (
	"fmt"
	"io"
	"time"

	"charm.land/bubbles/v2/progress"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"hanoibot/internal/control"
	"hanoibot/internal/text/words"
)

func status(p control.Progress) string {
	return fmt.Sprintf("%s of %s moves, %s left", words.Count(p.Moves), words.Count(p.Total), words.Clock(p.LeftS))
}

func fit(line string, width int) string { return ansi.Truncate(line, width, "…") }

func barLine(p control.Progress, width int) string {
	// The bar's width comes from the longest text, so that it does not jitter.
	longest := len(status(control.Progress{Moves: p.Total, Total: p.Total})) + len("59 min ")
	text := status(p)
	barWidth := min(width-2-max(longest, len(text)), 50)
	if barWidth < 10 {
		return text
	}
	bar := progress.New(progress.WithWidth(barWidth), progress.WithFillCharacters('█', '░'))
	return bar.ViewAs(float64(p.Moves)/float64(max(p.Total, 1))) + " " + text
}

// Bar keeps a progress bar on the terminal's last line until done is closed,
// and then wipes it. Like all progress, it is not worth failing a run for, so
// write errors are ignored.
func Bar(terminal io.Writer, width func() int, machine *control.Controller, done <-chan struct{}) {
	const wipeLine = "\r\x1b[K"
	ticker := time.NewTicker(100 * time.Millisecond)
	defer ticker.Stop()
	for {
		columns, p := width(), machine.Progress()
		line := barLine(p, columns)
		if machine.Finishing() {
			line = "finishing this move; Ctrl-C again stops at once"
		}
		// During a stop the line belongs to whoever types that it is cleared.
		if !p.Stopped {
			_, _ = io.WriteString(terminal, wipeLine)
			_, _ = lipgloss.Fprint(terminal, fit(line, columns-1))
		}
		select {
		case <-ticker.C:
		case <-done:
			_, _ = io.WriteString(terminal, wipeLine)
			return
		}
	}
}

// Lines returns a function for [control.Controller.Play] that prints a plain line for
// each tenth of the run, and one every ten seconds if that is sooner.
func Lines(w io.Writer) func(control.Progress) {
	last := time.Now()
	return func(p control.Progress) {
		if p.Moves%(p.Total/10+1) == 0 || p.Moves == p.Total || time.Since(last) > 10*time.Second {
			last = time.Now()
			_, _ = fmt.Fprintln(w, status(p))
		}
	}
}

// MoveLines returns a function for [control.Controller.Play] that prints each move.
// It interrupts the run when nobody reads the lines any more.
func MoveLines(w io.Writer, machine *control.Controller) func(control.Progress) {
	return func(p control.Progress) {
		_, err := fmt.Fprintf(w, "move %s of %s: %v\n", words.Count(p.Moves), words.Count(p.Total), p.Command.Move)
		if err != nil && !machine.Finishing() {
			machine.Interrupt()
		}
	}
}
