package host

import (
	"time"

	"golang.org/x/sys/unix"
)

// sleeper sleeps in the kernel until an absolute time, so that a signal or a
// late start does not lengthen the sleep.
type sleeper struct {
	// start is the kernel's monotonic time when the clock read 0.
	start time.Duration
}

func newSleeper() sleeper { return sleeper{kernelTime(unix.CLOCK_MONOTONIC)} }

// sleep may return early, as it does on a signal. The clock then calls it again.
func (s sleeper) sleep(_, until time.Duration) {
	deadline := unix.NsecToTimespec(int64(s.start + until))
	_ = unix.ClockNanosleep(unix.CLOCK_MONOTONIC, unix.TIMER_ABSTIME, &deadline, nil)
}

func kernelTime(clock int32) time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(clock, &now) // Every Linux has the clocks that are asked for.
	return time.Duration(now.Nano())
}
