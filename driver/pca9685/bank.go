package pca9685

import (
	"errors"
	"fmt"
	"time"

	"periph.io/x/conn/v3/gpio"

	"hanoibot/driver/host"
)

// bank is hobby servos on some channels of a PCA9685. Their steps are the chip's counts.
type bank struct {
	host     host.Host
	chip     *Chip
	channels []int
	duties   []Duty
	// oe is nil unless it is wired, and is this bank's to switch.
	oe gpio.PinOut

	awake bool
	// resets is the chip's count when the first servo was woken.
	resets int
}

// newBank enables the outputs of a chip whose channels are off.
func newBank(h host.Host, chip *Chip, channels []int, oePin *int) (*bank, error) {
	b := &bank{host: h, chip: chip, channels: channels, duties: make([]Duty, len(channels))}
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
	for i, count := range counts {
		b.duties[i] = Duty(count)
	}
	return b.chip.SetEach(b.channels, b.duties)
}

// Check fails if the chip has been reset, whichever of its users found that out.
func (b *bank) Check() error {
	err := b.chip.Check()
	if err == nil && b.chip.Resets() != b.resets {
		err = fmt.Errorf("%v %w", b.chip, ErrReset)
	}
	if errors.Is(err, ErrReset) {
		b.awake = false
		return fmt.Errorf("%w; this is a brown-out if the servos share that supply, so give them their own", err)
	}
	return err
}

// Off returns once the last pulse is over.
func (b *bank) Off() error {
	b.awake = false
	clear(b.duties)
	if err := b.restart(); err != nil {
		return err
	}
	err := b.chip.SetEach(b.channels, b.duties)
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
