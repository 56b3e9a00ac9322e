package document

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a file's text, which is UTF-8 unless a byte-order mark says UTF-16.
// Bytes that are not UTF-8 pass unchanged, so that a value can be refused for them
// and a comment can keep them.
func Decode(file []byte) string {
	text, _, _ := transform.Bytes(utf.BOMOverride(transform.Nop), file) // No decoder here can fail.
	return string(text)
}

// Encode undoes [Decode]: it gives text the byte-order mark and the encoding of the original file.
func Encode(text string, original []byte) []byte {
	switch {
	case bytes.HasPrefix(original, []byte("\xef\xbb\xbf")):
		text = "\ufeff" + text
	case bytes.HasPrefix(original, []byte("\xff\xfe")):
		text, _ = utf.UTF16(utf.LittleEndian, utf.UseBOM).NewEncoder().String(text) // Every character has a form there.
	case bytes.HasPrefix(original, []byte("\xfe\xff")):
		text, _ = utf.UTF16(utf.BigEndian, utf.UseBOM).NewEncoder().String(text)
	}
	return []byte(text)
}

// asSeen maps a character to what a person sees: a plain space for any kind
// of space, and -1 for one of no width, such as a byte-order mark.
func asSeen(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r):
		return -1
	}
	return r
}

// AsSeen returns a word or a number as a person sees it: without characters
// of no width, and with plain spaces inside it and none round it.
func AsSeen(text string) string { return strings.TrimSpace(strings.Map(asSeen, text)) }

// HasCurlyQuotes reports whether text has the quotes of a word processor.
func HasCurlyQuotes(text string) bool {
	return strings.ContainsAny(text, "“”„‟‘’‚‛«»″′")
}
