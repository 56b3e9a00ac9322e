package schema

import (
	"errors"
	"strings"
	"testing"
)

type offered struct {
	Kind string `toml:"kind"`
	Port string `toml:"port" want:"offered"`
	Own  any    `toml:"-"`
}

type slowKeys struct {
	Rate int `toml:"rate" want:"1..10,default=5"`
}

type fastKeys struct {
	Rate float64 `toml:"rate" want:"100..200"`
}

func TestKindsHaveTheirOwnKeysUnderOneName(t *testing.T) {
	spec := For[offered]()
	spec.Offer("slow", nil, slowKeys{})
	spec.Offer("fast", []string{"port"}, fastKeys{})
	spec.Offer("bare", nil, nil)
	for text, want := range map[string]string{
		"kind = 'slow'\nrate = 150": "rate: 150 is above the limit",
		"kind = 'slow'\nport = 'a'": "port: this key is for the kind fast, and not for slow",
		"kind = 'fast'\nport = 'a'": "rate: missing; add it as a number from 100 to 200",
		"kind = 'fast'\nrate = 150": "port: missing",
		"kind = 'bare'\nrate = 150": "rate: this key is for the kind slow or fast, and not for bare",
		"kind = 'other'":            `write "slow", "fast" or "bare"`,
	} {
		if err := spec.Decode([]byte(text), new(offered)).Err("r"); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q: got %v, want %q alone", text, err, want)
		}
	}
	var slow, fast offered
	err := errors.Join(spec.Decode([]byte("kind = 'slow'"), &slow).Err("r"), spec.Decode([]byte("kind = 'fast'\nport = 'a'\nrate = 150.5"), &fast).Err("r"))
	if err != nil || slow.Own.(*slowKeys).Rate != 5 || fast.Own.(*fastKeys).Rate != 150.5 {
		t.Errorf("got %v and %v, %v", slow.Own, fast.Own, err)
	}
}
