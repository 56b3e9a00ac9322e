package source

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"time"
)

var errEndless = fmt.Errorf("it sent %d MiB without a whole JPEG frame; check that it sends MJPEG, or lower its resolution", maxBytes>>20)

// readStream delivers the JPEG frames in a stream, with or without headers between them.
//
// Frames can queue on their way here, so a frame's arrival says little. But a
// queue is sent without a break, and so a pause shows that nothing was waiting.
func readStream(stream io.Reader, now func() time.Duration, deliver func(arrival)) error {
	const shortestPause = 4 * time.Millisecond
	timed := &timedReader{Reader: stream, now: now}
	frames := bufio.NewReaderSize(timed, 64<<10)
	var stamps senderClock
	for previous, emptied := unknown, unknown; ; {
		timed.longestWait = 0
		before, frame, err := nextFrame(frames)
		if err != nil {
			return err
		}
		arrived := now()
		// The short waits between the packets of a link that is full are no pause.
		if timed.longestWait >= max(shortestPause, (arrived-previous)/4) {
			emptied = previous
		}
		deliver(arrival{frame, Decode, min(emptied, stamps.sentAt(before, arrived))})
		previous = arrived
	}
}

type timedReader struct {
	io.Reader
	now         func() time.Duration
	longestWait time.Duration
}

func (r *timedReader) Read(p []byte) (int, error) {
	start := r.now()
	n, err := r.Reader.Read(p)
	r.longestWait = max(r.longestWait, r.now()-start)
	return n, err
}

// timestampHeader is in the streams of ustreamer and mjpg-streamer, in seconds on their own clock.
var timestampHeader = regexp.MustCompile(`(?i)\nX-Timestamp: *(\d{1,10}\.\d+)`)

// senderClock finds how far a stream has fallen behind its quickest frame.
type senderClock struct {
	stampS float64
	sent   time.Duration
}

// sentAt puts a frame's timestamp on our clock. Without one, it returns the frame's arrival.
func (c *senderClock) sentAt(headers []byte, arrived time.Duration) time.Duration {
	const mostDrift = 1.0005
	found := timestampHeader.FindSubmatch(headers[:min(len(headers), 1024)])
	if found == nil {
		return arrived
	}
	stampS, _ := strconv.ParseFloat(string(found[1]), 64) // The pattern admits only numbers.
	if passedS := stampS - c.stampS; c.stampS > 0 && passedS > 0 && passedS < reopenAfter.Seconds() {
		arrived = min(arrived, c.sent+time.Duration(passedS*mostDrift*float64(time.Second)))
	}
	c.stampS, c.sent = stampS, arrived
	return arrived
}

// nextFrame returns a JPEG as soon as its last byte is in, and what came before it.
// It steps over segments, since a thumbnail in one has a start and an end of its own.
func nextFrame(stream *bufio.Reader) (before, frame []byte, err error) {
	var data []byte
	for start := -1; len(data) <= maxBytes; {
		piece, err := stream.ReadSlice(0xff)
		if data = append(data, piece...); errors.Is(err, bufio.ErrBufferFull) {
			continue
		} else if err != nil {
			return nil, nil, err
		}
		next, err := stream.Peek(1)
		if err != nil {
			return nil, nil, err
		}
		switch marker := next[0]; {
		case marker == startOfImage: // Any frame before it was cut short.
			start = len(data) - 1
		case start < 0:
		case marker == endOfImage:
			_, _ = stream.Discard(1) // It has been peeked at.
			return data[:start], append(slices.Clone(data[start:]), marker), nil
		case hasLength(marker):
			if next, err = stream.Peek(3); err != nil {
				return nil, nil, err
			}
			end := len(data)
			data = append(data, make([]byte, 1+int(next[1])<<8+int(next[2]))...)
			if _, err := io.ReadFull(stream, data[end:]); err != nil {
				return nil, nil, err
			}
		}
	}
	return nil, nil, errEndless
}
