package host

import (
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func policyOf(t *testing.T, thread int) uint32 {
	attributes, err := unix.SchedGetAttr(thread, 0)
	if err != nil {
		t.Fatal(err)
	}
	return attributes.Policy
}

// needRealTime leaves the test on a thread of its own, which ends with it.
func needRealTime(t *testing.T) {
	runtime.LockOSThread()
	if err := setRealTime(true); err != nil {
		t.Skipf("real-time priority is not granted: %v", err)
	}
	t.Cleanup(func() { _ = setRealTime(false) })
}

func TestOnlyTheClocksThreadIsRealTime(t *testing.T) {
	needRealTime(t)
	if NewClock(1); policyOf(t, 0) != unix.SCHED_NORMAL {
		t.Error("with one core, the thread is real-time")
	}
	if NewClock(4); policyOf(t, 0) != unix.SCHED_FIFO {
		t.Error("with four cores, the thread is not real-time")
	}

	// More than Go has idle, so some of these threads are new.
	threads, done := make(chan int), make(chan struct{})
	defer close(done)
	for range 20 {
		go func() {
			runtime.LockOSThread()
			threads <- unix.Gettid()
			<-done
		}()
		if policyOf(t, <-threads) != unix.SCHED_NORMAL {
			t.Fatal("another goroutine's thread is real-time")
		}
	}
	// Even a child that has ended has its policy, until it is waited for.
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^$")
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	if policyOf(t, child.Process.Pid) != unix.SCHED_NORMAL {
		t.Error("a child process is real-time")
	}
	_, _ = child.Process.Kill(), child.Wait()
}

func TestAThreadThatNeverSleepsStepsDownAndComesBack(t *testing.T) {
	needRealTime(t)
	c := NewClock(4)
	c.(*clock).priority.allowance.saved = time.Millisecond
	for policyOf(t, 0) == unix.SCHED_FIFO && c.Now() < 10*time.Second {
		c.SleepUntil(0)
	}
	if policyOf(t, 0) != unix.SCHED_NORMAL {
		t.Fatal("it stayed real-time")
	}
	if slack, err := unix.PrctlRetInt(unix.PR_GET_TIMERSLACK, 0, 0, 0, 0); slack != 1 {
		t.Errorf("its timer slack is %d ns (%v)", slack, err)
	}
	c.SleepUntil(c.Now() + 200*time.Millisecond)
	if c.SleepUntil(0); policyOf(t, 0) != unix.SCHED_FIFO {
		t.Error("it did not come back")
	}
}

func TestTheUnitGrantsThePriority(t *testing.T) {
	for file, before := range map[string]string{"hanoi.service": "LimitRTPRIO=", "hanoi.limits": "rtprio "} {
		text, err := os.ReadFile("../../packaging/" + file)
		if want := before + strconv.Itoa(realTimePriority) + "\n"; !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %q (%v)", file, want, err)
		}
	}
}
