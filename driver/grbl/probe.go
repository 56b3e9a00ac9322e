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
	"hanoibot/driver/backend"
	"hanoibot/driver/dialect"
)

// This file is for checking a machine's wiring, before it can be trusted to home.

func describe(_ context.Context, rig *configs.Rig, motion driver.Motion, drives []*backend.Drive) error {
	const directionMask, limitsInverted = 3, 5
	m := motion.(*Motion)
	directions, _ := m.settings.get(directionMask)
	inverted, _ := m.settings.get(limitsInverted)
	for j, d := range drives {
		axis := dialect.Axis(m.caps.Joints[j])
		steps, _ := m.settings.get(stepsPerMM + axis)
		d.SetSteps(steps, fmt.Sprintf("$%d=%%s", stepsPerMM+axis))
		d.IfReversed = func() string {
			// One setting holds every axis, so each fix includes those before it.
			directions = float64(int(directions) ^ 1<<axis)
			return fmt.Sprintf("send $3=%g", directions)
		}
		d.IfStill += ", and $4"
		if !marked(rig.Driver) {
			d.SwitchAt, _, _ = m.settings.homes(axis)
			d.IfInverted = fmt.Sprintf("if all are, send $5=%g, and otherwise move its wire to its other contact", 1-min(1, inverted))
		}
		// A board that has not homed takes itself to be at the top of every axis. Only
		// homing is exempt from soft limits, and switching them off would outlast a crash.
		if soft, _ := m.settings.get(softLimits); soft != 0 {
			d.OnlyDown, d.ToGoUp = "soft limits ($20=1)", "send $20=0 and start again; send $20=1 afterwards"
		}
	}
	return nil
}

// Tripped reads each joint's homing switch. After [Motion.Free] the board is
// locked, and so a switch raises no alarm.
func (m *Motion) Tripped(context.Context) ([]bool, error) {
	if err := m.wake(); err != nil {
		return nil, err
	}
	if _, err := m.status(); err != nil {
		return nil, m.fail(err)
	}
	// The field is there only while some pin is active.
	_, pins, _ := strings.Cut(m.reportLine, "|Pn:")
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
