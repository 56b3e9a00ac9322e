//go:build !linux

package host

import (
	"errors"
	"os"
	"time"
)

// Only Linux has pins and buses. Elsewhere there is none to lock, periph opens
// nothing as it starts, and no step needs a priority or an exact sleep.

func lockPart(string, int) (*os.File, error) { return nil, errors.ErrUnsupported }

func chipLabel(*os.File) (string, error) { return "", errors.ErrUnsupported }

func keepingStdin(start func() error) error { return start() }

type priority struct{}

func newPriority(int) *priority { return nil }

func (*priority) keep(time.Duration) {}

func newSleep() func(now, until time.Duration) {
	return func(now, until time.Duration) { time.Sleep(until - now) }
}
