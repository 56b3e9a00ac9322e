// Package tool drives an electromagnet or a vacuum cup through any outputs.
package tool

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"hanoibot/configs"
	"hanoibot/driver"
)

// Output is a wire that is on or off.
type Output interface {
	// Set returns once the wire has really switched, which on some boards is
	// well after they have said so. It sends the change even if ctx has ended;
	// that cuts short only the waiting, with [driver.ErrStopped].
	Set(ctx context.Context, on bool) error
}

// New returns the rig's tool. The outputs start off. Vent is nil for a magnet.
func New(rig configs.Tool, grip, vent Output, clock driver.Clock) (driver.Tool, error) {
	switch {
	case rig.Kind != configs.Magnet && rig.Kind != configs.Vacuum:
		return nil, fmt.Errorf("a tool of the kind %q is not switched on and off; implement driver.Tool for it", rig.Kind)
	case grip == nil:
		return nil, fmt.Errorf("nothing switches the %s; give it an output", rig.Kind)
	case (vent == nil) != (rig.Kind == configs.Magnet):
		return nil, fmt.Errorf("the tool is a %s; give a vent's output to a vacuum tool, and none to a magnet", rig.Kind)
	}
	return &switched{grip: grip, vent: vent, clock: clock, gripRest: rest(rig.GripS), releaseRest: rest(rig.ReleaseS)}, nil
}

func rest(seconds float64) time.Duration {
	return time.Duration(math.Round(seconds * float64(time.Second)))
}

type switched struct {
	grip, vent            Output
	clock                 driver.Clock
	gripRest, releaseRest time.Duration
	// used says that an output may be on, or that the cup may hold a vacuum.
	used bool
}

func (t *switched) Grip(ctx context.Context, _ float64) error {
	t.used = true
	if err := t.grip.Set(ctx, true); err != nil {
		return err
	}
	return driver.Wait(ctx, t.clock, t.gripRest)
}

func (t *switched) Release(ctx context.Context) error {
	err := t.grip.Set(ctx, false)
	if t.vent != nil {
		// Stopping the pump leaves the vacuum in the cup.
		err = errors.Join(err, t.vent.Set(ctx, true))
	}
	if err == nil {
		err = driver.Wait(ctx, t.clock, t.releaseRest)
	}
	if t.vent != nil {
		// The valve's coil is not left on, even by a stop.
		err = errors.Join(err, t.vent.Set(ctx, false))
	}
	t.used = err != nil
	return err
}

func (t *switched) HasSensor() bool { return false }

func (t *switched) Sense(context.Context) (bool, error) { return false, driver.ErrNoSensor }

func (t *switched) Close() error {
	if !t.used {
		return nil
	}
	return t.Release(context.Background())
}

// OutputFunc makes an [Output] of its Set.
type OutputFunc func(ctx context.Context, on bool) error

// Set implements [Output].
func (f OutputFunc) Set(ctx context.Context, on bool) error { return f(ctx, on) }
