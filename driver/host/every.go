package host

import (
	"sync"
	"time"
)

// Every is [Host.Every] in real time, on a goroutine of its own. That goes on
// while the control goroutine waits in the kernel for a port or a disk.
func Every(period time.Duration, f func()) (release func()) {
	ticker, done := time.NewTicker(period), make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		for {
			select {
			case <-ticker.C:
				f()
			case <-done:
				return
			}
		}
	})
	return func() {
		ticker.Stop()
		close(done)
		running.Wait()
	}
}
