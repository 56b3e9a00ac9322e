package doctor

import (
	"context"
	"time"

	"hanoibot/driver"
)

const (
	slowestStepsPerS = 250
	// stepTrial is how long each rate is tried.
	stepTrial = 200 * time.Millisecond
)

var triedStepsPerS = [...]int{100000, 70000, 50000, 40000, 30000, 20000, 15000, 10000, 7000, 5000, 3000, 2000, 1500, 1000, 500, slowestStepsPerS}

// StepRate is what a computer was measured to hold.
type StepRate struct {
	// PerS is 0 if it held no rate at all.
	PerS float64
	// WorstDelay is the longest that a step took to be done, from when it was due.
	WorstDelay time.Duration
}

// MeasureStepRate finds the highest of a series of rates at which 99 steps in
// 100 are done before the next is due. The step does the work of one, and must
// move nothing. It takes at most a few seconds.
func MeasureStepRate(ctx context.Context, clock driver.Clock, step func() error) (StepRate, error) {
	for _, perS := range triedStepsPerS {
		interval := time.Second / time.Duration(perS)
		steps, late := int(stepTrial/interval), 0
		rate := StepRate{PerS: float64(perS)}
		due := clock.Now()
		for made := 0; made < steps && late*100 <= steps; made++ {
			if ctx.Err() != nil {
				return StepRate{}, driver.ErrStopped
			}
			due += interval
			clock.SleepUntil(due)
			if err := step(); err != nil {
				return StepRate{}, err
			}
			delay := clock.Now() - due
			if rate.WorstDelay = max(rate.WorstDelay, delay); delay > interval {
				// As in a real stroke, a late step puts off all that follow it.
				late, due = late+1, due+delay
			}
		}
		if late*100 <= steps {
			return rate, nil
		}
	}
	return StepRate{}, nil
}
