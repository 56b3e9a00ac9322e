// Package service tells systemd how a show is doing. Anywhere else it does nothing.
package service

import (
	"fmt"
	"io"
	"runtime/pprof"
	"sync/atomic"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"
)

// looksPerTimeout lets a few looks find nothing before the watchdog bites.
const looksPerTimeout = 5

// Service is a running program, as its service manager sees it.
type Service struct{ stopping atomic.Bool }

// New feeds the watchdog for as long as the program runs, but only when
// progressed reports that its work has gone on since the last call. A hang is
// described in the log.
func New(progressed func() bool, log io.Writer) *Service {
	s := new(Service)
	if timeout, _ := daemon.SdWatchdogEnabled(false); timeout > 0 {
		// Nothing waits for this, since a manager that does not read would hold it up.
		go s.feed(timeout, progressed, log)
	}
	return s
}

func (s *Service) feed(timeout time.Duration, progressed func() bool, log io.Writer) {
	misses := 0
	for range time.Tick(timeout / looksPerTimeout) {
		if !progressed() {
			if misses++; misses == looksPerTimeout-1 {
				// The watchdog's SIGKILL leaves no trace of where the work hung.
				_, _ = fmt.Fprintln(log, "hanoi: the control loop has hung, and the watchdog is about to end it")
				_ = pprof.Lookup("goroutine").WriteTo(log, 2)
			}
			continue
		}
		misses = 0
		state := daemon.SdNotifyWatchdog
		if s.stopping.Load() {
			// The last move may be a slow one, and cutting it short would drop its disc.
			state += fmt.Sprintf("\nEXTEND_TIMEOUT_USEC=%d", timeout.Microseconds())
		}
		notify(state)
	}
}

// Ready says that the program has started, with a line for "systemctl status".
func (*Service) Ready(status string) { notify(daemon.SdNotifyReady + "\nSTATUS=" + status) }

// Stopping has the manager wait for the program's end, for as long as its work goes on.
func (s *Service) Stopping() { s.stopping.Store(true) }

// notify has nobody to tell of a failure. The manager notices the silence.
func notify(state string) { _, _ = daemon.SdNotify(false, state) }
