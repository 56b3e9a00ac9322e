package marlin

import (
	"context"
	"errors"
	"fmt"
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
	if _, err = m.setUp(line); errors.Is(err, errUnknown) {
		err = fmt.Errorf("%w; wire the tool to another output, or for M42 build Marlin with DIRECT_PIN_CONTROL", err)
	}
	return tool.OutputFunc(func(ctx context.Context, on bool) error { return m.switchPin(ctx, output, on) }), err
}

// switchPin needs no M400, since Move has returned only on arrival.
func (m *Motion) switchPin(ctx context.Context, output configs.Output, on bool) error {
	line, lag, err := switchLine(output, on)
	if err != nil {
		return err
	}
	if !m.reachable() {
		if !on {
			_ = m.lines.Print(line + "\n") // It may still be able to hear.
			if errors.Is(m.fault, errReset) {
				return nil // The reset has switched the pin off.
			}
		}
		return errors.New("the tool may still be on, since the board does not answer; switch the printer off")
	}
	if _, err := m.do(context.WithoutCancel(ctx), line, 0); err != nil {
		return m.fail(err)
	}
	return driver.Wait(ctx, m.clock, lag)
}

// ProbeTriggered implements [backend.ProbeInput]. M119 lists a probe only if that has an input of its own.
func (m *Motion) ProbeTriggered(ctx context.Context) (bool, error) {
	// An answer has no checksum, so one that is damaged is asked for again.
	for range 3 {
		said, err := m.do(ctx, "M119", 0)
		if err != nil {
			return false, m.fail(err)
		}
		for _, r := range said {
			if r.text == "z_probe: TRIGGERED" || r.text == "z_probe: open" {
				return r.text == "z_probe: TRIGGERED", nil
			}
		}
	}
	return false, errors.New("M119 lists no z_probe, so the grip switch cannot be read; " +
		"build Marlin with FIX_MOUNTED_PROBE on an input of its own, or remove driver.sensor")
}
