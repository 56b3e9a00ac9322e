package cli

import (
	"cmp"
	"fmt"

	"github.com/alecthomas/kong"

	"hanoibot/configs"
	"hanoibot/driver/backend"
	"hanoibot/internal/control"
	"hanoibot/internal/control/journal"
	"hanoibot/internal/setup/placement"
)

type releaseCommand struct {
	machineFlags
	Handover string `placeholder:"FILE" help:"Take the rig, --sim and --state from this file, which \"hanoi serve --handover\" wrote."`
}

func (releaseCommand) Help() string {
	return "It moves nothing and asks nothing, and neither a stop nor the journal holds it up. It takes --yes all the same, so that a line copied from home or park is never refused with the tool on."
}

// Validate is called by kong.
func (c *releaseCommand) Validate(command *kong.Context) error {
	for _, name := range givenFlags(command) {
		if c.Handover != "" && name != "handover" && name != "yes" {
			return fmt.Errorf("--handover says what the show ran with, so leave out --%s", name)
		}
	}
	return c.machineFlags.Validate()
}

// Run neither plans nor reads the buttons, since nothing that is wrong there may hold it up.
func (c *releaseCommand) Run(con *console) error {
	rig, err := c.rig(con)
	if misplaced := placement.Misplaced(err); misplaced != nil {
		rig, err = misplaced, nil
	} else if err != nil {
		return err
	}
	ctx, release := untilSignal()
	defer release()
	ctx = backend.WithPurpose(ctx, backend.ToRelease)
	switch {
	case rig.Driver == nil:
	case c.Sim:
		s, simErr := c.simulate(con, rig, [3][]int{})
		if simErr != nil {
			return simErr
		}
		s.Host.Notice = con.notice
		err = control.Release(ctx, rig, s.Host, journal.State{})
	default:
		err = control.ReleaseHardware(ctx, rig, c.State, con.notice)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", rig.Source, err)
	}
	_, err = fmt.Fprintf(con.out, "%s: the tool and the motors are off.\n", title(cmp.Or(rig.Name, rig.Source), c.simulates(rig)))
	return err
}

// rig also sets the flags that a handover stands for.
func (c *releaseCommand) rig(con *console) (*configs.Rig, error) {
	if c.Handover == "" {
		return loadRig(con, c.Rig)
	}
	h, err := readHandover(c.Handover)
	if err != nil {
		return nil, refuse(fmt.Errorf("--handover: %w; check the path, or give -c instead", err))
	}
	c.Sim, c.State = h.Sim, h.State
	return parseRig(con, h.Source, h.Text)
}
