package sts

import (
	"encoding/binary"
	"time"

	"hanoibot/driver/link"
)

// Only these two instructions are ever sent. Neither needs a servo to answer
// writes, and an adapter's echo of either cannot be taken for a reply.
const (
	syncRead  = 0x82
	syncWrite = 0x83
	broadcast = 0xFE
)

// overhead is a packet's header, id, length, instruction or status, and checksum.
const overhead = 6

// wireTime is how long it takes to send so many servos their goals and read their state.
func wireTime(servos, baud int) time.Duration {
	return link.ByteTime(2*(overhead+2)+servos*(1+goalBytes+1+overhead+stateBytes), baud)
}

// request is a packet about so many bytes of each servo's registers.
func request(instruction, register byte, length int, body []byte) []byte {
	packet := append([]byte{0xFF, 0xFF, broadcast, byte(len(body) + 4), instruction, register, byte(length)}, body...)
	return append(packet, checksum(packet[2:]))
}

func checksum(bytes []byte) byte {
	var sum byte
	for _, b := range bytes {
		sum += b
	}
	return ^sum
}

// reply is a servo's answer.
type reply struct {
	id     int
	status byte
	data   []byte
}

// parseReplies returns the sound replies that have so many bytes of data. It
// passes over echoes and other sound packets, and counts every other byte as damaged.
func parseReplies(in []byte, length int) (replies []reply, damaged int) {
	for len(in) > 0 {
		size := packetSize(in)
		switch {
		case size == overhead+length && in[2] != broadcast:
			replies = append(replies, reply{id: int(in[2]), status: in[4], data: in[5 : size-1]})
		case size == 0:
			size = 1
			damaged++
		}
		in = in[size:]
	}
	return replies, damaged
}

// packetSize is 0 unless the bytes start with a whole and sound packet.
func packetSize(in []byte) int {
	if len(in) < overhead || in[0] != 0xFF || in[1] != 0xFF || in[2] == 0xFF {
		return 0
	}
	size := 4 + int(in[3])
	if size < overhead || size > len(in) || checksum(in[2:size-1]) != in[size-1] {
		return 0
	}
	return size
}

func word(data []byte) int { return int(binary.LittleEndian.Uint16(data)) }

func appendWord(out []byte, value int) []byte {
	return binary.LittleEndian.AppendUint16(out, uint16(value))
}

// signed reads a word that is a magnitude below a sign bit.
func signed(data []byte, signBit int) int {
	value := word(data)
	magnitude := value & (1<<signBit - 1)
	if value>>signBit&1 == 1 {
		return -magnitude
	}
	return magnitude
}
