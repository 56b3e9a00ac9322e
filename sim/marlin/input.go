package marlin

import (
	"bytes"
	"slices"
	"strings"
)

// This file takes bytes from the port to the command queue.

const (
	receiveBytes = 127 // a ring of 128, with one place kept free
	queueLines   = 4
	lineBytes    = 95
)

type input struct {
	received []byte
	// line is a C string. Its text outlasts its newline, until the next line overwrites it.
	line              [lineBytes + 1]byte
	length            int
	skipping, escaped bool
	lastNumber        int
	// queue holds the command that is running, and those behind it.
	queue []string

	// urgent is the start of the line as the emergency parser sees it.
	urgent []byte
}

// receive is the port's interrupt. A byte that finds no room is lost.
func (b *Board) receive(c byte) {
	b.activeAt = b.clock.Now()
	if len(b.received) < receiveBytes {
		b.received = append(b.received, c)
	}
	if !b.config.EmergencyParser {
		return
	}
	if c != '\n' && c != '\r' {
		if len(b.urgent) < lineBytes {
			b.urgent = append(b.urgent, c)
		}
		return
	}
	// It checks neither the line's number nor its checksum.
	line := bytes.TrimLeft(b.urgent, " ")
	if len(line) > 0 && line[0] == 'N' {
		line = bytes.TrimLeft(line[1:], "0123456789- ")
	}
	b.urgent = b.urgent[:0]
	b.actEarly(string(line))
}

// actEarly carries out a stop ahead of the queue, and reports whether the line was one.
func (b *Board) actEarly(line string) bool {
	switch {
	case strings.HasPrefix(line, "M112"):
		b.runStepper()
		b.kill("M112 Shutdown", true)
	case strings.HasPrefix(line, "M410") && !b.config.NoQuickStop:
		b.runStepper()
		b.quickStop()
	default:
		return false
	}
	return true
}

// readLines drains the receive buffer for as long as the queue has room.
func (b *Board) readLines() {
	for len(b.received) > 0 && len(b.queue) < queueLines && !b.deaf && b.haltedAt == never {
		c := b.received[0]
		b.received = slices.Delete(b.received, 0, 1)
		if c == '\n' || c == '\r' {
			b.endLine()
		} else {
			b.addToLine(c)
		}
	}
}

func (b *Board) addToLine(c byte) {
	escaped := b.escaped
	b.escaped = false
	switch {
	case b.skipping:
	case c == '\\' && !escaped:
		b.escaped = true
	case c == ';' && !escaped:
		b.skipping = true
	case c == '\b':
		b.length = max(0, b.length-1)
	default:
		b.line[b.length] = c
		b.length++
		b.skipping = b.length == lineBytes
	}
}

func (b *Board) lineText() string { return string(b.line[:bytes.IndexByte(b.line[:], 0)]) }

func (b *Board) endLine() {
	empty := b.length == 0
	b.line[b.length] = 0
	b.length, b.skipping, b.escaped = 0, false, false
	if empty {
		return
	}
	line := strings.TrimLeft(b.lineText(), " ")
	if strings.HasPrefix(line, "N") && !b.acceptNumbered(line) {
		return
	}
	b.heardAt = b.millis()
	if !b.config.EmergencyParser && b.actEarly(line) && !b.config.Creality116 {
		// The firmware queues the line only when the stop is over, and reads on
		// meanwhile. So a line that follows too soon takes its place, and runs twice.
		b.linesOwed++
		return
	}
	b.enqueueLine()
}

func (b *Board) enqueueLine() {
	if len(b.queue) < queueLines {
		b.queue = append(b.queue, b.lineText())
	}
}

func (b *Board) acceptNumbered(line string) bool {
	number := leadingInt(line[1:])
	if strings.Contains(line, "M110") {
		if _, second, found := strings.Cut(line[4:], "N"); found {
			number = leadingInt(second)
		}
	} else if number != b.lastNumber+1 {
		// A repeat is taken for a resend that crossed its line on the wire.
		if b.config.Creality116 || number != b.lastNumber && number != b.lastNumber-1 {
			b.refuse("Line Number is not Last Line Number+1")
		}
		return false
	}
	star := strings.LastIndexByte(line, '*')
	if star < 0 {
		b.refuse("No Checksum with line number")
		return false
	}
	var sum byte
	for i := range star {
		sum ^= line[i]
	}
	if leadingInt(line[star+1:]) != int(sum) {
		b.refuse("checksum mismatch")
		return false
	}
	b.lastNumber = number
	return true
}

// refuse also throws away all that has been received and not read, even half a line.
func (b *Board) refuse(cause string) {
	b.received = b.received[:0]
	b.say("Error:%s, Last Line: %d\nResend: %d\nok", cause, b.lastNumber, b.lastNumber+1)
}
