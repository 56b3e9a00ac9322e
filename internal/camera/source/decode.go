package source

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"iter"
	"strings"
	"sync"
)

const (
	maxBytes = 32 << 20
	// maxPixels admits a phone's photograph.
	maxPixels = 25_000_000
	// maxScans bounds the time for a progressive JPEG, each of whose scans visits every pixel. Encoders write about ten.
	maxScans = 64
)

// The JPEG markers that matter here. Each follows a byte of 0xff.
const (
	huffmanTables = 0xc4
	startOfImage  = 0xd8
	endOfImage    = 0xd9
	startOfScan   = 0xda
	exifSegment   = 0xe1
)

const jpegStart, pngStart = "\xff\xd8", "\x89PNG\r\n\x1a\n"

var (
	errTooLarge   = fmt.Errorf("the picture is larger than the limit of %d MiB; use a lower resolution", maxBytes>>20)
	errNotPicture = errors.New("this is not a JPEG or PNG picture")
)

// Read returns the bytes of a picture. It stops early at anything else, and at one that is too large.
func Read(from io.Reader) ([]byte, error) {
	var data bytes.Buffer
	if _, err := data.ReadFrom(io.LimitReader(from, int64(len(pngStart)))); err != nil {
		return nil, err
	}
	if start := data.String(); start != pngStart && !strings.HasPrefix(start, jpegStart) {
		return nil, errNotPicture
	}
	if _, err := data.ReadFrom(io.LimitReader(from, maxBytes)); err != nil {
		return nil, err
	}
	if data.Len() > maxBytes {
		return nil, errTooLarge
	}
	return data.Bytes(), nil
}

// Decode reads a JPEG or PNG picture, and turns it as its EXIF orientation says.
// A JPEG may lack its Huffman tables, as many webcams' frames do.
func Decode(data []byte) (image.Image, error) {
	if len(data) > maxBytes {
		return nil, errTooLarge
	}
	var (
		measure, decode = jpeg.DecodeConfig, jpeg.Decode
		whole           io.Reader
		exif            []byte
	)
	switch {
	case bytes.HasPrefix(data, []byte(pngStart)):
		measure, decode = png.DecodeConfig, png.Decode
		whole, exif = bytes.NewReader(data), pngChunk(data, "eXIf")
	case !bytes.HasPrefix(data, []byte(jpegStart)):
		return nil, errNotPicture
	case countScans(data) > maxScans:
		return nil, fmt.Errorf("the picture has more than %d scans; save it as an ordinary JPEG", maxScans)
	default:
		// The picture's own tables come later, and so replace the standard ones.
		whole = io.MultiReader(bytes.NewReader(standardTables()), bytes.NewReader(data[len(jpegStart):]))
		exif = jpegSegment(data, exifSegment, "Exif\x00\x00")
	}
	size, err := measure(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("the picture is damaged: %w", err)
	}
	if pixels := int64(size.Width) * int64(size.Height); pixels == 0 || pixels > maxPixels {
		return nil, fmt.Errorf("the picture is %d by %d; use one of 1 to %d million pixels", size.Width, size.Height, maxPixels/1_000_000)
	}
	picture, err := decode(whole)
	if err != nil {
		return nil, fmt.Errorf("the picture is damaged: %w", err)
	}
	return upright(picture, orientation(exif)), nil
}

// standardTables is the start of a JPEG with the Huffman tables that Motion JPEG
// takes for granted. Go's encoder writes the same ones.
var standardTables = sync.OnceValue(func() []byte {
	var sample bytes.Buffer
	_ = jpeg.Encode(&sample, image.NewRGBA(image.Rect(0, 0, 1, 1)), nil) // A buffer cannot fail.
	tables := jpegSegment(sample.Bytes(), huffmanTables, "")
	length := len(tables) + 2
	return append([]byte{0xff, startOfImage, 0xff, huffmanTables, byte(length >> 8), byte(length)}, tables...)
})

// hasLength reports whether a marker starts a segment. 0 is a stuffed 0xff within a scan.
func hasLength(marker byte) bool {
	return marker > 1 && marker != 0xff && (marker < 0xd0 || marker > endOfImage)
}

// segments yields the marker and the content of each of a JPEG's segments.
func segments(data []byte) iter.Seq2[byte, []byte] {
	return func(yield func(byte, []byte) bool) {
		for {
			at := bytes.IndexByte(data, 0xff)
			if at < 0 || at+4 > len(data) || data[at+1] == endOfImage {
				return
			}
			if data = data[at+1:]; !hasLength(data[0]) {
				continue
			}
			end := 1 + int(data[1])<<8 + int(data[2])
			if end < 3 || end > len(data) || !yield(data[0], data[3:end]) {
				return
			}
			data = data[end:]
		}
	}
}

// jpegSegment returns what follows the label in the first such segment, or nil.
func jpegSegment(data []byte, wanted byte, label string) []byte {
	for marker, content := range segments(data) {
		if rest, ok := bytes.CutPrefix(content, []byte(label)); ok && marker == wanted {
			return rest
		}
	}
	return nil
}

func countScans(data []byte) (scans int) {
	for marker := range segments(data) {
		if marker == startOfScan {
			scans++
		}
	}
	return scans
}
