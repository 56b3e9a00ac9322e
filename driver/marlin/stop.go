package marlin

import (
	"context"
	"errors"
	"time"
)

const (
	// quickStop acts at once only without a line number, and only while the
	// board's queue has room. So one command at a time is left unanswered.
	quickStop = "M410\n"
	// quickStopTakes is the time for which a quick stop, heard early and then
	// again in its turn, keeps the board from answering.
	quickStopTakes = 2 * time.Second
	// aftermath covers what version 1.1.6 does once it has answered a quick stop:
	// it drops every move for half a second, and then switches its motors off.
	aftermath = 700 * time.Millisecond
)

var errNoStop = errors.New("this build of Marlin does not stop a move on M410, so Stop would have to wait for a whole move or homing to end; " +
	"flash a build that has M410, as stock Marlin does")

// stop ends all motion at once. It returns when the board has answered
// everything, holds its motors, and would make a move again.
func (s *session) stop(times int) error {
	for range times {
		s.freed = false
		if err := s.lines.Print(quickStop); err != nil {
			return err
		}
		// What is left of a G28 is at most a slow touch of its switch.
		x := exchange{session: s, command: probe, takes: quickStopTakes + 3*time.Second, fenced: true}
		if _, err := x.run(context.Background()); err != nil {
			return err
		}
	}
	for end := s.lines.Listened() + aftermath; !s.freed && s.lines.Listened() < end; {
		if _, err := s.listen(); err != nil {
			return err
		}
	}
	_, err := s.do(context.Background(), "M17 X Y Z", 0)
	return err
}

// proveStop refuses a board whose stop does nothing. No query reveals that, and old builds
// say ok to any M code. So it stops a slow, short lift, mostly before that has begun.
func (m *Motion) proveStop(ctx context.Context) error {
	const trialMM, trialMMPerS = 0.5, 0.2
	if m.stopProven {
		return nil
	}
	fromMM, err := m.countedHeight(ctx)
	if err != nil {
		return err
	}
	trial := relativeSteps(m.lift(), trialMM, trialMMPerS, 0)
	if err := m.run(ctx, trial[:len(trial)-1]); err != nil {
		return err
	}
	if err := m.stop(1); err != nil {
		return err
	}
	toMM, err := m.countedHeight(ctx)
	if err != nil {
		return err
	}
	if m.stopProven = toMM-fromMM < 0.9*trialMM; m.stopProven {
		return nil
	}
	return errors.Join(errNoStop, m.run(ctx, relativeSteps(m.lift(), -trialMM, m.lift().SpeedPerS, over(m.lift(), trialMM, trialMMPerS))))
}
