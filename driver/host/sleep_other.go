//go:build !linux

package host

import "time"

// sleeper needs no precision here, where there are no pins to step.
type sleeper struct{}

func newSleeper() sleeper { return sleeper{} }

func (sleeper) sleep(now, until time.Duration) { time.Sleep(until - now) }
