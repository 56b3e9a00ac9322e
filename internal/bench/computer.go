package bench

import (
	"context"
	"os"
	"runtime"
	"slices"
	"time"

	"hanoibot/driver"
	"hanoibot/driver/host"
	"hanoibot/internal/control/journal"
	"hanoibot/internal/setup/doctor"
	"hanoibot/planner/puzzle"
)

// Computer measures how punctually this computer could step, and how long the disk
// that holds the folder takes to sync a journal's record. It touches no pin.
func Computer(ctx context.Context, folder string) ([]Figure, error) {
	// Two axes at 5,000 steps a second, for three seconds.
	const steps, period = 30000, 100 * time.Microsecond
	clock := host.NewClock(runtime.NumCPU())
	late := lateness(ctx, clock, steps, period)
	punctual, _ := slices.BinarySearch(late, 50*time.Microsecond+1)

	syncs := make([]time.Duration, 200)
	rate, err := doctor.MeasureStepRate(ctx, clock, func() error { return nil })
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err == nil {
		err = withFolder(folder, func(scratch *journal.Folder) error {
			j := journal.New(scratch)
			defer func() { _ = j.Close() }() // Each record has been waited for.
			state := journal.State{Position: puzzle.Classic(10).From(), Goal: puzzle.Classic(10).To()}
			// The first record also makes the file.
			err := j.Write(state)
			for i := 0; i < len(syncs) && err == nil && ctx.Err() == nil; i++ {
				start := time.Now()
				err = j.Write(state)
				syncs[i] = time.Since(start)
			}
			return err
		})
	}
	if ctx.Err() != nil {
		return nil, driver.ErrStopped
	}
	slices.Sort(syncs)
	return judged([]Figure{
		{Name: "steps_punctual", What: "steps within 50 µs, at 5,000 a second on two axes", Value: 100 * float64(punctual) / steps, Unit: "%", Target: 99, AtLeast: true},
		{Name: "step_late_p99", What: "a step's lateness, 99th percentile", Value: late[steps*99/100].Seconds() * 1e6, Unit: "µs"},
		{Name: "step_late_worst", What: "a step's lateness, worst", Value: late[steps-1].Seconds() * 1e6, Unit: "µs"},
		{Name: "step_rate", What: "the highest step rate held, of those tried", Value: rate.PerS, Unit: "/s"},
		{Name: "sync_median", What: "syncing a record, median", Value: syncs[len(syncs)/2].Seconds() * 1e3, Unit: "ms"},
		{Name: "sync_worst", What: "syncing a record, worst", Value: syncs[len(syncs)-1].Seconds() * 1e3, Unit: "ms"},
	}), err
}

// lateness waits for steps as the step engine does, and returns how late each was, in order of size.
func lateness(ctx context.Context, clock driver.Clock, steps int, period time.Duration) []time.Duration {
	late := make([]time.Duration, steps)
	due := clock.Now()
	for i := 0; i < steps && ctx.Err() == nil; i++ {
		due += period
		clock.SleepUntil(due)
		// A very late step delays the rest, which are not made up in a burst.
		if late[i] = clock.Now() - due; late[i] > period {
			due += late[i]
		}
	}
	slices.Sort(late)
	return late
}
