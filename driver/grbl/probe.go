package grbl

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/driver/dialect"
)

// This file is for checking a machine's wiring, before it can be trusted to home.

// Setting is one of the board's numbered settings, as it was listed on connecting.
func (m *Motion) Setting(number int) (value float64, stated bool) { return m.settings.get(number) }

// SwitchEnd is the end of its travel towards which the board homes a joint.
func (m *Motion) SwitchEnd(joint int) configs.End {
	end, _, _ := m.settings.homes(dialect.Axis(m.caps.Joints[joint]))
	return end
}

// Tripped reads each joint's homing switch. After [Motion.Free] the board is
// locked, and so a switch raises no alarm.
func (m *Motion) Tripped(context.Context) ([]bool, error) {
	if err := m.wake(); err != nil {
		return nil, err
	}
	var line string
	seen, err := m.reports, m.ask()
	for err == nil && m.reports == seen {
		line, err = m.watch(heartbeat)
	}
	if err != nil {
		return nil, m.fail(err)
	}
	// The field is there only while some pin is active.
	_, pins, _ := strings.Cut(line, "|Pn:")
	pins, _, _ = strings.Cut(pins, "|")
	var tripped []bool
	for _, joint := range m.caps.Joints {
		tripped = append(tripped, strings.Contains(pins, dialect.Letter(joint)))
	}
	return tripped, nil
}

// Nudge moves one joint from wherever it is, and loses the position. It is a
// jog, which soft limits refuse without an alarm.
func (m *Motion) Nudge(ctx context.Context, joint int, distanceMM, speedMMPerS float64) error {
	m.certainty = driver.Unknown
	if err := m.wake(); err != nil {
		return err
	}
	return m.guard(func() error { return m.jog(ctx, joint, distanceMM, speedMMPerS) })
}

func (m *Motion) jog(ctx context.Context, joint int, distanceMM, speedMMPerS float64) error {
	err := m.unlock()
	if err == nil {
		_, err = m.command("$J=G91 G21 " + dialect.Letter(m.caps.Joints[joint]) + dialect.Number(distanceMM) + " " + dialect.Feed(60*speedMMPerS))
	}
	if errors.Is(err, errRefused) {
		return fmt.Errorf("%w; soft limits mean nothing before homing, so if $20 is 1, set it to 0 for this check", err)
	}
	start, takes := m.clock.Now(), time.Duration(math.Abs(distanceMM)/speedMMPerS*float64(time.Second))
	for err == nil {
		if ctx.Err() != nil {
			return m.fail(driver.ErrStopped)
		}
		seen := m.reports
		_, err = m.watch(heartbeat / 2) // Only a report shows that a jog has ended.
		switch spent := m.clock.Now() - start; {
		case err != nil || m.reports == seen:
		case m.report.is("Idle"):
			// Some boards report once more before they start.
			if spent > takes/2 {
				return nil
			}
		case !m.report.moving():
			err = stateError(m.report)
		case spent > 2*takes+5*time.Second:
			err = errors.New("GRBL does not finish a short jog; check its speeds and accelerations")
		}
	}
	return m.fail(err)
}
