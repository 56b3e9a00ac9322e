package sim

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func TestAlarmsRingByTimeAndThenInTheOrderGiven(t *testing.T) {
	type rung struct {
		at     time.Duration
		number int
	}
	var clock Clock
	var got, want []rung
	random := rand.New(rand.NewPCG(1, 2))
	var set func()
	set = func() {
		// So few times make many ties.
		r := rung{clock.Now() + time.Duration(random.IntN(20)), len(want)}
		want = append(want, r)
		clock.At(r.at, func() {
			got = append(got, rung{clock.Now(), r.number})
			if random.IntN(3) == 0 {
				set()
			}
		})
	}
	for most := range 200 {
		for range random.IntN(most + 1) {
			set()
		}
		clock.SleepUntil(clock.Now() + time.Duration(random.IntN(20)))
	}
	clock.SleepUntil(time.Hour)

	slices.SortStableFunc(want, func(a, b rung) int { return cmp.Compare(a.at, b.at) })
	if !slices.Equal(got, want) {
		t.Errorf("%d alarms were set and %d rang, and not each in its turn", len(want), len(got))
	}
}

// A serial line sets an alarm for each byte of a write, while a motor ticks.
func BenchmarkClockDuringALongWrite(b *testing.B) {
	var clock Clock
	clock.Every(time.Millisecond, func() {})
	for b.Loop() {
		at := clock.Now()
		for range 128 {
			at += 87 * time.Microsecond
			clock.At(at, func() {})
		}
		clock.SleepUntil(at)
	}
}
