package host

import (
	"os"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// realTimePriority is below the kernel's interrupt threads, at 50, on which the
// buses depend. The packaged unit's LimitRTPRIO grants it.
const realTimePriority = 10

// priority puts the calling thread, and no other, ahead of other programs as far
// as its privileges go: at real-time priority within its allowance, and else at nice -20.
type priority struct {
	// allowance is nil for a thread that is never real-time.
	allowance *allowance
}

func newPriority(cores int) *priority {
	p := new(priority)
	_ = unix.Setpriority(unix.PRIO_PROCESS, unix.Gettid(), -20)
	_ = setRealTime(false)
	// Go's runtime waits for its other threads by yielding, which from a real-time
	// thread gives them nothing. With one core they would have nowhere else to run,
	// and all would stand still until the kernel stepped in, most of a second later.
	if cores > 1 {
		p.allowance = newAllowance(microsecondSysctl("sched_rt_period_us"), microsecondSysctl("sched_rt_runtime_us"), threadTime())
		p.review(0)
	}
	return p
}

// keep has to be called often.
func (p *priority) keep(now time.Duration) {
	if p.allowance != nil && p.allowance.due(now) {
		p.review(now)
	}
}

func (p *priority) review(now time.Duration) {
	was := p.allowance.realTime
	if is := p.allowance.review(now, threadTime()); is != was && setRealTime(is) != nil && is {
		p.allowance = nil // The privilege is not there.
	}
}

// setRealTime leaves the thread's nice value as it is, so going back needs no
// privilege. Nothing that the thread starts inherits either.
func setRealTime(on bool) error {
	policy, level := unix.SCHED_NORMAL, int32(0)
	if on {
		policy, level = unix.SCHED_FIFO, realTimePriority
	}
	_, _, errno := unix.RawSyscall(unix.SYS_SCHED_SETSCHEDULER, 0, uintptr(policy|unix.SCHED_RESET_ON_FORK), uintptr(unsafe.Pointer(&level)))
	// An ordinary thread may be woken 50 µs late to save power, and a change of
	// policy can bring that back. Where this fails, steps are only that much less even.
	_ = unix.Prctl(unix.PR_SET_TIMERSLACK, 1, 0, 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}

func threadTime() time.Duration { return kernelTime(unix.CLOCK_THREAD_CPUTIME_ID) }

// microsecondSysctl is negative for one that cannot be read.
func microsecondSysctl(name string) time.Duration {
	text, _ := os.ReadFile("/proc/sys/kernel/" + name)
	microseconds, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil {
		return -1
	}
	return time.Duration(microseconds) * time.Microsecond
}
