// Package maestro drives servos and digital outputs on a Pololu Maestro.
//
// The board acknowledges nothing, and holds each target to its own limits in
// silence, so whatever is sent is also read back.
package maestro

import (
	"context"
	"errors"
	"fmt"
	"time"

	"hanoibot/driver"
	"hanoibot/driver/host"
	"hanoibot/driver/link"
)

const (
	// patience covers a USB adapter that holds a reply back for 16 ms.
	patience = 50 * time.Millisecond
	// update is how long a new target may take to show as the position.
	update = 25 * time.Millisecond

	microChannels = 6
)

var errSilent = errors.New("it does not answer")

// Board is an open Maestro.
type Board struct {
	link *link.Link
	baud int
	mini bool

	out, in []byte
	report  report
	// asking is true between a request and its reply, and after a panic there.
	asking bool
}

// Open finds a Maestro, and clears its old errors.
func Open(ctx context.Context, h host.Host, port string, baud int) (*Board, error) {
	l, err := link.Open(h, port, baud)
	if err != nil {
		return nil, err
	}
	b := &Board{link: l, baud: baud}
	if err := b.greet(ctx); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return b, nil
}

func (b *Board) greet(ctx context.Context) error {
	if err := b.link.Send(baudCue); err != nil {
		return err
	}
	if err := b.discard(patience + link.ByteTime(len(baudCue)+2, b.baud)); err != nil {
		return err
	}
	if ctx.Err() != nil {
		return driver.ErrStopped
	}
	err := b.ask(nil)
	switch {
	case errors.Is(err, errSilent):
		return fmt.Errorf("no Maestro answers on %s; in its factory mode it ignores USB, so choose \"USB Dual Port\" without CRC "+
			"in the Maestro Control Center, and make driver.port its Command Port and not its TTL Port", b.link.Name)
	case errors.Is(err, errGarbled):
		return fmt.Errorf("what answers on %s is not a Maestro; make driver.port its Command Port, and check driver.baud", b.link.Name)
	}
	return err
}

// CheckChannels fails unless the board has so many channels. Until it has
// passed, the board is sent only what the smallest model understands.
func (b *Board) CheckChannels(channels int) error {
	first, last := []int{0}, []int{channels - 1}
	err := b.read(last)
	if err == nil {
		b.mini = channels > microChannels
		return nil
	}
	// A bad cable or supply spoils an answer too. Only a smaller board goes on to
	// answer for its first channel, and again not for the last.
	if channels <= microChannels || b.read(first) != nil {
		return err
	}
	if again := b.read(last); again == nil || errors.Is(again, link.ErrGone) {
		return err
	}
	return fmt.Errorf("the Maestro does not give the position of channel %d; correct driver.channels, which is %d", channels-1, channels)
}

// Close closes the port.
func (b *Board) Close() error { return b.link.Close() }

// read fills in the report, and fails if the board has had an error.
func (b *Board) read(channels []int) error {
	if err := b.ask(channels); err != nil {
		return b.explain(err)
	}
	return b.report.err()
}

func (b *Board) explain(err error) error {
	if err == nil || errors.Is(err, link.ErrGone) {
		return err
	}
	return fmt.Errorf("the Maestro on %s is lost, as %w; check its cable and its supply", b.link.Name, err)
}

// ask tries twice, since one byte lost on the wire spoils a reply.
func (b *Board) ask(channels []int) error {
	if b.asking {
		// Replies have no framing, so the rest of the last would be read as this one.
		if err := b.discard(patience); err != nil {
			return err
		}
	}
	b.asking = true
	err := b.askOnce(channels)
	b.asking = false
	if err == nil || errors.Is(err, link.ErrGone) {
		return err
	}
	// Reading the errors cleared them, and they may be all that arrived: a
	// damaged request is an error itself, and gets no answer.
	var earlier report
	if n := len(b.in); n%2 != 0 || n == 0 || earlier.parse(b.in[n-2:], 0) != nil {
		earlier.errorBits = 0
	}
	if err := b.discard(patience); err != nil {
		return err
	}
	err = b.askOnce(channels)
	b.report.errorBits |= earlier.errorBits
	return err
}

func (b *Board) askOnce(channels []int) error {
	b.out, b.in = b.out[:0], b.in[:0]
	for _, channel := range channels {
		b.out = append(b.out, getPosition, byte(channel))
	}
	if err := b.link.Send(append(b.out, getErrors)); err != nil {
		return err
	}
	var chunk [64]byte
	end := b.link.Listened() + patience + 2*WireTime(len(channels), b.baud)
	for len(b.in) < 2*len(channels)+2 && b.link.Listened() < end {
		n, err := b.link.Read(chunk[:])
		if err != nil {
			return err
		}
		b.in = append(b.in, chunk[:n]...)
	}
	if len(b.in) == 0 {
		return errSilent
	}
	return b.report.parse(b.in, len(channels))
}

func (b *Board) discard(d time.Duration) error {
	var chunk [64]byte
	for end := b.link.Listened() + d; b.link.Listened() < end; {
		if _, err := b.link.Read(chunk[:]); err != nil {
			return err
		}
	}
	return nil
}

// confirm reads the channels, and once more after the board's next update if they are not as expected.
func (b *Board) confirm(channels []int, expected func(positions []int) error) error {
	if err := b.read(channels); err != nil || expected(b.report.positions) == nil {
		return err
	}
	if err := b.discard(update); err != nil {
		return err
	}
	if err := b.read(channels); err != nil {
		return err
	}
	return expected(b.report.positions)
}
