package servo

import (
	"errors"
	"fmt"

	"hanoibot/driver/backend"
)

func closeBank(b backend.Bank, what string) error {
	if err := b.Close(); err != nil {
		return fmt.Errorf("%s may still be on, so cut the supply: %w", what, err)
	}
	return nil
}

// hold stops servos that were sent somewhere slowly, and passes the cause on.
func hold(b backend.Bank, cause error) error {
	if measuring, ok := b.(backend.MeasuringBank); ok {
		return errors.Join(cause, measuring.Hold())
	}
	return cause
}
