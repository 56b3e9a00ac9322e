package marlin

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/driver/backend"
	"hanoibot/driver/tool"
)

// fanLag bounds the time from Marlin's ok to its fan pin's change: it looks at
// the setting every 100 ms, and its software PWM has a period of 131 ms.
const fanLag = 240 * time.Millisecond

func switchLine(output configs.Output, on bool) (line string, lag time.Duration, err error) {
	var onLine, offLine string
	switch {
	case output.Kind == m42:
		onLine, offLine = fmt.Sprintf("M42 P%d S255", output.Pin), fmt.Sprintf("M42 P%d S0", output.Pin)
	case output.Kind != fan:
		return "", 0, fmt.Errorf("a marlin board has no %s output; choose fan or m42", output.Kind)
	case output.Fan == 0:
		onLine, offLine, lag = "M106 S255", "M107", fanLag
	default:
		onLine, offLine, lag = fmt.Sprintf("M106 P%d S255", output.Fan), fmt.Sprintf("M107 P%d", output.Fan), fanLag
	}
	if on {
		return onLine, lag, nil
	}
	return offLine, lag, nil
}

// openOutput returns a fan's or another pin of the board, switched off.
func openOutput(_ context.Context, s *backend.Session, output configs.Output) (tool.Output, error) {
	m, ok := s.Motion.(*Motion)
	if !ok {
		return nil, backend.ErrNoBoard
	}
	line, _, err := switchLine(output, false)
	if err != nil {
		return nil, err
	}
	if _, err = m.do(context.Background(), line, 0); errors.Is(err, errUnknown) {
		err = fmt.Errorf("%w; wire the tool to another output, or for M42 build Marlin with DIRECT_PIN_CONTROL", err)
	}
	return pin{m, output}, err
}

type pin struct {
	*Motion
	output configs.Output
}

// Set needs no M400, since Move has returned only on arrival.
func (p pin) Set(ctx context.Context, on bool) error {
	line, lag, err := switchLine(p.output, on)
	if err != nil {
		return err
	}
	if !p.reachable() {
		if !on {
			_ = p.lines.Print(line + "\n") // It may still be able to hear.
			if errors.Is(p.fault, errReset) {
				return nil // The reset has switched the pin off.
			}
		}
		return errors.New("the tool may still be on, since the board does not answer; switch the printer off")
	}
	if _, err := p.do(context.WithoutCancel(ctx), line, 0); err != nil {
		return p.fail(err)
	}
	return driver.Wait(ctx, p.clock, lag)
}

// detaching matches the versions that are known to take M280's angle of -1 for
// off. Old ones take it for 0°, which may be past a claw's end stop.
var detaching = regexp.MustCompile(`FIRMWARE_NAME:Marlin (bugfix-)?(2\.[1-9]|[3-9]\.)`)

// Servo returns the function that turns one of the board's servos to an angle
// from 0° to 180°, which takes 0.3 s on a stock build. A negative angle stops
// the pulses, or on Marlin before 2.1 leaves them as they are.
func (m *Motion) Servo(channel int) (turn func(deg int) error, err error) {
	said, err := m.do(context.Background(), fmt.Sprintf("M280 P%d", channel), 0)
	// Some versions say this as an error, and others as a remark.
	outOfRange := slices.ContainsFunc(said, func(r reply) bool { return strings.Contains(r.text, "out of range") })
	if outOfRange || errors.Is(err, errUnknown) {
		return nil, fmt.Errorf("this build of Marlin has no servo %d; correct driver.claw.channel, or build it with NUM_SERVOS %d", channel, channel+1)
	}
	if err == nil {
		said, err = m.do(context.Background(), "M115", 0)
	}
	if err != nil {
		return nil, err
	}
	detaches := slices.ContainsFunc(said, func(r reply) bool { return detaching.MatchString(r.text) })
	return func(deg int) error {
		// A halt ends the pulses.
		if deg < 0 && (!detaches || m.haltedByStop()) {
			return nil
		}
		if !m.reachable() {
			return m.fault
		}
		// It needs no M400, since Move has returned only on arrival.
		if _, err := m.do(context.Background(), fmt.Sprintf("M280 P%d S%d", channel, deg), 0); err != nil {
			return m.fail(err)
		}
		return nil
	}, nil
}
