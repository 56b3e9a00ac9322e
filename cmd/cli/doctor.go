package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/driver/host"
	"hanoibot/internal/control"
	"hanoibot/internal/control/assemble"
	"hanoibot/internal/setup/doctor"
	"hanoibot/internal/setup/teach"
	"hanoibot/internal/text/words"
	"hanoibot/planner/puzzle"
)

type doctorCommand struct{ machineFlags }

// Help is called by kong.
func (doctorCommand) Help() string {
	return "It asks before each move, never homes, and gives the fix for each failure. Only with --sim may --yes answer for you."
}

func (c *doctorCommand) Run(con *console) error {
	rig, err := loadRig(con, c.Rig)
	if err != nil {
		return err
	}
	atTerminal := term.IsTerminal(int(os.Stdin.Fd())) // Its questions need no cursor.
	switch {
	case rig.Driver == nil:
		return refuse(fmt.Errorf("%s has no [driver] table, and so no wiring to check; choose your rig with -c", rig.Source))
	case !c.Sim && c.Yes:
		return refuse(errors.New("doctor cannot check hardware without asking; leave --yes out, or add --sim"))
	case !c.Sim && !atTerminal:
		return refuse(errors.New("doctor needs a person at the machine; run it at a terminal, or add --sim"))
	}
	s, err := c.openStore(rig)
	if err != nil {
		return err
	}
	defer s.close()
	if s.last.Stopped {
		return fmt.Errorf("%w; see that it is safe, and run: %s", control.ErrLatched, c.commandLine("clear"))
	}

	var printErr error
	exam := &doctor.Exam{Rig: rig, Report: func(f doctor.Finding) {
		const indent = "\n                        "
		// The checks go on to a safe end even if nobody reads them.
		_, printErr = fmt.Fprintf(con.out, "%-8s %-14s %s\n", f.Outcome, f.Check, strings.ReplaceAll(f.Text, "\n", indent))
	}}
	user := &examinee{con: con, store: s, consents: !c.Sim || atTerminal && !c.Yes}
	exam.Person = user
	var simulation *assemble.Simulation
	if exam.Host, simulation, err = c.bareHost(con, rig, [3][]int{}, s); err != nil {
		return err
	}
	if simulation == nil {
		exam.Computer = os.DirFS("/")
	} else {
		user.simulated = doctor.NewSimulated(simulation, rig)
	}
	ctx, release := untilSignal()
	defer release()
	err = cutShort(exam.Run(ctx), exam, s)
	if simulation != nil && simulation.Machine.Crash() != nil {
		err = errors.Join(err, simulation.Machine.Crash())
	}
	if err != nil {
		return err
	}
	if n := exam.Failures(); n > 0 {
		return fmt.Errorf("%s: %s failed; apply the fix beside each, and run hanoi doctor again", rig.Source, words.Plural(uint64(n), "check"))
	}
	if printErr != nil {
		return printErr
	}
	_, err = fmt.Fprintf(con.out, "%s: every check that could be made has passed.\n%s", title(rig.Name, c.Sim), nextStep(c.Rig, c.teachLine(teach.HasServos(rig))))
	return err
}

// bareHost is the host for a command that works the hardware without the rig's
// driver. The simulation is nil on hardware, where the rig's port follows its board.
func (f machineFlags) bareHost(con *console, rig *configs.Rig, stacks [3][]int, s *store) (host.Host, *assemble.Simulation, error) {
	if f.simulates(rig) {
		simulation, err := f.simulate(con, rig, stacks)
		if err != nil {
			return host.Host{}, nil, err
		}
		return simulation.Host, simulation, nil
	}
	h := host.Real(f.cores(), con.notice)
	var err error
	if rig.Driver.Port != "" {
		rig.Driver.Port, _, err = host.FindBoard(rig.Driver.Port, s.fresh().Board, h.Notice)
	}
	return h, nil, err
}

// cutShort explains why the checks ended early, and latches a stop. It passes nil on.
func cutShort(err error, exam *doctor.Exam, s *store) error {
	switch {
	case errors.Is(err, doctor.ErrStopButton):
		return errors.Join(control.ErrLatched, s.latch(wholeTower(exam.Rig)))
	case errors.Is(err, driver.ErrStopped):
		return fmt.Errorf("interrupted, so the checks are not complete: %w", err)
	case errors.Is(err, io.EOF):
		err = errors.New("nobody answered")
	case !errors.Is(err, doctor.ErrDeclined):
		return err
	}
	if exam.Moved() || exam.Failures() > 0 {
		return fmt.Errorf("%w, so the checks are not complete", err)
	}
	return refuse(fmt.Errorf("%w, so nothing has moved", err))
}

func wholeTower(rig *configs.Rig) puzzle.Position {
	tower, _ := puzzle.Tower(len(rig.Set.DiscDiametersMM), puzzle.A) // A valid rig's set makes one.
	return tower
}

// examinee is the user. Beside a simulated person, they are left at most the consent to each move.
type examinee struct {
	con       *console
	store     *store
	simulated *doctor.Simulated
	consents  bool
}

func (u *examinee) Answer(ctx context.Context, q doctor.Question) (answer string, err error) {
	// The first request already has the machine moved from where it was parked.
	if s := u.store; s.last.Parked {
		s.last.Parked = false
		if err := s.journal.Write(s.last); err != nil {
			return "", err
		}
	}
	if u.simulated != nil {
		if answer, err = u.simulated.Answer(ctx, q); err != nil || !q.Consent || !u.consents {
			_, _ = fmt.Fprintln(u.con.errs, strings.TrimSpace(q.Text+answer))
			return answer, err
		}
	}
	switch answer, answered := u.con.ask(ctx, q.Text); {
	case ctx.Err() != nil:
		return "", driver.ErrStopped
	case !answered:
		return "", io.EOF
	default:
		return answer, nil
	}
}
