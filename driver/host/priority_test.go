package host

import (
	"testing"
	"time"

	"pgregory.net/rapid"
)

// live runs a thread under an allowance, a millisecond at a time, and returns
// the processor time that it has had at real-time priority by the end of each.
func live(a *allowance, length time.Duration, busyShare func(now time.Duration) float64) (sums []time.Duration) {
	var used, sum time.Duration
	realTime := a.review(0, 0)
	for now := time.Millisecond; now <= length; now += time.Millisecond {
		busy := time.Duration(busyShare(now) * float64(time.Millisecond))
		if used += busy; realTime {
			sum += busy
		}
		sums = append(sums, sum)
		if a.due(now) {
			realTime = a.review(now, used)
		}
	}
	return sums
}

func TestTheKernelNeverHasCauseToThrottle(t *testing.T) {
	const ms = time.Millisecond
	for _, tc := range []struct {
		name            string
		period, runtime time.Duration
		// No window may hold more than nine tenths of the limit.
		window, limit time.Duration
	}{
		{"the default", 1000 * ms, 950 * ms, 1000 * ms, 950 * ms},
		{"throttling off, which leaves the fair server", 1000 * ms, -time.Microsecond, 1000 * ms, 950 * ms},
		{"the whole period", 1000 * ms, 1000 * ms, 1000 * ms, 950 * ms},
		{"a long period, which also leaves it", 10000 * ms, 9900 * ms, 1000 * ms, 950 * ms},
		{"unreadable", -1, -1, 1000 * ms, 950 * ms},
		{"a small share", 1000 * ms, 300 * ms, 1000 * ms, 300 * ms},
		{"a short period", 200 * ms, 150 * ms, 200 * ms, 150 * ms},
		{"none", 1000 * ms, 0, 1000 * ms, 0},
	} {
		t.Run(tc.name, rapid.MakeCheck(func(t *rapid.T) {
			shares := rapid.SliceOfN(rapid.SampledFrom([]float64{1, 1, 0.9, 0.5, 0}), 1, 8).Draw(t, "shares")
			each := time.Duration(rapid.IntRange(1, 1500).Draw(t, "eachMS")) * ms
			sums := live(newAllowance(tc.period, tc.runtime, 0), 4*time.Second, func(now time.Duration) float64 {
				return shares[int(now/each)%len(shares)]
			})
			for end, span := int(tc.window/ms), int(tc.window/ms); end < len(sums); end++ {
				if had := sums[end] - sums[end-span]; had > tc.limit*9/10 {
					t.Fatalf("the %v up to %d ms held %v at real-time priority", tc.window, end, had)
				}
			}
		}))
	}
}

func TestHowMuchOfTheWorkIsRealTime(t *testing.T) {
	for _, tc := range []struct{ busy, least, most float64 }{{0.1, 1, 1}, {0.7, 1, 1}, {1, 0.68, 0.74}} {
		sums := live(newAllowance(kernelPeriod, kernelRuntime, 0), time.Minute, func(time.Duration) float64 { return tc.busy })
		if got := sums[len(sums)-1].Minutes() / tc.busy; got < tc.least-1e-4 || got > tc.most+1e-4 {
			t.Errorf("with a busy share of %g, %.3f of the work is real-time, want %g to %g", tc.busy, got, tc.least, tc.most)
		}
	}
}

func TestLongArithmeticIsPaidForAndThenForgiven(t *testing.T) {
	a := newAllowance(kernelPeriod, kernelRuntime, 0)
	a.review(0, 0)
	if a.review(time.Minute, time.Minute) || a.review(61*time.Second, time.Minute) || !a.review(62*time.Second, time.Minute) {
		t.Errorf("after a busy minute, real-time priority should come back in the second second: %+v", a)
	}
}
