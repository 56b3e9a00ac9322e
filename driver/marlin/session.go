package marlin

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"hanoibot/driver"
	"hanoibot/driver/link"
)

const (
	// quickStop acts at once only without a line number, and only while the
	// board's queue has room. So one command at a time is left unanswered.
	quickStop = "M410\n"
	// quickStopTakes is the time for which a quick stop, heard early and then
	// again in its turn, keeps the board from answering.
	quickStopTakes = 2 * time.Second
	// lull is a silence long enough to show that the board has said all it had to.
	lull = 50 * time.Millisecond
)

// session is the dialogue with a board, one numbered line at a time.
type session struct {
	lines *link.Lines
	clock driver.Clock
	// next is the next line's number, and taken that of the last one known to have arrived.
	next, taken int
	// beats says that the board has been heard to say every second that it is busy.
	beats    bool
	lastBusy time.Duration
	// lastRemark may be the reason for a halt that follows.
	lastRemark string
}

// listen returns the next line, or chatter if none comes within a millisecond.
func (s *session) listen() (reply, error) {
	line, err := s.lines.Next()
	if line == "" {
		return reply{kind: chatter}, err
	}
	r := parseReply(line)
	switch r.kind {
	case started:
		return r, errReset
	case halted:
		return r, haltError(s.lastRemark)
	case busy:
		now := s.clock.Now()
		if gap := now - s.lastBusy; s.lastBusy != 0 && gap > 900*time.Millisecond && gap < 1100*time.Millisecond {
			s.beats = true
		}
		s.lastBusy = now
	case remark, complaint:
		s.lastRemark = r.text
	case okay:
		s.lastRemark, s.lastBusy = "", 0
	}
	return r, nil
}

// settle discards replies until there has been none for the given time.
func (s *session) settle(ctx context.Context, quiet time.Duration) error {
	start := s.clock.Now()
	for heard := start; s.clock.Now() < start+time.Second; {
		if ctx.Err() != nil {
			return driver.ErrStopped
		}
		r, err := s.listen()
		if r.kind != chatter {
			heard = s.clock.Now()
		} else if r.text == "" && s.clock.Now()-heard >= quiet {
			return err
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// greet sets the line number. Opening the port restarts some boards and not
// others, so it asks until it is answered, and does not wait for a banner.
func (s *session) greet(ctx context.Context, limit time.Duration) error {
	const interval, longestBusy = 500 * time.Millisecond, 3 * time.Minute
	s.beats = false
	rejected, latest := false, s.clock.Now()+longestBusy
	for next, end := s.clock.Now(), s.clock.Now()+limit; s.clock.Now() < end; {
		if ctx.Err() != nil {
			return driver.ErrStopped
		}
		if now := s.clock.Now(); now >= next {
			next = now + interval
			if err := s.lines.Print(numbered(0, "M110 N0")); err != nil {
				return err
			}
		}
		r, err := s.listen()
		switch {
		case isGRBL(r.text):
			return fmt.Errorf("the firmware on %s is GRBL, not Marlin; start from the preset grbl, whose driver.kind is grbl", s.lines.Name)
		case r.kind == busy && limit == bootLimit:
			// It is finishing what the last program sent. If that is a G28, a stop would halt it.
			end = min(s.clock.Now()+limit, latest)
		case r.kind == resend || r.kind == unknown:
			rejected = true
		case r.kind == okay && rejected:
			rejected = false
		case r.kind == okay:
			// A board that was still starting answers every attempt now.
			if err = s.settle(context.WithoutCancel(ctx), 2*lull); err == nil {
				s.next, s.taken = 1, 0
				return nil
			}
		}
		if err != nil && !errors.Is(err, errReset) {
			return err
		}
	}
	return s.lines.Stranger("Marlin")
}

// do runs a command that the board may rightly take so long over, and returns
// what it says up to its ok. If ctx ends, the command is left unanswered.
func (s *session) do(ctx context.Context, command string, takes time.Duration) ([]reply, error) {
	return (&exchange{session: s, command: command, takes: takes}).run(ctx)
}

// stop ends all motion at once, and returns when the board has answered everything.
func (s *session) stop() error {
	// The first may leave Marlin believing that it is at the end of a move which
	// it discarded, or let a waiting move start. The second corrects both.
	for range 2 {
		if err := s.lines.Print(quickStop); err != nil {
			return err
		}
		// What is left of a G28 is at most a slow touch of its switch.
		x := exchange{session: s, command: probe, takes: quickStopTakes + 3*time.Second, fenced: true}
		if _, err := x.run(context.Background()); err != nil {
			return err
		}
	}
	return nil
}

// locate asks where the last move ends, which after M400 is where the machine is.
// A reply has no checksum, so one that is not as expected is asked for again.
func (s *session) locate(ctx context.Context, expected func(axes [3]float64) bool) (axes [3]float64, ok bool, err error) {
	heard := false
	for range 3 {
		said, err := s.do(ctx, "M114", 0)
		if err != nil {
			return axes, false, err
		}
		for _, r := range said {
			if r.kind == position {
				if axes, heard = r.axes, true; expected(axes) {
					return axes, true, nil
				}
			}
		}
	}
	if !heard {
		err = errors.New("the board does not answer M114 with a position; check its USB cable")
	}
	return axes, false, err
}

// echoes reports whether an "Unknown command" reply quotes the command as it
// was sent. A line that loses its N arrives unnumbered and unchecked, and is quoted otherwise.
func echoes(r reply, command string) bool {
	word, _, _ := strings.Cut(command, " ")
	_, quoted, _ := strings.Cut(r.text, "command:")
	return strings.HasPrefix(strings.TrimLeft(quoted, ` "`), word)
}
