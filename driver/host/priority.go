package host

import "time"

// Linux keeps a part of each processor for ordinary threads, and takes it in one
// piece from a real-time thread that has left none: by default, 50 ms in a second.
// A motor at speed loses steps in such a halt. Kernels before 6.12 go by the
// sysctls sched_rt_period_us and sched_rt_runtime_us. Later ones have a "fair
// server" with these same figures, which the sysctls do not switch off.
const kernelPeriod, kernelRuntime = time.Second, 950 * time.Millisecond

// allowance rations a thread's processor time at real-time priority, so that the
// kernel never has cause to halt it. It is needed because the clock spins, and
// at some 6,000 steps a second no longer sleeps at all.
//
// The thread earns three quarters of the kernel's share as time passes, and may
// save up a tenth of the kernel's runtime. So it uses about 85% of that runtime
// at most, in any one period.
type allowance struct {
	share       float64
	most, saved time.Duration
	realTime    bool
	// at is the time of the last review, and used the thread's processor time then.
	at, used time.Duration
}

// newAllowance takes the two sysctls, and follows them only where they are stricter than the default.
func newAllowance(period, runtime, used time.Duration) *allowance {
	if period <= 0 || runtime < 0 {
		period, runtime = kernelPeriod, kernelRuntime
	}
	share := min(float64(runtime)/float64(period), float64(kernelRuntime)/float64(kernelPeriod))
	most := min(runtime, kernelRuntime) / 10
	return &allowance{share: share * 3 / 4, most: most, saved: most, used: used}
}

// due reports whether it is time for a review.
func (a *allowance) due(now time.Duration) bool { return now-a.at >= a.most/20 }

// review says whether the thread is to be real-time from now on. One that has
// run out saves up in full first, so that its priority does not flutter.
func (a *allowance) review(now, used time.Duration) (realTime bool) {
	a.saved += time.Duration(a.share * float64(now-a.at))
	if a.realTime {
		a.saved -= used - a.used
	}
	// Long arithmetic between two reviews is forgiven once the kernel has forgotten it.
	a.saved = min(max(a.saved, -kernelRuntime), a.most)
	a.at, a.used = now, used
	a.realTime = a.saved > 0 && (a.realTime || a.saved == a.most)
	return a.realTime
}
