package cli

import "hanoibot/internal/control"

// stopPrompt tells a person at the terminal about a stop, and takes the word "go" as clearing it.
type stopPrompt struct {
	con  *console
	asks bool
	// told is the number of the stop that they were last told about.
	told uint64
}

func (s *stopPrompt) poll(loop *control.Loop) {
	if stops := loop.Progress().Stops; s.told != stops {
		s.told = stops
		if s.asks {
			s.con.note("stopped; release the stop button, and type go to go on, or Ctrl-C to end")
		} else if !isTerminal(s.con.errs) {
			s.con.note("stopped; release the stop button, and press the start button")
		}
	}
	if s.asks {
		if word, typed := s.con.typed(); typed && word == "go" {
			loop.Clear()
		}
	}
}
