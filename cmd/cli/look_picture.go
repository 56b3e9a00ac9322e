package cli

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
	"os"
	"slices"
	"strings"

	"hanoibot/internal/files"
)

// readingMark is a PNG chunk that tells a drawn reading from a photograph, which must never be replaced.
const readingMark = "tEXtSoftware\x00hanoi"

var readingKind = files.Kind{Name: "a reading that hanoi drew", Matches: func(start []byte) bool {
	return bytes.Contains(start[:min(len(start), 64)], []byte(readingMark))
}}

// writeReading makes a file that only its owner can read, since people may be in the picture.
func writeReading(path string, picture image.Image) error {
	const headerBytes, kindBytes = 33, 4
	var plain bytes.Buffer
	err := png.Encode(&plain, picture)
	if err == nil {
		mark := append(binary.BigEndian.AppendUint32(nil, uint32(len(readingMark)-kindBytes)), readingMark...)
		mark = binary.BigEndian.AppendUint32(mark, crc32.ChecksumIEEE([]byte(readingMark)))
		err = os.WriteFile(path, slices.Insert(plain.Bytes(), headerBytes, mark...), 0o600)
	}
	if err != nil {
		return fmt.Errorf("the picture cannot be written: %w; give --draw another file", err)
	}
	return nil
}

// terminalPicture draws a picture in coloured half blocks, so that it can be seen over ssh.
func terminalPicture(picture image.Image, columns int) string {
	area := picture.Bounds()
	step := (max(area.Dx(), area.Dy()) + columns - 1) / columns
	colour := func(left, top int) string {
		var red, green, blue int
		cell := image.Rect(left, top, left+step, top+step).Intersect(area)
		for y := cell.Min.Y; y < cell.Max.Y; y++ {
			for x := cell.Min.X; x < cell.Max.X; x++ {
				r, g, b, _ := picture.At(x, y).RGBA()
				red, green, blue = red+int(r>>8), green+int(g>>8), blue+int(b>>8)
			}
		}
		pixels := max(1, cell.Dx()*cell.Dy())
		return fmt.Sprintf("2;%d;%d;%d", red/pixels, green/pixels, blue/pixels)
	}
	var text strings.Builder
	for y := area.Min.Y; y < area.Max.Y; y += 2 * step {
		for x := area.Min.X; x < area.Max.X; x += step {
			fmt.Fprintf(&text, "\x1b[38;%s;48;%sm▀", colour(x, y), colour(x, y+step))
		}
		text.WriteString("\x1b[m\n")
	}
	return text.String()
}
