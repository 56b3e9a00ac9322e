package link

import (
	"errors"
	"fmt"
	"syscall"

	"go.bug.st/serial"
)

// signals says which of DTR and RTS stay on. Many boards have their reset or their boot loader wired to them.
type signals struct{ dtr, rts bool }

// apply only switches off, since opening a port has switched both on.
func (s signals) apply(port serial.Port) (err error) {
	// DTR goes first. An ESP32 that RTS lets out of reset while DTR is on starts its boot loader.
	if !s.dtr {
		err = port.SetDTR(false)
	}
	if !s.rts && err == nil {
		err = port.SetRTS(false)
	}
	// A pseudo-terminal has no such signals. Older kernels say so with EINVAL.
	if err == nil || errors.Is(err, syscall.ENOTTY) || errors.Is(err, syscall.EINVAL) {
		return nil
	}
	return fmt.Errorf("switching DTR or RTS off: %w; check the cable, or remove driver.dtr and driver.rts", err)
}

// SignalAdvice ends a message about a board that does not answer. It says what to try with DTR and RTS.
func (l *Link) SignalAdvice() string {
	if l.signals.dtr && l.signals.rts {
		return "DTR and RTS are on, which holds some boards in reset or in their boot loader, " +
			"so try driver.dtr = false with driver.rts = false, and then each alone"
	}
	return fmt.Sprintf("driver.dtr is %t and driver.rts is %t, so try their other settings, "+
		"since some boards are silent without DTR and others are held in reset", l.signals.dtr, l.signals.rts)
}
