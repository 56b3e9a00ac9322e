package maestro

import (
	"bytes"
	"encoding/binary"
	"testing"
)

func TestValuesGoInSevenBits(t *testing.T) {
	if got := appendCommand(nil, setTarget, 0, 6000); !bytes.Equal(got, []byte{0x84, 0x00, 0x70, 0x2E}) {
		t.Errorf("got % X", got)
	}
}

func FuzzParseReport(f *testing.F) {
	f.Add([]byte{0x70, 0x17, 0x10, 0x00}, uint8(1))
	f.Add([]byte{0x00, 0x00}, uint8(0))
	f.Add([]byte("ok"), uint8(0))
	f.Add([]byte{0x70}, uint8(3))
	f.Fuzz(func(t *testing.T, reply []byte, channels uint8) {
		var r report
		if r.parse(reply, int(channels)) != nil {
			return
		}
		var again []byte
		for _, value := range append(r.positions, r.errorBits) {
			again = binary.LittleEndian.AppendUint16(again, uint16(value))
		}
		if len(r.positions) != int(channels) || !bytes.Equal(again, reply) || r.errorBits >= 512 || (r.err() == nil) != (r.errorBits == 0) {
			t.Fatalf("% X reads as %+v", reply, r)
		}
	})
}
