package fault

import (
	"context"
	"slices"
	"time"

	"hanoibot/driver"
)

// Rehearsal is a driver in whose moves the planned faults strike.
type Rehearsal struct {
	driver.Driver
	Injector
	// Under says which move is under way, or 0, and whether the command is the stroke that carries its disc.
	Under func() (move uint64, carrying bool)
	// Pending holds the faults whose moves have not come yet.
	Pending []Planned
}

// Stop is the driver's.
func (r *Rehearsal) Stop() { r.Driver.Stop() }

// Grip may miss.
func (r *Rehearsal) Grip(ctx context.Context, discDiameterMM float64) error {
	for _, kind := range r.take(func(k Kind) bool { return k == MissedPick }) {
		r.Strike(Fault{Kind: kind})
	}
	return r.Driver.Grip(ctx, discDiameterMM)
}

// Move meets every other fault, if it is the stroke that carries the disc.
func (r *Rehearsal) Move(ctx context.Context, stroke driver.Stroke) error {
	const (
		pressTime = 200 * time.Millisecond
		// intoCommand passes over a status request, whose loss does nothing.
		intoCommand = 5
	)
	_, carries := r.Under()
	clock := r.Simulation.Clock
	halfway := clock.Now() + stroke.Duration()/2
	for _, kind := range r.take(func(Kind) bool { return carries }) {
		switch kind {
		case DroppedByte, GarbledByte:
			// A board may have been sent the whole stroke long before halfway.
			r.Strike(Fault{Kind: kind, Skip: intoCommand})
		case CameraFrozen, CameraDark, Hand:
			// It has to outlast this stroke and the next, or a slow machine would never meet it.
			clock.At(halfway, func() { r.Strike(Fault{Kind: kind, Skip: int(15 * stroke.Duration().Seconds())}) })
		case Stop:
			clock.At(halfway+pressTime, r.ReleaseStop)
			fallthrough
		default:
			clock.At(halfway, func() { r.Strike(Fault{Kind: kind}) })
		}
	}
	return r.Driver.Move(ctx, stroke)
}

// take returns the wanted faults of the move under way, each of them only once.
func (r *Rehearsal) take(wanted func(Kind) bool) (kinds []Kind) {
	move, _ := r.Under()
	r.Pending = slices.DeleteFunc(r.Pending, func(f Planned) bool {
		due := f.Move == move && wanted(f.Kind)
		if due {
			kinds = append(kinds, f.Kind)
		}
		return due
	})
	return kinds
}
