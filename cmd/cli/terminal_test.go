//go:build unix

package cli

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"

	"hanoibot/internal/rigtest"
)

// session is the program running on a pseudo-terminal.
type session struct {
	t        *testing.T
	program  *exec.Cmd
	terminal *os.File
	output   chan string
	unread   string
}

func onTerminal(t *testing.T, args ...string) *session {
	s := &session{t: t, program: exec.CommandContext(t.Context(), "hanoi", args...), output: make(chan string, 1<<16)}
	s.program.Env = append(os.Environ(), "TERM=xterm-256color")
	var err error
	if s.terminal, err = pty.StartWithSize(s.program, &pty.Winsize{Rows: 30, Cols: 100}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.terminal.Close() })
	go func() {
		defer close(s.output)
		for buffer := make([]byte, 4096); ; {
			n, err := s.terminal.Read(buffer)
			if s.output <- string(buffer[:n]); err != nil {
				return
			}
		}
	}()
	return s
}

// expect reads until the text has been shown.
func (s *session) expect(text string) {
	s.t.Helper()
	for giveUp := time.After(time.Minute); ; {
		if _, rest, found := strings.Cut(ansi.Strip(s.unread), text); found {
			s.unread = rest
			return
		}
		select {
		case more, open := <-s.output:
			if s.unread += more; !open {
				s.t.Fatalf("the program ended without %q, after:\n%s", text, ansi.Strip(s.unread))
			}
			// One search covers all that has come, or on a busy host it falls ever further behind.
			for range len(s.output) {
				s.unread += <-s.output
			}
		case <-giveUp:
			s.t.Fatalf("still no %q, after:\n%s", text, ansi.Strip(s.unread))
		}
	}
}

func (s *session) press(keys string) {
	if _, err := s.terminal.WriteString(keys); err != nil {
		s.t.Fatal(err)
	}
}

func exitsWith(t *testing.T, program *exec.Cmd, want int) {
	t.Helper()
	if _ = program.Wait(); program.ProcessState.ExitCode() != want {
		t.Errorf("the program ended with %v, want exit status %d", program.ProcessState, want)
	}
}

func TestProgressBar(t *testing.T) {
	t.Parallel()
	// A dry run is over in a blink on one host and takes minutes on another. Its trace
	// is more than a pipe holds, so this one waits in mid-solve until the pipe is read.
	pipe := filepath.Join(t.TempDir(), "trace")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	s := onTerminal(t, "run", "-n", "3", "--trace", pipe)
	trace := rigtest.Must(os.Open(pipe))
	defer func() { _ = trace.Close() }()
	s.expect("░")
	s.expect("of 7 moves")
	s.expect("left")
	if _, err := io.Copy(io.Discard, trace); err != nil {
		t.Fatal(err)
	}
	s.expect("7 made, 7 expected")
	exitsWith(t, s.program, exitDone)
}

func TestWatchSpeedsUp(t *testing.T) {
	t.Parallel()
	s := onTerminal(t, "run", "--watch", "-n", "6")
	s.expect("space pause")
	// At the machine's own pace this run would outlast expect's patience.
	s.press("++++++++")
	s.expect("63 made, 63 expected")
	exitsWith(t, s.program, exitDone)
}

func TestWatchQuitsFromAPause(t *testing.T) {
	t.Parallel()
	s := onTerminal(t, "run", "--watch", "-c", "pocket")
	s.expect("space pause")
	s.press(" ")
	s.expect("go on")
	s.press("\x03")
	s.expect("Not solved")
	s.expect("interrupted")
	exitsWith(t, s.program, exitFault)
}

func TestCtrlCFinishesTheMove(t *testing.T) {
	t.Parallel()
	program := exec.CommandContext(t.Context(), "hanoi", "run", "--watch", "--json", "-c", "pocket")
	var out strings.Builder
	program.Stdout = &out
	progress, err := program.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := program.Start(); err != nil {
		t.Fatal(err)
	}
	bufio.NewScanner(progress).Scan()
	if err := program.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	_, _ = io.Copy(io.Discard, progress)
	exitsWith(t, program, exitFault)

	var r result
	if err := json.Unmarshal([]byte(out.String()), &r); err != nil {
		t.Fatal(err)
	}
	if r.Solved || r.Moves == 0 || r.Moves >= r.ExpectedMoves || r.HeldDisc != 0 {
		t.Errorf("result = %+v, want some moves made and no disc held", r)
	}
}
