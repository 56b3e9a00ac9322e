package marlin

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"hanoibot/driver/backend"
)

// Marlin spreads the angles from 0° to 180° over these pulses. Only some of its
// boards take a pulse's width instead.
const (
	shortestUS = 544
	longestUS  = 2400
)

// detaching matches the versions that are known to take M280's angle of -1 for
// off. Old ones take it for 0°, which may be past a claw's end stop.
var detaching = regexp.MustCompile(`FIRMWARE_NAME:Marlin (bugfix-)?(2\.[1-9]|[3-9]\.)`)

// bank is the one servo of a claw. Its steps are degrees.
type bank struct {
	board   *Motion
	channel int
	// detaches says that the pulses can be stopped. Before Marlin 2.1 they go on.
	detaches bool
}

func openBank(_ context.Context, on *backend.Session, servos []backend.Servo) (backend.Bank, error) {
	m, ok := on.Motion.(*Motion)
	if !ok {
		return nil, backend.ErrNoBoard
	}
	s := servos[0]
	if shortest, longest := slices.Min(s.Signals), slices.Max(s.Signals); shortest < shortestUS || longest > longestUS {
		return nil, fmt.Errorf("pulses_us goes from %g to %g, and Marlin sends only %d to %d; refit the horn, and measure within those",
			shortest, longest, shortestUS, longestUS)
	}
	said, err := m.setUp(fmt.Sprintf("M280 P%d", s.Channel))
	// A build without servos may say nothing but ok.
	found := slices.ContainsFunc(said, func(r reply) bool { return strings.Contains(r.text, fmt.Sprintf("Servo %d:", s.Channel)) })
	if err == nil && !found || errors.Is(err, errUnknown) {
		return nil, fmt.Errorf("this build of Marlin has no servo %d; correct driver.claw.channel, or build it with NUM_SERVOS %d", s.Channel, s.Channel+1)
	}
	if err == nil {
		said, err = m.setUp("M115")
	}
	if err != nil {
		return nil, err
	}
	b := bank{m, s.Channel, slices.ContainsFunc(said, func(r reply) bool { return detaching.MatchString(r.text) })}
	return b, b.Off()
}

// turn takes 0.3 s on a stock build. It needs no M400, since Move has returned only on arrival.
func (b bank) turn(deg int) error {
	if !b.board.reachable() {
		return b.board.fault
	}
	if _, err := b.board.do(context.Background(), fmt.Sprintf("M280 P%d S%d", b.channel, deg), 0); err != nil {
		return b.board.fail(err)
	}
	return nil
}

func (b bank) Wake(_, step int) (time.Duration, error) { return 0, b.turn(step) }
func (b bank) Send(steps []int) error                  { return b.turn(steps[0]) }
func (b bank) Close() error                            { return b.Off() }

func (b bank) Off() error {
	// A halt ends the pulses.
	if !b.detaches || b.board.haltedByStop() {
		return nil
	}
	return b.turn(-1)
}

// Check has nothing to add: a printer that resets fails its next command.
func (b bank) Check() error { return nil }
