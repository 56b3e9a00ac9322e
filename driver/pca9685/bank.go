package pca9685

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"periph.io/x/conn/v3/gpio"

	"hanoibot/driver/host"
)

// bank is hobby servos on some channels of a PCA9685. Their steps are the chip's counts.
type bank struct {
	host     host.Host
	chip     *Chip
	channels []int
	// oe is nil unless it is wired, and is this bank's to switch.
	oe gpio.PinOut

	awake bool
	// resets is the chip's count when the first servo was woken.
	resets int
}

// newBank enables the outputs of a chip whose channels are off.
func newBank(h host.Host, chip *Chip, channels []int, oePin *int) (*bank, error) {
	b := &bank{host: h, chip: chip, channels: channels}
	if oePin == nil {
		return b, nil
	}
	var err error
	if b.oe, err = h.Ports.Pin(*oePin); err == nil {
		err = b.oe.Out(gpio.Low)
	}
	if err != nil {
		return nil, fmt.Errorf("driver.oe_pin: %w", err)
	}
	return b, nil
}

// Wake starts one servo's pulses.
func (b *bank) Wake(servo, count int) (time.Duration, error) {
	if !b.awake {
		if err := b.restart(); err != nil {
			return 0, err
		}
		b.awake, b.resets = true, b.chip.Resets()
	}
	return 0, b.chip.Set(b.channels[servo], Duty(count))
}

// restart gets over a reset that no servo was relying on.
func (b *bank) restart() error {
	err := b.chip.Check()
	if errors.Is(err, ErrReset) {
		return b.chip.Check()
	}
	return err
}

// Send changes all the servos' pulses in one write.
func (b *bank) Send(counts []int) error {
	duties := b.chip.duties
	for servo, count := range counts {
		duties[b.channels[servo]] = Duty(count)
	}
	// The channels that lie between theirs are written too, with the duties that they have.
	first := slices.Min(b.channels)
	return b.chip.Set(first, duties[first:slices.Max(b.channels)+1]...)
}

// Check fails if the chip has been reset, whichever of its users found that out.
func (b *bank) Check() error {
	err := b.chip.CheckSince(b.resets)
	if errors.Is(err, ErrReset) {
		b.awake = false
		return fmt.Errorf("%w; this is a brown-out if the servos share that supply, so give them their own", err)
	}
	return err
}

// Off returns once the last pulse is over.
func (b *bank) Off() error {
	b.awake = false
	if err := b.restart(); err != nil {
		return err
	}
	err := b.Send(make([]int, len(b.channels)))
	b.host.Clock.SleepUntil(b.host.Clock.Now() + b.chip.Latency())
	return err
}

// Close raises OE, which works without the bus. It comes last, because it would
// cut a pulse short, and is never used for a stop, because the arm would fall.
func (b *bank) Close() error {
	err := b.Off()
	if b.oe == nil {
		return err
	}
	if oeErr := b.oe.Out(gpio.High); oeErr != nil {
		return errors.Join(err, fmt.Errorf("driver.oe_pin: %w", oeErr))
	}
	return nil
}
