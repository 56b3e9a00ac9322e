package host

import (
	"time"

	"golang.org/x/sys/unix"
)

// newSleep returns a sleep for a clock that reads 0 now. It sleeps in the kernel
// until an absolute time, so that a late start does not lengthen it. It may
// return early, as it does on a signal, and the clock then calls it again.
func newSleep() func(now, until time.Duration) {
	start := kernelTime(unix.CLOCK_MONOTONIC)
	return func(_, until time.Duration) {
		deadline := unix.NsecToTimespec(int64(start + until))
		_ = unix.ClockNanosleep(unix.CLOCK_MONOTONIC, unix.TIMER_ABSTIME, &deadline, nil)
	}
}

func kernelTime(clock int32) time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(clock, &now) // Every Linux has the clocks that are asked for.
	return time.Duration(now.Nano())
}
