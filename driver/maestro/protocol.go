package maestro

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"hanoibot/driver/link"
)

// stepUS is the unit of a target.
const stepUS = 0.25

// The commands of the compact protocol.
const (
	setTarget   = 0x84
	setSpeed    = 0x87
	setAccel    = 0x89
	getPosition = 0x90
	setTargets  = 0x9F // which a Micro takes for an error
	getErrors   = 0xA1
)

// baudCue is Get Errors for device 12, in the longer protocol. A board on a
// UART finds the baud rate from its first byte.
var baudCue = []byte{0xAA, 12, getErrors &^ 0x80}

// wireTime is how long it takes to send so many servos their targets and read them back.
func wireTime(servos, baud int) time.Duration { return link.ByteTime(6*servos+3, baud) }

func appendCommand(bytes []byte, command byte, channel, value int) []byte {
	return appendValue(append(bytes, command, byte(channel)), value)
}

func appendValue(bytes []byte, value int) []byte {
	return append(bytes, byte(value&0x7F), byte(value>>7&0x7F))
}

var errorNames = [...]string{
	"a framing error (check driver.baud)",
	"a serial overrun (lower driver.baud)",
	"a full receive buffer (stop any other program that uses the port)",
	"a CRC error (turn CRC off in its serial settings)",
	"a protocol error (check driver.channels, the cable and its supply)",
	"a serial timeout (set that to 0 in its serial settings)",
	"a script's stack error (clear its script)",
	"a script's call stack error (clear its script)",
	"a script's program counter error (clear its script)",
}

var errGarbled = errors.New("its reply makes no sense")

// report is the answer to a Get Position for each of some channels, and then Get Errors.
type report struct {
	positions []int
	errorBits int
}

// parse reads a reply. Unlike a command's values, its words use all eight bits.
func (r *report) parse(reply []byte, channels int) error {
	if len(reply) != 2*channels+2 {
		return errGarbled
	}
	r.positions = r.positions[:0]
	for ; len(reply) > 2; reply = reply[2:] {
		r.positions = append(r.positions, int(reply[0])|int(reply[1])<<8)
	}
	if r.errorBits = int(reply[0]) | int(reply[1])<<8; r.errorBits>>len(errorNames) != 0 {
		return errGarbled
	}
	return nil
}

func (r *report) err() error {
	if r.errorBits == 0 {
		return nil
	}
	var names []string
	for bit, name := range errorNames {
		if r.errorBits>>bit&1 == 1 {
			names = append(names, name)
		}
	}
	return fmt.Errorf("the Maestro reports %s; an error switches its outputs off, so the arm may have fallen. "+
		"If it has not, the reply was garbled; check the cable", strings.Join(names, " and "))
}
