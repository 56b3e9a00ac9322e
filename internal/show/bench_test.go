package show

import (
	"encoding/json"
	"io/fs"
	"os"
	"runtime"
	"testing"
	"time"

	"hanoibot/internal/rigtest"
)

// BenchmarkThirtyDays runs the desk rig for three hours a day, with a challenge and
// a stop each hour, and a viewer's state each minute. It gives up after five minutes.
func BenchmarkThirtyDays(b *testing.B) {
	heapKB := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1000
	}
	for b.Loop() {
		h, began := newHarness(b, rigtest.Preset("desk"), false), time.Now()
		h.lookEvery = time.Minute
		h.open().idleTick = time.Second // Otherwise the nights take as long to simulate as the days.
		h.set(func(t *Settings) { t.Opens, t.Closes, t.Challenges = "10:00", "13:00", true })
		days := 0
		for ; days < 30 && time.Since(began) < 5*time.Minute; days++ {
			for hour := range 24 {
				_, _ = h.Challenge("visitor", "Ada", at([]string{"A:1 B:2 C:3", "A:3 B:1 C:2"}[hour%2])) // refused if it has one waiting
				h.ok(h.Stop())
				h.ok(h.Clear())
				h.within(59*time.Minute, func() bool { return len(must(json.Marshal(h.State()))) == 0 })
			}
			if days == 0 {
				b.ReportMetric(heapKB(), "kB-day-1")
				b.ReportMetric(float64(runtime.NumGoroutine()), "goroutines-day-1")
			}
		}
		b.ReportMetric(heapKB(), "kB-last-day")
		b.ReportMetric(float64(runtime.NumGoroutine()), "goroutines-last-day")
		counts, bytes := h.State().Counts, int64(0)
		for _, file := range must(fs.ReadDir(os.DirFS(h.dir), ".")) {
			if info, err := file.Info(); err == nil {
				bytes += info.Size()
			}
		}
		b.ReportMetric(float64(bytes)/1000, "kB-on-disk")
		b.ReportMetric(float64(days), "days")
		b.ReportMetric(float64(counts.Moves), "moves")
		equal(b, "faults", counts.Faults, 0)
		h.ok(h.end())
	}
}
