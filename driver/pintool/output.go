// Package pintool puts a tool's outputs and its grip sensor on GPIO pins.
package pintool

import (
	"context"
	"fmt"

	"periph.io/x/conn/v3/gpio"

	"hanoibot/driver/tool"
)

// NewOutput makes an output of a GPIO pin, and switches it off, since a pin keeps
// whatever level the last program left it at.
func NewOutput(pin gpio.PinOut, activeLow bool) (tool.Output, error) {
	output := pinOutput{pin, activeLow}
	return output, output.Set(context.Background(), false)
}

type pinOutput struct {
	pin       gpio.PinOut
	activeLow bool
}

func (o pinOutput) Set(_ context.Context, on bool) error {
	if err := o.pin.Out(gpio.Level(on != o.activeLow)); err != nil {
		return fmt.Errorf("switching the tool on %s: %w", o.pin.Name(), err)
	}
	return nil
}
