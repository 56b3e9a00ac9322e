package source

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func jpegOf(picture image.Image) []byte {
	var data bytes.Buffer
	_ = jpeg.Encode(&data, picture, nil)
	return data.Bytes()
}

func withExif(picture, content []byte) []byte {
	return slices.Concat(picture[:2], binary.BigEndian.AppendUint16([]byte{0xff, exifSegment}, uint16(len(content)+2)), content, picture[2:])
}

// blocks is 3 by 2 squares of 16 pixels, of the greys 1 to 6.
func blocks() image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, 48, 32))
	for i := range 48 * 32 {
		picture.Set(i%48, i/48, color.Gray{uint8(40 * (1 + i%48/16 + i/48/16*3))})
	}
	return picture
}

func greys(picture image.Image) (rows string) {
	for y := 8; y < picture.Bounds().Dy(); y += 16 {
		for x := 8; x < picture.Bounds().Dx(); x += 16 {
			rows += string(rune('0' + (int(color.GrayModel.Convert(picture.At(x, y)).(color.Gray).Y)+20)/40))
		}
		rows += "/"
	}
	return rows
}

func TestOrientation(t *testing.T) {
	var plain bytes.Buffer
	_ = png.Encode(&plain, blocks())
	for tag, want := range []string{"123/456/", "123/456/", "321/654/", "654/321/", "456/123/", "14/25/36/", "41/52/63/", "63/52/41/", "36/25/14/", "123/456/"} {
		big := []byte("MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string(rune(tag)) + "\x00\x00")
		little := []byte("II*\x00\x08\x00\x00\x00\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00" + string(rune(tag)) + "\x00\x00\x00")
		chunk := append([]byte("eXIf"), big...)
		const afterHeader = 33
		for _, data := range [][]byte{
			withExif(jpegOf(blocks()), append([]byte("Exif\x00\x00"), big...)),
			withExif(jpegOf(blocks()), append([]byte("Exif\x00\x00"), little...)),
			slices.Concat(plain.Bytes()[:afterHeader], []byte{0, 0, 0, byte(len(big))}, binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk)), plain.Bytes()[afterHeader:]),
		} {
			if picture, err := Decode(data); err != nil || greys(picture) != want {
				t.Fatalf("orientation %d: %v; want %s", tag, err, want)
			}
		}
	}
}

func TestAFrameWithoutHuffmanTables(t *testing.T) {
	whole := jpegOf(blocks())
	before, _, _ := bytes.Cut(whole, []byte{0xff, huffmanTables})
	_, scan, _ := bytes.Cut(whole, []byte{0xff, startOfScan})
	bare := slices.Concat(before, []byte{0xff, startOfScan}, scan)
	want, _ := jpeg.Decode(bytes.NewReader(whole))
	if _, err := jpeg.Decode(bytes.NewReader(bare)); err == nil {
		t.Fatal("the tables are still there")
	}
	if got, err := Decode(bare); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("the picture differs: %v", err)
	}
}

func TestDecodeRefuses(t *testing.T) {
	whole := withExif(jpegOf(blocks()), []byte("Exif\x00\x00MM\x00*\xff\xff\xff\xff"))
	huge := slices.Clone(whole)
	copy(huge[bytes.Index(huge, []byte{0xff, 0xc0})+5:], "\xff\xff\xff\xff")
	for want, data := range map[string][]byte{
		"not a JPEG or PNG": []byte("GIF89a"),
		"65535 by 65535":    huge,
		"32 MiB":            slices.Concat(whole, make([]byte, maxBytes)),
		"scans":             []byte(jpegStart + strings.Repeat("\xff\xda\x00\x02", 100)),
	} {
		if _, err := Decode(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for cut := range len(whole) - 2 {
		if _, err := Decode(whole[:cut]); err == nil {
			t.Errorf("a picture cut to %d bytes was decoded", cut)
		}
	}
}

func TestFramesAreSplitAtTheirOwnEnds(t *testing.T) {
	plain := jpegOf(blocks())
	withThumbnail := withExif(plain, plain)
	stream := bufio.NewReader(iotest.OneByteReader(bytes.NewReader(slices.Concat(
		[]byte("--b\r\n\r\n"), withThumbnail, []byte("\x00\xff\xff\xd9\xff"), plain[:len(plain)-9], plain, plain[:50]))))
	for i, want := range [][]byte{withThumbnail, plain} {
		if _, got, err := nextFrame(stream); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("frame %d has %d bytes, want %d: %v", i, len(got), len(want), err)
		}
	}
	if _, _, err := nextFrame(stream); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("half a frame: %v", err)
	}
}
