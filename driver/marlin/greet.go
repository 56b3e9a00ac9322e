package marlin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"hanoibot/driver"
	"hanoibot/driver/link"
)

const (
	// bootLimit is a silence that covers a bootloader and a boot screen.
	bootLimit = 8 * time.Second
	// longestStart is for a board that keeps talking, and longestBusy for one that is finishing a command.
	longestStart, longestBusy = 90 * time.Second, 3 * time.Minute
	mostRestarts              = 3
)

// greet sets the line number. Opening the port restarts some boards and not
// others, so it asks until it is answered, and does not wait for a banner.
// With bootLimit for its limit, each sign of life renews that.
func (s *session) greet(ctx context.Context, limit time.Duration) error {
	const interval = 500 * time.Millisecond
	s.beats = false
	var halt error
	start, rejected, noticed := s.clock.Now(), false, false
	for next, end := start, start+limit; s.clock.Now() < end; {
		if ctx.Err() != nil {
			return driver.ErrStopped
		}
		if now := s.clock.Now(); now >= next {
			next = now + interval
			if err := s.lines.Print(numbered(0, "M110 N0")); err != nil {
				return err
			}
			if !noticed && now > start+bootLimit+time.Second {
				noticed = true
				s.notice(fmt.Sprintf("the printer is not ready yet; it has %.0f s to start, or %.0f s to finish a command", longestStart.Seconds(), longestBusy.Seconds()))
			}
		}
		heard := s.lines.Heard()
		r, err := s.listen()
		// The noise of a wrong baud rate is no sign of life.
		if alive := r.text != "" || s.lines.Heard() != heard; alive && limit == bootLimit && (link.Legible(r.text) || !strings.Contains(r.text, "??") && !s.lines.Pending("?")) {
			longest := longestStart
			if r.kind == busy {
				longest = longestBusy // If the last program left it in a G28, a stop would halt it.
			}
			end = max(end, min(s.clock.Now()+limit, start+longest))
		}
		switch {
		case isGRBL(r.text):
			return fmt.Errorf("the firmware on %s is GRBL, not Marlin; start from the preset grbl, whose driver.kind is grbl", s.lines.Name)
		case r.kind == resend || r.kind == unknown:
			rejected = true
		case r.kind == okay && rejected:
			rejected = false
		case r.kind == okay && err == nil:
			// A board that was still starting answers every attempt now.
			if err = s.settle(context.WithoutCancel(ctx), 2*lull); err == nil {
				s.next, s.taken = 1, 0
				return nil
			}
		}
		switch {
		case errors.Is(err, errHalted):
			halt = err // It may be left over from before a restart.
		case errors.Is(err, errReset):
			halt = nil
		case err != nil:
			return err
		}
	}
	return cmp.Or(halt, s.lines.Stranger("Marlin"))
}

// despiteRestarts does work that comes before anything is homed or gripped. A board
// may well answer once and then restart or fall silent, so it is greeted again:
// after a restart for as long as it has to start, and otherwise a few times.
func (s *session) despiteRestarts(ctx context.Context, work func() error) error {
	for restarts, start := 0, s.clock.Now(); ; restarts++ {
		err := work()
		lost := errors.Is(err, errReset) || errors.Is(err, errSilent) || errors.Is(err, errHalted) || errors.Is(err, errNoisy)
		starting := errors.Is(err, errReset) && s.clock.Now() < start+longestStart
		if !lost || errors.Is(err, driver.ErrStopped) || restarts >= mostRestarts && !starting {
			return err
		}
		if again := s.greet(ctx, bootLimit); errors.Is(again, driver.ErrStopped) {
			return again
		} else if again != nil {
			return err
		}
	}
}

// setUp is [session.do] for a command that is part of opening the machine.
func (s *session) setUp(command string) (said []reply, err error) {
	err = s.despiteRestarts(context.Background(), func() error {
		said, err = s.do(context.Background(), command, 0)
		return err
	})
	return said, err
}
