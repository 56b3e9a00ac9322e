// Package control runs a plan on a driver, and keeps track of where the discs are.
//
// After any fault it either knows where every disc is, or says what a person
// has to look at. It never guesses.
package control

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"hanoibot/driver"
	"hanoibot/internal/control/journal"
	"hanoibot/planner"
	"hanoibot/planner/puzzle"
)

// ErrInterrupted ends a run that was asked to finish early. The discs are all
// on their pegs, and the machine is parked.
var ErrInterrupted = errors.New("the run was interrupted")

// Progress is how far a run has come.
type Progress struct {
	// Command is under way since Started. It is zero while the machine homes.
	// Its Number counts from the start of the run.
	Command planner.Command
	Started time.Duration
	// Joints is where the machine stood then.
	Joints driver.Joints

	// Moves have been completed, and have led to Position. Total is those and the fewest left.
	Moves, Total uint64
	Position     puzzle.Position
	// Held is the disc that is off its peg, or may be, or 0. Position still
	// shows it on the peg that it came from.
	Held int
	// Solve runs from the first grip to the end of the last completed release.
	Solve time.Duration
	// LeftS is the expected time from the last move to the end of the last release.
	LeftS float64

	Retries, Stops uint64
	// Stopped says that the machine waits for a person to clear a stop.
	Stopped bool
	// Probing says that Command feels for a disc in doubt, and is no part of a move.
	Probing bool
}

// Safety is what guards a run. The zero value guards nothing, and suits a dry run.
type Safety struct {
	// Journal may be nil.
	Journal *journal.Journal
	// State is where the run starts. Its Position and Goal are taken from the plan.
	State journal.State

	// Attended says that someone can clear a stop, so the run waits for that.
	Attended bool
	// Engaged reports whether the stop button is still down. It may be nil.
	Engaged func() bool
	// Waiting, if set, is called every few milliseconds while a stop waits to be cleared.
	Waiting func()
	// Notice, if set, is told what does not end the run.
	Notice func(text string)
	// Changed, if set, is told of each new Progress. The machine waits for it.
	Changed func(Progress)
}

// Loop is one run. Home, Run and State belong to one goroutine, and its other
// methods may be called from any.
type Loop struct {
	driver driver.Driver
	clock  driver.Clock
	plan   *planner.Plan
	safety Safety

	// state and p are the running goroutine's own.
	state        journal.State
	p            Progress
	begun, homed bool
	yielding     bool
	homedAtMove  uint64
	timing       timing
	// rest is where the last stroke ended, as planned.
	rest driver.Joints
	// toolOnSince is when the tool was last told to grip.
	toolOnSince time.Duration

	finishing, paused, latched, clearWanted, clearTried atomic.Bool

	mu        sync.Mutex
	published Progress
	// cancelClear catches a stop that comes just as the driver forgets the last one.
	cancelClear context.CancelFunc
}

// New prepares a run. Nothing moves before Home or Run.
func New(d driver.Driver, clock driver.Clock, plan *planner.Plan, safety Safety) *Loop {
	solution := plan.Solution()
	l := &Loop{driver: d, clock: clock, plan: plan, safety: safety, state: safety.State}
	l.state.Position, l.state.Goal = solution.From(), solution.To()
	l.p = Progress{Position: solution.From(), Total: solution.Len(), LeftS: plan.SolveS()}
	l.publish()
	if l.state.Stopped {
		l.Stop()
	}
	return l
}

// Progress says how far the run has come.
func (l *Loop) Progress() Progress {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.published
}

// State is what is known about the discs.
func (l *Loop) State() journal.State { return l.state }

// Interrupt ends the run. The first call lets it finish the move and park, and
// a second brakes at once.
func (l *Loop) Interrupt() {
	if l.finishing.Swap(true) {
		l.brake()
	}
}

// Finishing reports whether the run has been interrupted.
func (l *Loop) Finishing() bool { return l.finishing.Load() }

// SetPaused has the run wait after the move that it is making, or go on.
func (l *Loop) SetPaused(paused bool) { l.paused.Store(paused) }

// Home records that the run has begun, and homes the machine.
func (l *Loop) Home(ctx context.Context) error {
	if err := l.begin(); err != nil {
		return err
	}
	return l.conclude(l.home(ctx))
}

func (l *Loop) begin() error {
	if l.begun {
		return nil
	}
	l.begun, l.state.Parked = true, false
	return l.record()
}

// Run makes the fewest moves to the plan's goal and parks, after homing unless
// Home has. It calls moved after each move.
func (l *Loop) Run(ctx context.Context, moved func(Progress)) error {
	if err := l.begin(); err != nil {
		return err
	}
	if !l.homed {
		if err := l.Home(ctx); err != nil {
			return err
		}
	}
	for {
		err := l.settleDoubt(ctx)
		if err == nil {
			err = l.play(ctx, moved)
		}
		if errors.Is(err, errHomeAgain) {
			if err = l.home(ctx); err == nil {
				continue
			}
		}
		return l.conclude(err)
	}
}

// collision is an error that says that the machine ran into something.
type collision interface {
	error
	Collision()
}

// conclude records whatever the last record does not yet say, and passes err on.
func (l *Loop) conclude(err error) error {
	if crash, ok := errors.AsType[collision](err); ok {
		l.state.Suspect = crash.Error()
	}
	// A stop that came after the last command latches all the same.
	l.state.Stopped = l.latched.Load()
	if err == nil && !l.state.Stopped && !l.state.Parked {
		return l.recorded()
	}
	if recordErr := l.record(); recordErr != nil && !errors.Is(err, recordErr) {
		return errors.Join(err, recordErr)
	}
	return err
}

// beginRecord has the state written while the machine goes on.
func (l *Loop) beginRecord() {
	if l.safety.Journal != nil {
		l.safety.Journal.Begin(l.state)
	}
}

// recorded returns once every record is on the disk.
func (l *Loop) recorded() error {
	if l.safety.Journal == nil {
		return nil
	}
	return l.safety.Journal.Wait()
}

func (l *Loop) record() error {
	l.beginRecord()
	return l.recorded()
}

func (l *Loop) publish() {
	l.p.Position, l.p.Held = l.state.Position, l.state.Carrying.Disc
	l.mu.Lock()
	l.published = l.p
	l.mu.Unlock()
	if l.safety.Changed != nil {
		l.safety.Changed(l.p)
	}
}

func (l *Loop) notice(format string, args ...any) {
	if l.safety.Notice != nil {
		l.safety.Notice(fmt.Sprintf(format, args...))
	}
}
