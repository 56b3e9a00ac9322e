package rigedit

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// char is one character, and the bytes that the file has for it. Keeping those
// is what leaves any encoding, or a mixture of two, exactly as it was.
type char struct {
	r   rune
	raw string
}

// encoding is UTF-16 in some byte order, or with none UTF-8.
type encoding struct{ order binary.ByteOrder }

// detect tells encodings apart as the loader does.
func detect(file []byte) encoding {
	switch {
	case len(file) < 2:
	case bytes.HasPrefix(file, []byte{0xff, 0xfe}), file[0] != 0 && file[1] == 0:
		return encoding{binary.LittleEndian}
	case bytes.HasPrefix(file, []byte{0xfe, 0xff}), file[0] == 0 && file[1] != 0:
		return encoding{binary.BigEndian}
	}
	return encoding{}
}

func (e encoding) decode(file []byte) []char {
	var chars []char
	for len(file) > 0 {
		r, size := utf8.DecodeRune(file)
		if e.order != nil && len(file) >= 2 {
			// The halves of a surrogate pair may stay apart: neither means anything to TOML.
			r, size = rune(e.order.Uint16(file)), 2
		} else if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(file[0])
		}
		chars, file = append(chars, char{r, string(file[:size])}), file[size:]
	}
	return chars
}

func (e encoding) encode(text string) []char {
	if e.order == nil {
		return e.decode([]byte(text))
	}
	file, _ := binary.Append(nil, e.order, utf16.Encode([]rune(text))) // Words always encode.
	return e.decode(file)
}
