package assemble

import (
	"cmp"
	"context"
	"fmt"

	"hanoibot/configs"
	"hanoibot/driver/backend"
	"hanoibot/driver/pintool"
	"hanoibot/driver/servo"
	"hanoibot/driver/tool"
)

// openTool keeps whatever part of the tool can let go of a disc, even if it fails.
func (m *machine) openTool(ctx context.Context) error {
	open := m.openSwitched
	if m.rig.Driver.Claw != nil {
		open = m.openClaw
	}
	sensor := m.rig.Driver.Sensor
	if err := open(ctx); err != nil || sensor == nil || sensor.Kind != configs.GPIOSensor {
		return err
	}
	pin, err := m.host.Ports.Pin(sensor.Pin)
	if err == nil {
		m.tool, err = pintool.WithSensor(m.tool, pin, sensor.NormallyClosed, m.host.Clock)
	}
	if err != nil {
		return fmt.Errorf("driver.sensor: %w", err)
	}
	return nil
}

func (m *machine) openClaw(ctx context.Context) error {
	claw, err := servo.OpenClaw(ctx, m.session)
	if err != nil {
		return fmt.Errorf("driver.claw: %w", err)
	}
	m.tool, m.claw = claw, claw
	return nil
}

func (m *machine) openSwitched(ctx context.Context) (first error) {
	open := func(key string, output *configs.Output) tool.Output {
		if output == nil {
			return nil
		}
		opened, err := m.openOutput(ctx, *output)
		if err != nil {
			first = cmp.Or(first, fmt.Errorf("%s: %w", key, err))
			// A cup's other output still has to work.
			return tool.OutputFunc(func(context.Context, bool) error { return nil })
		}
		return opened
	}
	d := m.rig.Driver
	var err error
	m.tool, err = tool.New(m.rig.Tool, open("driver.grip", &d.Grip), open("driver.vent", d.Vent), m.host.Clock)
	return cmp.Or(first, err)
}

// openOutput switches it off.
func (m *machine) openOutput(ctx context.Context, output configs.Output) (tool.Output, error) {
	if output.Kind != configs.GPIOOutput {
		return backend.Of(m.rig, m.rig.Driver.OutputOwner(output.Kind)).OpenOutput(ctx, m.session, output)
	}
	pin, err := m.host.Ports.Pin(output.Pin)
	if err != nil {
		return nil, err
	}
	return pintool.NewOutput(pin, output.ActiveLow)
}
