package rigtest

import (
	"strings"
	"testing"
	"time"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/driver/drivertest"
	"hanoibot/internal/control/assemble"
	"hanoibot/planner/puzzle"
	"hanoibot/sim"
)

// Bench is a rig's real driver on its emulators.
type Bench struct {
	*assemble.Simulation
	T *testing.T
	// Rig is the driver's. Replacing it before connecting miswires the machine.
	Rig      *configs.Rig
	Solution *puzzle.Solution
	// Driver and First, which holds the strokes of the first move, are set by connecting.
	Driver driver.Driver
	First  drivertest.Fixture
}

// NewBench stands the discs at the start of the solution.
func NewBench(t *testing.T, rig *configs.Rig, solution *puzzle.Solution) *Bench {
	return &Bench{T: t, Rig: rig, Solution: solution, Simulation: Must(assemble.Simulate(rig, solution.From().Stacks()))}
}

// Must ends the test on an error.
func (b *Bench) Must(err error) {
	b.T.Helper()
	if err != nil {
		b.T.Fatal(err)
	}
}

// Wait lets time pass.
func (b *Bench) Wait(d time.Duration) { b.Clock.SleepUntil(b.Clock.Now() + d) }

// TryConnect opens the driver without the simulator's verdicts, so that its own errors show.
func (b *Bench) TryConnect() (err error) {
	if b.Driver, err = assemble.Open(b.T.Context(), b.Rig, b.Host); err == nil && b.First.Reach == nil {
		b.First = Fixture(b.Rig, b.Solution, b.Driver, b.Machine)
	}
	return err
}

// Connect is TryConnect that has to succeed.
func (b *Bench) Connect() driver.Driver {
	b.T.Helper()
	b.Must(b.TryConnect())
	return b.Driver
}

// Reach goes from home to the first disc.
func (b *Bench) Reach() error { return b.Driver.Move(b.T.Context(), b.First.Reach) }

// Grip takes hold of the first disc.
func (b *Bench) Grip() error { return b.Driver.Grip(b.T.Context(), b.First.DiscDiameterMM) }

// PickUp connects, homes, and takes hold of the first disc.
func (b *Bench) PickUp() driver.Driver {
	b.T.Helper()
	b.Must(b.Connect().Home(b.T.Context()))
	b.Must(b.Reach())
	b.Must(b.Grip())
	return b.Driver
}

// Solve requires a whole run in which no motor slips and no part's rule is broken.
func (b *Bench) Solve() sim.Report {
	b.T.Helper()
	seen, err := Solve(b.T.Context(), b.Simulation, b.Rig, b.Solution)
	b.Must(err)
	if breaches := b.Hardware.Breaches(); len(seen.Slips) > 0 || len(breaches) > 0 {
		b.T.Fatalf("slips: %v; breaches: %q", seen.Slips, breaches)
	}
	return seen
}

// WantError ends the test unless there is an error, and it has all the words.
func WantError(t *testing.T, err error, words ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", words)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Fatalf("error = %v, want one with %q", err, word)
		}
	}
}

// TimeAgainstIdeal solves a preset with [ManyDiscs] on its emulators, and then
// without its driver table. It returns both times, and the number of moves.
func TimeAgainstIdeal(t *testing.T, preset string) (solveS, idealS float64, moves uint64) {
	t.Helper()
	rig, ideal := Preset(preset), Preset(preset)
	ideal.Driver = nil
	solution := puzzle.Classic(ManyDiscs(rig))
	b := NewBench(t, ideal, solution)
	seen, err := Solve(t.Context(), b.Simulation, ideal, solution)
	b.Must(err)
	return NewBench(t, rig, solution).Solve().SolveS, seen.SolveS, solution.Len()
}
