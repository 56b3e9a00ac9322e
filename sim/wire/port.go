package wire

import (
	"errors"
	"syscall"
	"time"

	"go.bug.st/serial"
)

// The library's own errors for these have private fields, so these are its words.
//
//nolint:staticcheck // Capitalised as the library has them.
var (
	errClosed     = errors.New("Port has been closed")
	errBadTimeout = errors.New("Timeout value invalid or not supported")
)

// port is the host's end of a line.
type port struct {
	line    *Line
	baud    int
	timeout time.Duration
	closed  bool // by the host, and not by Unplug

	dtr, rts, boardRuns bool
}

func (p *port) err() error {
	if p.line.port != p {
		return errClosed
	}
	return nil
}

// Read returns (0, nil) when the timeout passes with nothing to read.
func (p *port) Read(buffer []byte) (int, error) {
	l, q := p.line, &p.line.toHost
	giveUp := l.clock.Now() + p.timeout
	if p.timeout < 0 {
		giveUp = l.clock.Now() + time.Hour
	}
	for p.err() == nil {
		now, n := l.clock.Now(), 0
		for ; n < len(buffer) && q.due(now); n++ {
			buffer[n] = q.pop()
		}
		if n > 0 || len(buffer) == 0 {
			return n, nil
		}
		if now >= giveUp {
			if p.timeout < 0 {
				return 0, errors.New("a read with no timeout would block for ever")
			}
			return 0, nil
		}
		// Nothing that is sent from now on can arrive sooner than this.
		wake := min(giveUp, now+max(l.Latency, 100*time.Microsecond))
		if !q.empty() {
			wake = min(giveUp, q.bytes[q.next].at)
		}
		l.clock.SleepUntil(wake)
	}
	return 0, errClosed
}

// Write returns at once, as it does into the kernel's buffer. Every byte waits
// its turn on the wire, however urgent it is.
func (p *port) Write(bytes []byte) (int, error) {
	if p.closed {
		return 0, syscall.EBADF
	}
	if p.err() != nil {
		return 0, syscall.EIO
	}
	l := p.line
	for _, sent := range bytes {
		if b, at, arrives := l.transmit(&l.toDevice, sent, true); arrives {
			l.toDevice.bytes = append(l.toDevice.bytes, timedByte{at, b})
			l.clock.At(at, l.onByte)
		}
	}
	return len(bytes), nil
}

func (p *port) Drain() error {
	p.line.clock.SleepUntil(p.line.toDevice.free)
	return p.err()
}

func (p *port) ResetInputBuffer() error {
	for q := &p.line.toHost; p.err() == nil && q.due(p.line.clock.Now()); {
		q.pop()
	}
	return p.err()
}

func (p *port) SetMode(mode *serial.Mode) error {
	if p.err() == nil {
		p.setBaud(mode.BaudRate)
	}
	return p.err()
}

func (p *port) setBaud(baud int) {
	p.baud = baud
	if p.line.OnBaud != nil {
		p.line.OnBaud(baud)
	}
}

func (p *port) SetReadTimeout(timeout time.Duration) error {
	if timeout < 0 && timeout != serial.NoTimeout {
		return errBadTimeout
	}
	p.timeout = timeout
	return p.err()
}

// Close waits until what was written has gone out, as closing a terminal does on Linux.
func (p *port) Close() error {
	if p.err() == nil && p.Drain() == nil {
		p.line.shut()
	}
	p.closed = true
	return nil
}

// ResetOutputBuffer recalls nothing, since the bytes may be in the adapter already.
func (p *port) ResetOutputBuffer() error { return p.err() }

func (p *port) SetDTR(on bool) error { return p.changeSignals(on, p.rts) }
func (p *port) SetRTS(on bool) error { return p.changeSignals(p.dtr, on) }

func (p *port) changeSignals(dtr, rts bool) error {
	if p.line.OnSignals == nil {
		return syscall.ENOTTY
	}
	if p.err() == nil {
		p.setSignals(dtr, rts)
	}
	return p.err()
}

func (p *port) setSignals(dtr, rts bool) {
	ran := p.boardRuns
	p.dtr, p.rts, p.boardRuns = dtr, rts, p.line.OnSignals == nil || p.line.OnSignals(dtr, rts)
	if p.boardRuns && !ran {
		p.line.device.Opened()
	}
}

// The rest fails as it does on a pseudo-terminal, which a driver has to work on too.

func (p *port) Break(time.Duration) error { return syscall.ENOTTY }

func (p *port) GetModemStatusBits() (*serial.ModemStatusBits, error) { return nil, syscall.ENOTTY }
