package assemble_test

import (
	"strings"
	"testing"

	"hanoibot/internal/control/assemble"
	"hanoibot/internal/rigtest"
)

func TestWiresKeepTheirStoredNames(t *testing.T) {
	for preset, want := range map[string]string{
		"motorhat":     "I2C 1 0x60",
		"mearm":        "I2C 1 0x40",
		"grbl":         "port /dev/ttyACM0",
		"servo-turret": "GPIO18, GPIO19",
		"stepdir":      "GPIO17, GPIO22, GPIO23, GPIO27",
	} {
		if got := strings.Join(assemble.Wires(rigtest.Preset(preset)), ", "); got != want {
			t.Errorf("%s: got %q, want %q", preset, got, want)
		}
	}
}
