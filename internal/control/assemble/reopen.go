package assemble

import (
	"context"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/driver/backend"
	"hanoibot/driver/host"
)

// StaysAtRest reports whether a parked machine is still at its home after its
// motors have been off.
func StaysAtRest(rig *configs.Rig) bool {
	return rig.Driver != nil && backend.Of(rig, rig.Driver.Kind).StaysAtRest
}

// Reopen is Open for hardware that may have run before, and may have been left
// parked. It finds the serial board with the given USB id, wherever that is now,
// and notes the id for the next time.
func Reopen(ctx context.Context, rig *configs.Rig, h host.Host, parked bool, boardID *string) (driver.Driver, error) {
	atRest, ask := parked && StaysAtRest(rig), h.Ask
	h.Ask = func(ctx context.Context, request string) error {
		if atRest {
			atRest = false
			return nil
		}
		return ask(ctx, request)
	}
	if rig.Driver.Port != "" {
		port, id, err := host.FindBoard(rig.Driver.Port, *boardID, h.Notice)
		if err != nil {
			return nil, err
		}
		// The rig itself keeps its port, for the next search to start from.
		rig = new(*rig)
		rig.Driver = new(*rig.Driver)
		rig.Driver.Port, *boardID = port, id
	}
	return Open(ctx, rig, h)
}
