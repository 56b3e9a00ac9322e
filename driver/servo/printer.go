package servo

import (
	"fmt"
	"slices"
	"time"
)

// Marlin spreads the angles from 0° to 180° over these pulses. Only some of its
// boards take a pulse's width instead.
const (
	printerShortestUS = 544
	printerLongestUS  = 2400
)

// Printer is a motion whose firmware has servo outputs.
type Printer interface {
	// Servo returns the function that turns one to an angle, or off for a negative angle.
	Servo(channel int) (turn func(deg int) error, err error)
}

// printerBank is the one servo of a claw.
type printerBank struct{ turn func(deg int) error }

func openPrinterBank(p Printer, s scale) (bank, error) {
	if shortest, longest := slices.Min(s.signals), slices.Max(s.signals); shortest < printerShortestUS || longest > printerLongestUS {
		return nil, fmt.Errorf("pulses_us goes from %g to %g, and Marlin sends only %d to %d; refit the horn, and measure within those",
			shortest, longest, printerShortestUS, printerLongestUS)
	}
	turn, err := p.Servo(s.Channel)
	if err != nil {
		return nil, err
	}
	b := printerBank{turn}
	return b, b.Off()
}

func (b printerBank) Wake(_, step int) (time.Duration, error) { return 0, b.turn(step) }
func (b printerBank) Send(steps []int) error                  { return b.turn(steps[0]) }
func (b printerBank) Off() error                              { return b.turn(-1) }
func (b printerBank) Close() error                            { return b.Off() }

// Check has nothing to add: a printer that resets fails its next command.
func (b printerBank) Check() error { return nil }
