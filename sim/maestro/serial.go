package maestro

// The commands, in their compact form.
const (
	setTarget       = 0x84
	setSpeed        = 0x87
	setAcceleration = 0x89
	setPWM          = 0x8A // only on a Mini
	getPosition     = 0x90
	getMovingState  = 0x93
	setTargets      = 0x9F // only on a Mini
	getErrors       = 0xA1
	goHome          = 0xA2
	stopScript      = 0xA4
	getScriptStatus = 0xAE

	pololu  = 0xAA
	miniSSC = 0xFF
	topBit  = 0x80
)

// A Mini SSC command's byte is a number of steps from the neutral pulse.
const sscMiddle, sscNeutral, sscStep = 127, 6000, 15

// Opened changes nothing: half a command that an earlier program left is still there.
func (b *Board) Opened() {}

// Receive takes a byte from the host.
func (b *Board) Receive(value byte) {
	if b.UARTMode || b.OnTTLPort {
		return
	}
	switch inSSC := len(b.packet) > 0 && b.packet[0] == miniSSC; {
	case inSSC && value != miniSSC: // Its data has all eight bits.
	case value&topBit != 0:
		if len(b.packet) > 0 {
			b.Raise(protocolError)
		}
		b.packet, b.notOurs = b.packet[:0], false
	case b.notOurs:
		return
	case len(b.packet) == 0:
		b.Raise(protocolError)
		return
	}
	if b.packet = append(b.packet, value); b.take(b.packet) {
		b.packet = b.packet[:0]
	}
}

// take acts on a packet if it is whole or hopeless, and reports whether it was.
func (b *Board) take(packet []byte) bool {
	command := packet
	if packet[0] == pololu {
		if b.notOurs = len(packet) == 2 && packet[1] != b.Device; len(packet) < 3 {
			return b.notOurs
		}
		command = packet[2:]
	}
	length, known := b.length(command[0]|topBit, command[1:])
	checked := b.CRC && packet[0] != miniSSC
	switch {
	case !known || packet[0] == pololu && command[0]|topBit == miniSSC:
		b.Raise(protocolError)
	case len(command) < length || checked && len(command) == length:
		return false
	case checked && crc7(packet) != 0:
		b.Raise(crcError)
	default:
		command[0] |= topBit
		b.obey(command[:length])
	}
	return true
}

// length is how many bytes a command has, as far as its data so far tells.
func (b *Board) length(code byte, data []byte) (length int, known bool) {
	mini := len(b.channels) != microChannels
	switch code {
	case getMovingState, getErrors, goHome, stopScript, getScriptStatus:
		return 1, true
	case getPosition:
		return 2, true
	case miniSSC:
		return 3, true
	case setTarget, setSpeed, setAcceleration:
		return 4, true
	case setPWM:
		return 5, mini
	case setTargets:
		if len(data) == 0 {
			return 3, mini
		}
		return 3 + 2*int(data[0]), mini
	}
	return 0, false
}

// crc7 is 0 for a packet that ends in its own check byte.
func crc7(packet []byte) byte {
	const polynomial = 0x91
	var remainder byte
	for _, value := range packet {
		remainder ^= value
		for range 8 {
			remainder = (remainder ^ (remainder&1)*polynomial) >> 1
		}
	}
	return remainder
}

// fits reports whether the board has the channels that a command names.
func (b *Board) fits(code byte, data []byte) bool {
	switch code {
	case setTarget, setSpeed, setAcceleration, getPosition:
		return int(data[0]) < len(b.channels)
	case setTargets:
		return int(data[0])+int(data[1]) <= len(b.channels)
	}
	return true
}

func (b *Board) obey(command []byte) {
	code, data := command[0], command[1:]
	if !b.fits(code, data) {
		b.Raise(protocolError)
		return
	}
	if b.OnCommand != nil {
		b.OnCommand(command)
	}

	value := func(at int) int { return int(data[at]) | int(data[at+1])<<7 }
	switch code {
	case setTarget:
		b.setTarget(&b.channels[data[0]], value(1))
	case setTargets:
		for i := range int(data[0]) {
			b.setTarget(&b.channels[int(data[1])+i], value(2+2*i))
		}
	case miniSSC: // A higher number is that of a servo on another board.
		if n := int(data[0]); n < len(b.channels) {
			b.setTarget(&b.channels[n], sscNeutral+(int(data[1])-sscMiddle)*sscStep)
		}
	case setSpeed:
		b.channels[data[0]].speed = value(1)
	case setAcceleration:
		b.channels[data[0]].accel = min(value(1), maxAcceleration)
	case getPosition:
		b.replyWord(uint16(b.channels[data[0]].position()))
	case getMovingState:
		b.reply(string([]byte{b.moving()}))
	case getErrors:
		b.replyWord(b.errors)
		b.errors = 0
	case goHome:
		b.goHome()
	case getScriptStatus:
		b.reply("\x01") // There is no script, so it has stopped.
	}
}

func (b *Board) replyWord(word uint16) { b.reply(string([]byte{byte(word), byte(word >> 8)})) }
