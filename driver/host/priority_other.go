//go:build !linux

package host

import "time"

// priority is left alone here, where there are no pins to step.
type priority struct{}

func newPriority(int) *priority { return nil }

func (*priority) keep(time.Duration) {}
