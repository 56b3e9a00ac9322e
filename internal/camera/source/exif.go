package source

import (
	"encoding/binary"
	"image"
	"image/draw"
)

// pngChunk returns the content of the first chunk of a kind, or nil.
func pngChunk(data []byte, kind string) []byte {
	const framing = 12 // a length, the kind and a checksum
	for data = data[len(pngStart):]; len(data) >= framing; {
		length := int64(binary.BigEndian.Uint32(data))
		if length > int64(len(data)-framing) {
			break
		}
		if string(data[4:8]) == kind {
			return data[8 : 8+length]
		}
		data = data[framing+length:]
	}
	return nil
}

// orientation returns the tag of that name in EXIF data, or 0.
func orientation(exif []byte) int {
	const tag, entryBytes = 0x0112, 12
	if len(exif) < 8 {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if exif[0] == 'I' {
		order = binary.LittleEndian
	}
	start := int64(order.Uint32(exif[4:]))
	if start+2 > int64(len(exif)) {
		return 0
	}
	entries := exif[start+2:]
	for left := order.Uint16(exif[start:]); left > 0 && len(entries) >= entryBytes; left-- {
		if order.Uint16(entries) == tag {
			return int(order.Uint16(entries[8:]))
		}
		entries = entries[entryBytes:]
	}
	return 0
}

// upright undoes an EXIF orientation. From 2 to 8, the stored first row and column
// are the top and right, the bottom and right, the bottom and left, the left and top,
// the right and top, the right and bottom, and the left and bottom.
func upright(picture image.Image, orientation int) image.Image {
	if orientation < 2 || orientation > 8 {
		return picture
	}
	stored := image.NewRGBA(picture.Bounds())
	draw.Draw(stored, stored.Rect, picture, image.Point{}, draw.Src)
	width, height := stored.Rect.Dx(), stored.Rect.Dy()
	rowsAreColumns := orientation >= 5
	if rowsAreColumns {
		width, height = height, width
	}
	fromRight := orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7
	fromBottom := orientation == 3 || orientation == 4 || orientation == 7 || orientation == 8
	turned := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			column, row := x, y
			if fromRight {
				column = width - 1 - x
			}
			if fromBottom {
				row = height - 1 - y
			}
			if rowsAreColumns {
				column, row = row, column
			}
			*(*[4]byte)(turned.Pix[turned.PixOffset(x, y):]) = [4]byte(stored.Pix[stored.PixOffset(column, row):])
		}
	}
	return turned
}
