//go:build !linux

package emulate

import (
	"context"
	"errors"

	"hanoibot/sim"
	"hanoibot/sim/wire"
)

// Only Linux tells the far end of a pseudo-terminal when a program opens it,
// which is when a board resets.
var errNeedsLinux = errors.New("emulate needs Linux; use run --sim, which runs the same emulator")

// Open fails on this system.
func Open() (*Terminal, error) { return nil, errNeedsLinux }

// Serve fails on this system.
func (*Terminal) Serve(context.Context, *sim.Clock, *wire.Line, int, func(bool)) error {
	return errNeedsLinux
}
