package camera

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"reflect"

	"hanoibot/configs"
)

// version rises whenever what is stored changes its meaning.
const version = 1

// Stored returns what was learned, for Load: a line of JSON, and a line with
// its checksum.
func (r *Reader) Stored() []byte {
	text, err := json.Marshal(r.known)
	if err != nil {
		// Only a number that is not finite fails, and such a reader reads no example.
		panic(err)
	}
	return append(text, checksumLine(text)...)
}

func checksumLine(text []byte) []byte {
	return fmt.Appendf(nil, "\n%08x\n", crc32.ChecksumIEEE(text))
}

// Load returns the reader that Stored wrote. It refuses one that is damaged,
// that another version wrote, or that was learned with another set.
func Load(set configs.Set, stored []byte) (*Reader, error) {
	text, _, _ := bytes.Cut(stored, []byte("\n"))
	var known knowledge
	err := json.Unmarshal(text, &known)
	switch {
	case known.Version > version:
		return nil, errors.New("the camera was learned by a newer version of hanoi; upgrade, or learn again")
	case err != nil || known.Version != version || !bytes.Equal(stored[len(text):], checksumLine(text)):
		return nil, errors.New("what the camera has learned is damaged; learn again")
	case !reflect.DeepEqual(known.Set, set):
		return nil, errors.New("the camera was learned with another set, or with the pegs elsewhere; learn again")
	}
	return &Reader{known}, nil
}
