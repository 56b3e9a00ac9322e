// Package sts3215 emulates Feetech's STS3215 servos, and the one wire that they share with a host.
package sts3215

import (
	"slices"
	"time"

	"hanoibot/sim"
	"hanoibot/sim/servo"
)

// The instructions.
const (
	ping       = 0x01
	read       = 0x02
	write      = 0x03
	deferWrite = 0x04
	action     = 0x05
	recovery   = 0x06
	reset      = 0x0A
	calibrate  = 0x0B
	syncRead   = 0x82
	syncWrite  = 0x83
)

const (
	header    = 0xFF
	broadcast = 0xFE
	maxPacket = 250
	// packetTimeout is an estimate of how long a servo waits for the rest of a packet.
	packetTimeout = 10 * time.Millisecond
)

// Bus is the wire, and the adapter that joins it to the host.
type Bus struct {
	// Echo says that the adapter hears its own bytes, and passes them back to the host.
	Echo bool
	// Baud is the rate at which the host has the adapter. A servo set to another hears nothing.
	Baud int
	// OnPacket, if set, sees each sound packet from the host, whole. It must not keep the bytes.
	OnPacket func(packet []byte)

	clock  *sim.Clock
	group  *servo.Group
	send   func(bytes string)
	breach func(text string)
	servos []*Servo

	packet, reply, oneReply []byte
	heardAt, busyUntil      time.Duration
	collided                bool
}

// NewBus returns a bus with no servos on it. What the host hears goes through send.
func NewBus(clock *sim.Clock, group *servo.Group, baud int, send func(bytes string), breach func(text string)) *Bus {
	return &Bus{Baud: baud, clock: clock, group: group, send: send, breach: breach}
}

// Servo returns the first servo that has an id, or nil.
func (b *Bus) Servo(id int) *Servo {
	if i := slices.IndexFunc(b.servos, func(s *Servo) bool { return int(s.table[idAt]) == id }); i >= 0 {
		return b.servos[i]
	}
	return nil
}

// Opened changes nothing, since the servos have a supply of their own.
func (b *Bus) Opened() {}

// Receive takes a byte from the host.
func (b *Bus) Receive(value byte) {
	now := b.clock.Now()
	if b.Echo {
		b.send(string([]byte{value}))
	}
	if now < b.busyUntil {
		if !b.collided {
			b.breach("the host talked while a servo was replying, so its bytes were lost")
		}
		b.collided = true
		return
	}
	if now-b.heardAt > packetTimeout {
		b.packet = b.packet[:0]
	}
	b.heardAt, b.collided = now, false

	switch n := len(b.packet); {
	case n < 2 && value != header, n == 3 && (value < 2 || value > maxPacket-4):
		b.packet = b.packet[:0]
	case n == 2 && value == header: // No id is FF, so the header is just longer.
	default:
		if b.packet = append(b.packet, value); n > 3 && len(b.packet) == 4+int(b.packet[3]) {
			b.take(b.packet)
			b.packet = b.packet[:0]
		}
	}
}

func checksum(fromID []byte) byte {
	var sum byte
	for _, value := range fromID {
		sum += value
	}
	return ^sum
}

func (b *Bus) take(packet []byte) {
	last := len(packet) - 1
	if checksum(packet[2:last]) != packet[last] {
		return // No servo complains.
	}
	if b.OnPacket != nil {
		b.OnPacket(packet)
	}
	id, instruction, params := packet[2], packet[4], packet[5:last]
	switch {
	case instruction != syncRead && instruction != syncWrite:
		b.ask(id, instruction, params)
	case id != broadcast || len(params) < 2:
	case instruction == syncRead:
		for _, id := range params[2:] {
			// The worst is assumed: each servo waits for the one before it, so a silent one silences the rest.
			if !b.ask(id, read, params[:2]) {
				break
			}
		}
	default:
		for entry := range slices.Chunk(params[2:], 1+int(params[1])) {
			for _, s := range b.servos {
				if len(entry) > int(params[1]) && s.hears(entry[0]) {
					s.write(int(params[0]), entry[1:])
				}
			}
		}
	}
}

// ask puts an instruction to every servo that has the id, and reports whether any replied.
func (b *Bus) ask(id, instruction byte, params []byte) bool {
	b.reply = b.reply[:0]
	for _, s := range b.servos {
		if !s.hears(id) {
			continue
		}
		data, replies := s.obey(instruction, params)
		if !replies || id == broadcast && instruction != ping {
			continue
		}
		b.oneReply = append(append(b.oneReply[:0], header, header, s.table[idAt], byte(len(data)+2), s.status()), data...)
		b.oneReply = append(b.oneReply, checksum(b.oneReply[2:]))
		if s.BadChecksums > 0 {
			s.BadChecksums--
			b.oneReply[len(b.oneReply)-1] ^= 0x55
		}
		if len(b.reply) == 0 {
			b.reply = append(b.reply, b.oneReply...)
		} else {
			collide(b.reply, b.oneReply)
		}
	}
	if len(b.reply) == 0 {
		return false
	}
	b.busyUntil = max(b.busyUntil, b.clock.Now()) + time.Duration(len(b.reply))*10*time.Second/time.Duration(b.Baud)
	b.send(string(b.reply))
	return true
}

// collide lays a second reply over the first. The line is low if either pulls
// it low, and by the status byte their clocks have drifted a bit apart.
func collide(reply, second []byte) {
	for i := range min(len(reply), len(second)) {
		if i < 4 {
			reply[i] &= second[i]
		} else {
			reply[i] &= second[i] << 1 // The start bit takes the place of the lowest.
		}
	}
}
