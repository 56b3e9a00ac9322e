package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"hanoibot/driver/servo"
	"hanoibot/internal/control"
	"hanoibot/internal/control/assemble"
	"hanoibot/internal/control/journal"
	"hanoibot/internal/setup/teach"
)

type teachCommand struct {
	machineFlags
	Servos bool `xor:"lesson" help:"Calibrate the servos, and leave the pegs for another time."`
	ByHand bool `xor:"lesson" help:"Lead an arm of STS3215s to the pegs by hand, with its torque off."`
}

// Help is called by kong.
func (teachCommand) Help() string {
	return "You bring the tool to each peg with the keys, and it saves the places in the rig file that -c names. It needs a terminal."
}

// teachLine is the command that teaches this rig's servos, or else its pegs.
func (f machineFlags) teachLine(servos bool) string {
	if servos {
		return f.commandLine("teach") + " --servos"
	}
	return f.commandLine("teach")
}

// teaching is one teach under way.
type teaching struct {
	teachCommand
	*teach.Lesson
	con   *console
	store *store
	// end is how the stop button ends the lesson.
	end context.CancelCauseFunc
}

func (c *teachCommand) Run(con *console) error {
	lesson, err := openLesson(con, c.Rig)
	if err != nil {
		return err
	}
	rig := lesson.Rig
	switch {
	case c.Servos && !teach.HasServos(rig):
		return refuse(fmt.Errorf("%s has no servos; leave --servos out", rig.Source))
	case c.ByHand && !teach.CanLead(rig):
		return refuse(fmt.Errorf("%s has no servos that say where they are, as STS3215s do; leave --by-hand out", rig.Source))
	case c.Servos && !lesson.Placed:
		_, err := loadRig(con, c.Rig)
		return refuse(fmt.Errorf("%w\n--servos saves only a rig that loads; put in rough figures for the pegs, and teach them afterwards", err))
	case !lesson.Placed && c.simulates(rig) && c.SimRig == "":
		return refuse(fmt.Errorf("%s does not say where its pegs are, so the simulator cannot know; add --sim --sim-rig with a rig that does", rig.Source))
	case !isTerminal(os.Stdin) || !isTerminal(con.errs):
		return refuse(errors.New("teach takes keys from a person, and this is not a terminal; run it at one, or over ssh -t"))
	}
	t := &teaching{teachCommand: *c, Lesson: lesson, con: con}
	if t.store, err = c.openStore(rig); err != nil {
		return err
	}
	defer t.store.close()
	if t.store.last.Stopped {
		return fmt.Errorf("%w; see that it is safe, and run: %s", control.ErrLatched, c.commandLine("clear"))
	}
	untilSignal, release := untilSignal()
	defer release()
	ctx, end := context.WithCancelCause(untilSignal)
	defer end(nil)
	t.end = end

	err = catchPanic(func() error { return t.lessons(ctx) })
	if cause := context.Cause(ctx); errors.Is(cause, control.ErrLatched) {
		err = errors.Join(fmt.Errorf("%w; see that it is safe, and run: %s", cause, c.commandLine("clear")), t.store.latch(wholeTower(rig)))
	}
	return t.save(err)
}

func (t *teaching) lessons(ctx context.Context) error {
	rig := t.Rig
	if t.Servos {
		return t.withServosOff(ctx, "The servos are about to go limp.\nIs the set off the machine, and any arm supported?", t.Calibrate)
	}
	question := rig.Name + " is about to home.\nAre hands clear?"
	if t.ByHand {
		if err := t.withServosOff(ctx, "The servos are about to go limp.\nAre you holding the arm?", t.Lead); err != nil {
			return err
		}
		question = "For the rehearsal the arm moves by itself.\nIs it back at its rest, with hands clear?"
	} else if teach.HasServos(rig) {
		question = "Pegs are only as right as the servos: calibrate those first, with --servos.\n" + question
	}

	state := t.store.fresh()
	state.Parked = state.Parked && !t.ByHand
	m, err := t.open(ctx, t.con, rig, t.Stacks(), &state)
	if err != nil {
		return err
	}
	defer func() { _ = m.Close() }() // for the early returns, and a panic
	if err := t.begin(ctx, question); err != nil {
		return err
	}
	defer m.buttons.Watch(func() { t.end(control.ErrLatched) }, func() {})()
	if err := m.Home(ctx); err != nil {
		return fmt.Errorf("homing: %w", err)
	}
	err = teach.OnTerminal(ctx, t.con.errs, m.simulation != nil, func(ctx context.Context, screen teach.Console) error {
		return t.Jog(ctx, screen, m.Driver, m.clock, m.simulation)
	})
	return errors.Join(err, m.Close())
}

// begin asks before anything moves, and has the journal forget what will no longer be so.
func (t *teaching) begin(ctx context.Context, question string) error {
	s := t.store
	unfinished := s.ours() && !s.last.Finished()
	if unfinished {
		question = "The journal holds an unfinished run, whose position teaching will lose.\n" + question
	}
	if !t.simulates(t.Rig) {
		if err := t.confirm(ctx, t.con, question); err != nil {
			return err
		}
	}
	if !s.ours() {
		return nil
	}
	if s.last.Parked = false; unfinished {
		s.last.Suspect = "the discs were moved by hand for hanoi teach"
	}
	return s.journal.Write(s.last)
}

// startJournal follows a rig whose pegs have been saved. The old journal names
// the old pegs, so a run would take it for another rig's.
func (t *teaching) startJournal() error {
	s := t.store
	if t.Servos || !s.found || s.last.Rig.Name != s.rig.Name {
		return nil
	}
	rig, err := t.File().Edited(t.Changes())
	if err != nil {
		return err
	}
	rig.Name = t.Rig.Name
	return s.journal.Write(journal.State{Rig: journal.Identify(rig, t.simulates(rig)), Position: wholeTower(rig), Goal: wholeTower(rig), Board: s.last.Board})
}

// withServosOff runs a lesson on the servos alone, without the rig's driver.
func (t *teaching) withServosOff(ctx context.Context, question string, lesson func(context.Context, teach.Console, *servo.Manual, *assemble.Simulation) error) error {
	rig := t.Rig
	if err := t.begin(ctx, question); err != nil {
		return err
	}
	h, simulation, err := t.bareHost(t.con, rig, t.Stacks(), t.store)
	if err != nil {
		return err
	}
	manual, closeAll, err := assemble.OpenManual(ctx, rig, h)
	if err != nil {
		return fmt.Errorf("%s: %w", rig.Source, err)
	}
	defer func() { _ = closeAll() }() // for the early return, and a panic
	buttons, err := assemble.OpenButtons(rig, h)
	if err != nil {
		return fmt.Errorf("%s: %w", rig.Source, err)
	}
	defer buttons.Watch(func() { t.end(control.ErrLatched) }, func() {})()
	err = teach.OnTerminal(ctx, t.con.errs, simulation != nil, func(ctx context.Context, screen teach.Console) error {
		return lesson(ctx, screen, manual, simulation)
	})
	return errors.Join(err, closeAll())
}

// save updates the rig after a lesson that went well. After any other, what was taught goes beside it.
func (t *teaching) save(err error) error {
	changes, file := t.Changes(), t.File()
	if len(changes) == 0 {
		// Quitting is no fault, unless a fault is joined to it.
		if err != nil && err.Error() != teach.ErrQuit.Error() {
			return err
		}
		_, err = fmt.Fprintf(t.con.out, "Nothing was taught, and %s is as it was.\n", t.Rig.Source)
		return err
	}
	var report strings.Builder
	for _, change := range changes {
		fmt.Fprintln(&report, change)
	}
	if err == nil {
		err = file.Save(changes)
	}
	if err == nil {
		next := "hanoi check -c " + shellWord(t.teachCommand.Rig)
		if t.Servos {
			next = t.teachLine(false)
		}
		fmt.Fprintf(&report, "Saved %s.\n%s", t.Rig.Source, nextStep(t.teachCommand.Rig, next))
		err = t.startJournal()
	} else if path, besideErr := file.SaveBeside(changes); besideErr == nil {
		err = fmt.Errorf("%w\n%s is not updated; what was taught is in %q", err, t.Rig.Source, path)
	} else {
		err = fmt.Errorf("%w\nnothing could be saved (%w); copy the figures above into the rig", err, besideErr)
	}
	_, printErr := fmt.Fprint(t.con.out, report.String())
	if err != nil {
		return errors.New(err.Error()) // The machine has moved, so this is no longer bad input.
	}
	return printErr
}
