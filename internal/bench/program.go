package bench

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/internal/control"
	"hanoibot/internal/control/assemble"
	"hanoibot/internal/control/journal"
	"hanoibot/planner"
	"hanoibot/planner/puzzle"
	"hanoibot/sim"
)

// Figure is one measurement of the program, in wall time on this computer.
type Figure struct {
	// Name is for programs, and What for people.
	Name  string  `json:"name"`
	What  string  `json:"what"`
	Value float64 `json:"value"`
	Unit  string  `json:"unit"`
	// Target is the most that Value should be, or with AtLeast the least. 0 is none.
	Target  float64 `json:"target,omitempty"`
	AtLeast bool    `json:"at_least,omitempty"`
	Met     bool    `json:"met"`
}

func judged(figures []Figure) []Figure {
	for i := range figures {
		f := &figures[i]
		f.Met = f.Target == 0 || f.AtLeast && f.Value >= f.Target || !f.AtLeast && f.Value <= f.Target
	}
	return figures
}

// medianS times so many calls, and returns the middle one's seconds.
func medianS(calls int, call func() error) (float64, error) {
	times := make([]time.Duration, calls)
	for i := range times {
		start := time.Now()
		if err := call(); err != nil {
			return 0, err
		}
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	return times[calls/2].Seconds(), nil
}

// Program measures the planner, the simulator and the control loop, one at a time.
func Program(ctx context.Context, backends []configs.Backend) ([]Figure, error) {
	desk, deskErr := configs.Load("desk")
	arm, armErr := configs.Load("so101", backends...)
	if err := errors.Join(deskErr, armErr); err != nil {
		return nil, err
	}
	const deskStrokes = 2 * 1023
	deskS, _, deskErr := planningS(desk, 301, -1)
	tallS, _, tallErr := planningS(tallDesk(*desk), 7, 1)
	armS, armStrokes, armErr := planningS(arm, 21, 1)
	if err := errors.Join(deskErr, tallErr, armErr); err != nil {
		return nil, err
	}
	var machineS float64
	dryS, dryErr := medianS(5, func() (err error) {
		machineS, err = solveS(ctx, desk, puzzle.Classic(10), planner.Options{}, nil)
		return err
	})
	gap, gapErr := longestGap(ctx)
	return judged([]Figure{
		{Name: "command_gap", What: "longest gap between commands, with the journal", Value: gap.Seconds() * 1e3, Unit: "ms", Target: 2},
		{Name: "plan_stroke", What: "planning ten discs, for each stroke", Value: deskS / deskStrokes * 1e6, Unit: "µs", Target: 0.2},
		{Name: "plan_arm_stroke", What: "planning a new arm stroke", Value: armS / float64(armStrokes) * 1e3, Unit: "ms", Target: 1},
		{Name: "first_command", What: "planning 64 discs, to the first command", Value: tallS * 1e3, Unit: "ms", Target: 100},
		{Name: "dry_run", What: "a dry run of desk, against the machine", Value: machineS / dryS, Unit: "times", Target: 10000, AtLeast: true},
	}), errors.Join(dryErr, gapErr)
}

// planningS is the time to plan and check a loaded rig's whole set from nothing,
// and to take so many of its commands, or with -1 all of them.
func planningS(rig *configs.Rig, calls, commands int) (timeS float64, distinctStrokes int, err error) {
	caps, _ := assemble.Capabilities(rig, assemble.SimulatedCores)
	solution := puzzle.Classic(len(rig.Set.DiscDiametersMM))
	first, err := planner.New(rig, caps, solution, planner.Options{})
	if err != nil {
		return 0, 0, err
	}
	timeS, err = medianS(calls, func() error {
		// This reuses no stroke. It skips only validating the rig, which is part of loading.
		plan, err := first.Between(solution.From(), solution.To())
		if err != nil {
			return err
		}
		left := commands
		for range plan.Commands() {
			if left--; left == 0 {
				break
			}
		}
		return nil
	})
	return timeS, first.DistinctStrokes(), err
}

// tallDesk is the desk gantry, grown to hold 64 discs.
func tallDesk(rig configs.Rig) *configs.Rig {
	rig.Set.DiscDiametersMM = nil
	for disc := range 64 {
		rig.Set.DiscDiametersMM = append(rig.Set.DiscDiametersMM, 26+0.8*float64(disc))
	}
	rig.Set.PegHeightMM = 65 * rig.Set.DiscThicknessMM
	rig.Machine.Z.MaxMM = rig.Set.PegHeightMM + 34
	return &rig
}

// longestGap runs the quickest preset in real time, with a journal on a real disk.
func longestGap(ctx context.Context) (time.Duration, error) {
	rig, err := configs.Load("pocket")
	if err != nil {
		return 0, err
	}
	solution := puzzle.Classic(3)
	plan, err := planner.New(rig, sim.Capabilities(rig), solution, planner.Options{})
	if err != nil {
		return 0, err
	}
	s, err := assemble.Simulate(rig, solution.From().Stacks())
	if err != nil {
		return 0, err
	}
	d, config := &timed{clock: s.Clock}, control.Simulated(rig, s)
	config.Wrap = func(inner driver.Driver) driver.Driver { d.Driver = inner; return d }
	err = withFolder("", func(folder *journal.Folder) error {
		config.Folder = folder
		machine := control.New(config)
		machine.LeaveTableAlone() // Hardware has none to save.
		return errors.Join(machine.Solve(ctx, plan, nil), machine.Close())
	})
	return d.longest, err
}

// withFolder lends a new state folder under parent, or else among the temporary files.
func withFolder(parent string, use func(*journal.Folder) error) error {
	path, err := os.MkdirTemp(parent, "hanoi-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(path) }()
	folder, err := journal.Lock(path)
	if err != nil {
		return err
	}
	defer folder.Unlock()
	return use(folder)
}

// timed makes each command take its real time, and notes the gaps between them.
type timed struct {
	driver.Driver
	clock   driver.Clock
	lastEnd time.Time
	longest time.Duration
}

func (t *timed) command(call func() error) error {
	start, virtualStart := time.Now(), t.clock.Now()
	if !t.lastEnd.IsZero() {
		t.longest = max(t.longest, start.Sub(t.lastEnd))
	}
	err := call()
	time.Sleep(t.clock.Now() - virtualStart - time.Since(start))
	t.lastEnd = time.Now()
	return err
}

func (t *timed) Move(ctx context.Context, stroke driver.Stroke) error {
	return t.command(func() error { return t.Driver.Move(ctx, stroke) })
}

func (t *timed) Grip(ctx context.Context, discDiameterMM float64) error {
	return t.command(func() error { return t.Driver.Grip(ctx, discDiameterMM) })
}

func (t *timed) Release(ctx context.Context) error {
	return t.command(func() error { return t.Driver.Release(ctx) })
}
