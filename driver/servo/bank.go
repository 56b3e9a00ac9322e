package servo

import (
	"errors"
	"fmt"
	"time"
)

// bank is some servos on one carrier, which start switched off. It takes
// signals in the carrier's own steps, which a [scale] has found to be safe.
type bank interface {
	// Wake gives one servo its first signal. A servo that is told to go there
	// slowly takes so much longer than one that snaps to it.
	Wake(servo, step int) (takes time.Duration, err error)
	// Send gives every servo its signal, together. All have been woken.
	Send(steps []int) error
	// Check fails if there is any sign that the servos do not follow their signals.
	Check() error
	// Off lets the servos go limp.
	Off() error
	// Close does the same, and gives up what the bank alone uses.
	Close() error
}

// measuringBank has servos that say where they are.
type measuringBank interface {
	bank
	// Measure returns their positions in steps, whether they are on or off.
	Measure() ([]int, error)
	// Load is the share of its full drive that a servo used at the last Measure.
	Load(servo int) float64
	// Hold stops those that are on where they are.
	Hold() error
}

func closeBank(b bank, what string) error {
	if err := b.Close(); err != nil {
		return fmt.Errorf("%s may still be on, so cut the supply: %w", what, err)
	}
	return nil
}

// hold stops servos that were sent somewhere slowly, and passes the cause on.
func hold(b bank, cause error) error {
	if measuring, ok := b.(measuringBank); ok {
		return errors.Join(cause, measuring.Hold())
	}
	return cause
}
