// Package sts drives Feetech STS3215 servos on their serial bus.
//
// It writes only the registers from the torque switch to the torque limit, so
// nothing that a servo stores is ever changed.
package sts

import (
	"errors"
	"time"

	"hanoibot/driver"
	"hanoibot/driver/host"
	"hanoibot/driver/link"
)

const (
	// patience covers a USB adapter that holds a reply back for 16 ms.
	patience = 40 * time.Millisecond
	// lull is a silence that shows that no more is coming.
	lull = 3 * time.Millisecond
)

// The ways in which a servo fails to answer.
var (
	errSilent  = errors.New("does not answer")
	errDamaged = errors.New("answers with bad checksums")
	errTwice   = errors.New("answers twice")
)

// Bus is an open adapter.
type Bus struct {
	link  *link.Link
	clock driver.Clock
	baud  int

	out, in []byte
	replies []reply
}

// Open opens the adapter's port.
func Open(h host.Host, port string, baud int) (*Bus, error) {
	l, err := link.Open(h, port, baud)
	if err != nil {
		return nil, err
	}
	return &Bus{link: l, clock: h.Clock, baud: baud}, nil
}

// Close closes the port.
func (b *Bus) Close() error { return b.link.Close() }

// write sets registers. The body has each servo's id, and then so many bytes for it.
func (b *Bus) write(register byte, length int, body []byte) error {
	b.out = appendRequest(b.out[:0], syncWrite, register, length, body)
	return b.link.Send(b.out)
}

// ask reads registers of some servos, and returns the replies that came, which
// last until the next call. If it lingers, it also hears any that were not expected.
func (b *Bus) ask(ids []byte, register byte, length int, linger bool) (replies []reply, damaged int, err error) {
	b.out, b.in = appendRequest(b.out[:0], syncRead, register, length, ids), b.in[:0]
	if err := b.link.Send(b.out); err != nil {
		return nil, 0, err
	}
	var chunk [256]byte
	heard := b.link.Listened()
	end := heard + patience + WireTime(len(ids), b.baud) + link.ByteTime(len(ids)*length, b.baud)
	for b.link.Listened() < end {
		n, err := b.link.Read(chunk[:])
		if err != nil {
			return nil, 0, err
		}
		if n > 0 {
			b.in, heard = append(b.in, chunk[:n]...), b.link.Listened()
		}
		b.replies, damaged = parseReplies(b.replies[:0], b.in, length)
		allCame := len(b.replies)+damaged/(overhead+length) >= len(ids)
		if allCame && (!linger && damaged == 0 || b.link.Listened()-heard >= lull+link.ByteTime(2, b.baud)) {
			break
		}
	}
	return b.replies, damaged, nil
}

// askOne reads one servo's registers, and tries twice.
func (b *Bus) askOne(id int, register byte, length int) (reply, error) {
	failure := errSilent
	for range 2 {
		replies, damaged, err := b.ask([]byte{byte(id)}, register, length, true)
		if err != nil {
			return reply{}, err
		}
		own, count := find(replies, id)
		switch {
		case count == 1:
			return own, nil
		case count > 1:
			failure = errTwice
		case damaged > 0:
			failure = errDamaged
		}
	}
	return reply{}, failure
}

// find returns a servo's last reply, and how many it made.
func find(replies []reply, id int) (last reply, count int) {
	for _, r := range replies {
		if r.id == id {
			last, count = r, count+1
		}
	}
	return last, count
}
