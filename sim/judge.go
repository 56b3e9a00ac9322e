package sim

import (
	"context"
	"errors"

	"hanoibot/driver"
)

// Judge wraps a driver that reaches this machine through emulators. A crash
// goes unnoticed by that driver, as it would on hardware; the wrapper returns it
// from the call during which it happened.
func (m *Machine) Judge(d driver.Driver) driver.Driver { return judged{d, m} }

type judged struct {
	driver.Driver
	machine *Machine
}

// verdict prefers the crash, since the driver's own error follows from it. Being
// closed does not, though an arm that is switched off may well fall on the set.
func (j judged) verdict(err error) error {
	if j.machine.crash != nil && !errors.Is(err, driver.ErrClosed) {
		return j.machine.crash
	}
	return err
}

func (j judged) Home(ctx context.Context) error {
	err := j.verdict(j.Driver.Home(ctx))
	if err == nil {
		j.machine.trace.begin(j.machine.clock.Now())
	}
	return err
}

func (j judged) Move(ctx context.Context, stroke driver.Stroke) error {
	return j.verdict(j.Driver.Move(ctx, stroke))
}

func (j judged) Grip(ctx context.Context, discDiameterMM float64) error {
	return j.verdict(j.Driver.Grip(ctx, discDiameterMM))
}

func (j judged) Release(ctx context.Context) error { return j.verdict(j.Driver.Release(ctx)) }
func (j judged) Clear(ctx context.Context) error   { return j.verdict(j.Driver.Clear(ctx)) }

func (j judged) Close() error {
	j.machine.ExpectPowerLoss()
	return j.Driver.Close()
}
