package emulate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/creack/pty"
	"go.bug.st/serial"
	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"hanoibot/sim"
	"hanoibot/sim/wire"
)

// Open makes a terminal that nobody has opened yet.
func Open() (*Terminal, error) {
	board, port, err := pty.Open()
	if err != nil {
		return nil, fmt.Errorf("making a pseudo-terminal: %w", err)
	}
	// Otherwise it would echo the board's words back to the board.
	_, err = term.MakeRaw(int(port.Fd()))
	t := &Terminal{Path: port.Name(), board: board}
	if err = errors.Join(err, port.Close()); err != nil {
		t.Close()
		return nil, fmt.Errorf("setting up %s: %w", t.Path, err)
	}
	return t, nil
}

// Serve passes bytes between the terminal and the line until ctx ends, and keeps
// the clock at real time. It calls look about every millisecond, saying whether
// a program has just closed the terminal.
func (t *Terminal) Serve(ctx context.Context, clock *sim.Clock, line *wire.Line, baud int, look func(hungUp bool)) error {
	fd := int(t.board.Fd())
	if err := unix.SetNonblock(fd, true); err != nil {
		return err
	}
	var port serial.Port
	buffer := make([]byte, 4096)
	for start := time.Now().Add(-clock.Now()); ctx.Err() == nil; {
		events := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
		if _, err := unix.Poll(events, 1); err != nil {
			if errors.Is(err, unix.EINTR) {
				continue
			}
			return err
		}
		clock.SleepUntil(time.Since(start))

		// What a program wrote just before closing still reaches the board.
		n, _ := unix.Read(fd, buffer)
		open := n > 0 || events[0].Revents&unix.POLLHUP == 0
		hungUp := !open && port != nil
		var err error
		switch {
		case open && port == nil:
			if port, err = line.Open(baud); err != nil {
				return err
			}
			err = errors.Join(port.SetReadTimeout(0), relay(port, fd, buffer, n))
		case open:
			err = relay(port, fd, buffer, n)
		case hungUp:
			port, err = nil, port.Close()
		default:
			// Polling a terminal that nobody has open returns at once.
			time.Sleep(time.Millisecond)
		}
		if err != nil {
			return err
		}
		look(hungUp)
	}
	return nil
}

// relay hands the board the buffer's first n bytes, and the program the board's.
func relay(port serial.Port, fd int, buffer []byte, n int) error {
	if _, err := port.Write(buffer[:max(n, 0)]); err != nil {
		return err
	}
	n, err := port.Read(buffer)
	if n > 0 {
		// A program that does not read loses bytes, as it does on a real port.
		_, _ = unix.Write(fd, buffer[:n])
	}
	return err
}
