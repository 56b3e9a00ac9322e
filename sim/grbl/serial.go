package grbl

import (
	"strings"
	"time"

	"hanoibot/sim/wire"
)

const (
	// sendBufferBytes is how far the program's printing may run ahead of the wire.
	sendBufferBytes = 104
	// uartBytes is what the hardware keeps while interrupts are off.
	uartBytes = 2
	// longestLine counts neither spaces nor comments.
	longestLine = 79
)

type uart struct {
	line     *wire.Line
	byteTime time.Duration
	sentBy   time.Duration
	muted    bool

	received []byte
	// While blocked is armed, interrupts are off, and bytes wait in held.
	blocked timer
	held    []byte
}

// Receive takes one byte from the line.
func (b *Board) Receive(c byte) {
	u := &b.uart
	switch {
	case !b.program.booted:
		return
	case u.blocked.armed && len(u.held) < uartBytes:
		u.held = append(u.held, c)
	case u.blocked.armed:
		b.dropped++
	case b.takeRealTime(c):
	case len(u.received) < b.traits().bytes:
		u.received = append(u.received, c)
	default:
		b.dropped++
	}
	b.run()
}

func (b *Board) blockInterrupts(d time.Duration) { b.uart.blocked.set(b.clock.Now() + d) }

func (b *Board) receiveHeld() {
	held := b.uart.held
	b.uart.held = nil
	for _, c := range held {
		b.Receive(c)
	}
}

func (b *Board) say(lines ...string) {
	u := &b.uart
	if u.muted {
		return
	}
	for _, line := range lines {
		u.line.Send(line)
		u.line.Send("\r\n")
		u.sentBy = max(u.sentBy, b.clock.Now()) + time.Duration(len(line)+2)*u.byteTime
	}
	b.program.busyUntil = max(b.program.busyUntil, u.sentBy-sendBufferBytes*u.byteTime)
}

func (b *Board) tell(message string) { b.say("[MSG:" + message + "]") }

// lineBuffer gathers a line in capitals, without its spaces and comments.
type lineBuffer struct {
	text                 [longestLine]byte
	length               int
	inBrackets, inRemark bool
	overflowed           bool
	// unanswered says that a whole line is being carried out.
	unanswered bool
}

func (l *lineBuffer) add(c byte) {
	switch {
	case l.inBrackets:
		l.inBrackets = c != ')'
	case l.inRemark, l.overflowed, c <= ' ', c == '/':
	case c == '(':
		l.inBrackets = true
	case c == ';':
		l.inRemark = true
	case l.length == longestLine:
		l.overflowed = true
	default:
		if c >= 'a' && c <= 'z' {
			c -= 'a' - 'A'
		}
		l.text[l.length] = c
		l.length++
	}
}

// readLine is what the program does between lines. Queued moves start only
// once it has run out of input.
func (b *Board) readLine() {
	u := &b.uart
	for i, c := range u.received {
		if c == '\n' || c == '\r' {
			u.received = append(u.received[:0], u.received[i+1:]...)
			b.do(b.checkpoint, once(b.takeLine))
			return
		}
		b.line.add(c)
	}
	u.received = u.received[:0]
	b.startIfQueued()
	b.checkpoint()
}

func (b *Board) takeLine() {
	text, overflowed := string(b.line.text[:b.line.length]), b.line.overflowed
	remark := b.line.inRemark
	b.line = lineBuffer{unanswered: true}
	b.compute(parsingTime(text))
	var result status
	b.do(once(func() {
		switch {
		case overflowed:
			result = errLongLine
		case text == "" && remark && b.flavour == GrblHAL && b.state == locked:
			result = errLocked
		case text == "":
		case text[0] == '$':
			result = b.executeSystem(text[1:])
		case b.state == locked || b.state == jogging:
			result = errLocked
		default:
			result = b.executeGCode(text, false)
		}
	}), once(func() {
		b.line.unanswered = false
		b.say(result.String())
	}))
}

// parsingTime is how long the processor takes to read a line of G-code.
func parsingTime(text string) time.Duration {
	if text == "" || text[0] == '$' && !strings.HasPrefix(text, "$J=") {
		return 0
	}
	var d time.Duration
	for _, c := range text {
		if c >= 'A' && c <= 'Z' {
			d += timePerWord
		}
	}
	return d
}
