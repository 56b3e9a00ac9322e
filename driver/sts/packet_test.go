package sts

import (
	"bytes"
	"fmt"
	"testing"
)

func TestRequestsAreAsTheMakerFramesThem(t *testing.T) {
	for want, got := range map[string][]byte{
		"FF FF FE 0A 83 2A 02 01 00 08 02 00 04 39": request(syncWrite, 42, 2, []byte{1, 0, 8, 2, 0, 4}),
		"FF FF FE 06 82 38 02 01 02 3C":             request(syncRead, 56, 2, []byte{1, 2}),
	} {
		if text := fmt.Sprintf("% X", got); text != want {
			t.Errorf("got %s, want %s", text, want)
		}
	}
}

func TestStateHasSignsAndMagnitudes(t *testing.T) {
	got := parseState(reply{status: 0x20, data: []byte{0x64, 0x80, 0, 0, 0xF4, 0x05, 74, 41, 0, 0x01}})
	if want := (state{position: -100, load: 0.5, volts: 7.4, celsius: 41, status: 0x21}); got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func FuzzParseReplies(f *testing.F) {
	sound := []byte{0xFF, 0xFF, 0x01, 0x04, 0x00, 0x00, 0x08, 0xF2}
	f.Add(sound, uint8(2))
	f.Add(sound[:7], uint8(2))
	f.Add([]byte{0xFF, 0xFF, 0xFF, 0xFF, 0x01, 0x00, 0xFE}, uint8(0))
	f.Add(request(syncRead, 56, 2, []byte{1, 2}), uint8(4))
	f.Fuzz(func(t *testing.T, in []byte, length uint8) {
		replies, _ := parseReplies(in, int(length))
		for _, r := range replies {
			packet := append([]byte{0xFF, 0xFF, byte(r.id), length + 2, r.status}, r.data...)
			if packet = append(packet, checksum(packet[2:])); r.id >= broadcast || len(r.data) != int(length) || !bytes.Contains(in, packet) {
				t.Fatalf("it found % X, which was not sent", packet)
			}
		}
		// No packet is long enough to reach across this gap.
		replies, _ = parseReplies(bytes.Join([][]byte{in, sound}, make([]byte, 260)), 2)
		if n := len(replies); n == 0 || replies[n-1].id != 1 || word(replies[n-1].data) != 2048 {
			t.Fatalf("after the noise it found %v", replies)
		}
	})
}
