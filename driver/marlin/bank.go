package marlin

import (
	"context"
	"fmt"
	"slices"
	"time"

	"hanoibot/driver/backend"
)

// Marlin spreads the angles from 0° to 180° over these pulses. Only some of its
// boards take a pulse's width instead.
const (
	shortestUS = 544
	longestUS  = 2400
)

// bank is the one servo of a claw.
type bank struct{ turn func(deg int) error }

func openBank(_ context.Context, on *backend.Session, servos []backend.Servo) (backend.Bank, error) {
	p, ok := on.Motion.(*Motion)
	if !ok {
		return nil, backend.ErrNoBoard
	}
	s := servos[0]
	if shortest, longest := slices.Min(s.Signals), slices.Max(s.Signals); shortest < shortestUS || longest > longestUS {
		return nil, fmt.Errorf("pulses_us goes from %g to %g, and Marlin sends only %d to %d; refit the horn, and measure within those",
			shortest, longest, shortestUS, longestUS)
	}
	turn, err := p.Servo(s.Channel)
	if err != nil {
		return nil, err
	}
	b := bank{turn}
	return b, b.Off()
}

func (b bank) Wake(_, step int) (time.Duration, error) { return 0, b.turn(step) }
func (b bank) Send(steps []int) error                  { return b.turn(steps[0]) }
func (b bank) Off() error                              { return b.turn(-1) }
func (b bank) Close() error                            { return b.Off() }

// Check has nothing to add: a printer that resets fails its next command.
func (b bank) Check() error { return nil }
