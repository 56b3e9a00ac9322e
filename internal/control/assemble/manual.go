package assemble

import (
	"context"
	"errors"
	"sync"

	"hanoibot/configs"
	"hanoibot/driver/host"
	"hanoibot/driver/servo"
)

// OpenManual connects to a rig's servos alone, and leaves them off. The function
// switches everything off and closes it, however often it is called.
func OpenManual(ctx context.Context, rig *configs.Rig, h host.Host) (*servo.Manual, func() error, error) {
	m := newMachine(rig, h)
	var err error
	if claw := rig.Driver.Claw; claw != nil && claw.Kind == configs.Marlin {
		err = m.openMotion(ctx)
	}
	var manual *servo.Manual
	if err == nil {
		manual, err = servo.OpenManual(ctx, m.carriers)
	}
	if err != nil {
		return nil, nil, errors.Join(err, m.Close())
	}
	return manual, sync.OnceValue(func() error { return errors.Join(manual.Off(), m.Close()) }), nil
}
