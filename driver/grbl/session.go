package grbl

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"hanoibot/driver"
	"hanoibot/driver/link"
)

// The real-time bytes, which pass the board's queues.
const (
	askStatus = "?"
	feedHold  = "!"
	resume    = "~"
	softReset = "\x18"
)

const (
	// heartbeat is how often the board is asked for its status during a wait.
	heartbeat = 100 * time.Millisecond
	// patience is how long an answer may take. An alarm comes up to 255 ms late,
	// and a dead board has to be noticed in time to exit within 2 seconds.
	patience = time.Second
)

// session is the dialogue with a board: lines that are answered in turn, and status reports.
type session struct {
	lines *link.Lines
	clock driver.Clock
	// wireFreeAt is when the lines sent will all have left.
	wireFreeAt time.Duration

	// firmware is known from the board's own words.
	firmware firmwareKind

	// unanswered holds the lines sent, oldest first.
	unanswered []string
	// report is the latest of so many reports, and reportLine its text.
	report     report
	reportLine string
	reports    int
	// owed says that a report has been asked for, first at owedSince and last
	// at askedAt. Both are in the time that the link has listened.
	owed               bool
	owedSince, askedAt time.Duration
}

func (s *session) send(line string) error {
	s.unanswered = append(s.unanswered, line)
	s.wireFreeAt = max(s.wireFreeAt, s.clock.Now()) + time.Duration(len(line)+1)*link.ByteTime(1, s.lines.Baud)
	// A carriage return as well would be answered as a second line.
	return s.lines.Print(line + "\n")
}

// unansweredBytes is the most that the board's receive buffer can be holding.
func (s *session) unansweredBytes() int {
	n := 0
	for _, line := range s.unanswered {
		n += len(line) + 1
	}
	return n
}

func (s *session) ask() error {
	if s.askedAt = s.lines.Listened(); !s.owed {
		s.owed, s.owedSince = true, s.askedAt
	}
	return s.lines.Print(askStatus)
}

// listen takes in the next line, if one comes within a millisecond, and returns it.
func (s *session) listen() (string, error) {
	line, err := s.lines.Next()
	if line == "" {
		return "", err
	}
	s.firmware = max(s.firmware, firmwareNamedIn(line))
	if r, ok := parseReport(line); ok {
		s.report, s.reportLine, s.reports, s.owed = r, line, s.reports+1, false
		return line, nil
	}
	if code, ok := strings.CutPrefix(line, "ALARM:"); ok {
		return line, alarmError(code)
	}
	if isBanner(line) {
		return line, errReset
	}
	code, refused := strings.CutPrefix(line, "error:")
	if (refused || line == "ok") && len(s.unanswered) > 0 {
		sent := s.unanswered[0]
		s.unanswered = s.unanswered[1:]
		if refused {
			return line, refusalError(sent, code)
		}
	}
	return line, nil
}

// watch listens, asks for a report at the given interval, and fails if none comes.
func (s *session) watch(interval time.Duration) (string, error) {
	line, err := s.listen()
	switch now := s.lines.Listened(); {
	case err != nil:
	case s.owed && now-s.owedSince > patience:
		err = errSilent
	case now-s.askedAt >= interval:
		err = s.ask()
	}
	return line, err
}

// catchUp takes in what the board said while nobody listened, such as an alarm.
func (s *session) catchUp() error {
	// An unanswered question from before a pause says nothing about the board now.
	s.owed, s.askedAt = false, s.lines.Listened()
	for end := s.clock.Now() + patience; s.clock.Now() < end; {
		if line, err := s.listen(); line == "" || err != nil {
			return err
		}
	}
	return nil
}

// command sends a line to a board at rest, and returns what it says up to its ok.
func (s *session) command(line string) ([]string, error) {
	const mostLines = 1000
	if err := s.catchUp(); err != nil {
		return nil, err
	}
	var said []string
	err := s.send(line)
	for heard := s.lines.Listened(); err == nil && len(s.unanswered) > 0; {
		var text string
		text, err = s.watch(heartbeat)
		switch now := s.lines.Listened(); {
		case text != "" && text[0] != '<' && len(said) < mostLines:
			said, heard = append(said, text), now
		case err == nil && now-heard > patience+2*heartbeat:
			if err = errLost; s.report.is("Hold") || s.report.is("Door") {
				err = stateError(s.report)
			}
		}
	}
	return said, err
}

// status returns a fresh report.
func (s *session) status() (report, error) {
	seen, err := s.reports, s.ask()
	for err == nil && s.reports == seen {
		_, err = s.watch(heartbeat)
	}
	return s.report, err
}

// hold brakes along the path, and returns when two reports running show the
// machine at rest in one place. It goes on through refused lines, and returns the first.
func (s *session) hold(limit time.Duration) error {
	var refusal error
	var before report
	s.owed = false
	for end := s.lines.Listened() + limit; s.lines.Listened() < end; {
		// It is sent every time, in case it was lost.
		if err := s.lines.Print(feedHold); err != nil {
			return err
		}
		now, err := s.status()
		switch {
		case errors.Is(err, errRefused):
			if refusal == nil {
				refusal = err
			}
		case err != nil:
			return err
		case !now.moving() && now == before:
			return refusal
		default:
			before = now
		}
	}
	return errors.New("GRBL does not stop on a feed hold; switch the motors' supply off")
}

// reset empties the board's queues, switches its outputs off and restores its
// modes and overrides. In motion it also stops the steps dead.
func (s *session) reset() error {
	// An alarm or a banner from before must not be taken for the answer.
	for range 1000 {
		if line, _ := s.lines.Next(); line == "" {
			break
		}
	}
	s.unanswered = nil
	if err := s.lines.Print(softReset); err != nil {
		return err
	}
	// FluidNC's banner can be changed or turned off, so its absence is no fault.
	for end := s.lines.Listened() + patience; s.lines.Listened() < end; {
		line, err := s.lines.Next()
		if strings.Contains(line, "Reset to continue") {
			// GRBL ignores a reset in the half second between a limit alarm and this message.
			err = s.lines.Print(softReset)
		}
		if err != nil {
			return err
		}
		if isBanner(line) {
			break
		}
	}
	s.owed = false
	_, err := s.status()
	if errors.Is(err, errReset) {
		// The first banner was from a reset of the board's own.
		_, err = s.status()
	}
	if err == nil && !s.report.is("Idle") && !s.report.is("Alarm") && !s.report.moving() {
		return stateError(s.report)
	}
	return err
}

// greet waits for a first status report. Opening the port restarts some boards
// and not others, so a banner may or may not come first.
func (s *session) greet(ctx context.Context) error {
	const (
		interval = 250 * time.Millisecond
		// After a limit alarm, and while it homes, GRBL answers nothing but a reset.
		resetAfter = 2 * time.Second
		limit      = 6 * time.Second
	)
	start, wasReset := s.clock.Now(), false
	for next := start; s.clock.Now() < start+limit; {
		if ctx.Err() != nil {
			return driver.ErrStopped
		}
		if now := s.clock.Now(); now >= next {
			probe := askStatus
			switch {
			case wasReset:
				// Marlin answers only whole lines. Before the reset, this could
				// have completed half a move that another sender left behind.
				probe += "\n"
			case now-start >= resetAfter:
				probe, wasReset = softReset, true
			}
			next = now + interval
			if err := s.lines.Print(probe); err != nil {
				return err
			}
		}
		line, err := s.listen()
		switch {
		case errors.Is(err, link.ErrGone):
			return err
		case s.reports > 0:
			return nil
		case isMarlin(line):
			return fmt.Errorf("the firmware on %s is Marlin, not GRBL; start from the preset ender3, whose driver.kind is marlin", s.lines.Name)
		case strings.HasPrefix(line, "Grbl 0.") || strings.HasPrefix(line, "<") && strings.Contains(line, ",MPos:"):
			return fmt.Errorf("the firmware on %s is a GRBL from before 1.1; flash GRBL 1.1", s.lines.Name)
		}
	}
	return s.lines.Stranger("GRBL")
}
