package grbl

import (
	"context"
	"errors"

	"hanoibot/configs"
	"hanoibot/driver/dialect"
	"hanoibot/driver/tool"
)

// Output returns the coolant or the spindle pin, which opening has switched off.
func (m *Motion) Output(output configs.Output) (tool.Output, error) {
	if _, _, err := dialect.Switch(configs.GRBL, output, false); err != nil {
		return nil, err
	}
	return pin{m, output}, nil
}

type pin struct {
	*Motion
	output configs.Output
}

// Set needs no wait of its own: GRBL answers after it has switched the pin.
func (p pin) Set(_ context.Context, on bool) error {
	if p.unreachable {
		_ = p.lines.Print(softReset)
		return errors.New("the tool may still be on, since the board does not answer; switch its supply off")
	}
	if p.needsReset {
		// A board in a hold or an alarm runs no line.
		if err := p.restart(); err != nil {
			return err
		}
	}
	if p.locked && !on {
		return nil // Whatever locked the board switched its pins off.
	}
	line, _, err := dialect.Switch(configs.GRBL, p.output, on)
	if err != nil {
		return err
	}
	// A cup has to be vented even on a board that has not been homed.
	if err := p.unlock(); err != nil {
		return p.fail(err)
	}
	if _, err := p.command(line); err != nil {
		return p.fail(err)
	}
	return nil
}
