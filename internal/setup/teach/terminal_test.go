package teach

import "testing"

func TestARealMachineForgetsKeysWhileItMoves(t *testing.T) {
	term, brakes := &terminal{keys: make(chan string, 8)}, 0
	term.press("down") // typed ahead
	done := term.Moving(func() { brakes++ })
	for _, key := range []string{"down", "enter", "space", "q"} {
		term.press(key)
	}
	done()
	term.press("space")
	if first, second := term.Key(t.Context()), term.Key(t.Context()); brakes != 2 || first != "q" || second != "space" || len(term.keys) > 0 {
		t.Errorf("%d brakes, and then the keys %q and %q", brakes, first, second)
	}
}
