package cli

import "fmt"

type clearCommand struct {
	rigFlag
	Sim   bool   `help:"Clear the stop of a simulated run."`
	State string `placeholder:"DIR" help:"The folder for the journal, if the run was given one."`
}

func (c *clearCommand) Run(con *console) error {
	flags := machineFlags{rigFlag: c.rigFlag, Sim: c.Sim, State: c.State}
	rig, err := loadRig(con, c.Rig)
	if err != nil {
		return err
	}
	if flags.simulates(rig) && c.State == "" {
		return refuse(fmt.Errorf("%s keeps no journal by itself, and so no stop; give the -c and --state that the run was given", title(rig.Name, true)))
	}
	s, err := flags.openStore(rig)
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.untrusted(); err != nil {
		return refuse(fmt.Errorf("%w; check -c and --sim, or see what this says: %s", err, flags.commandLine("resume")))
	}
	text := "There is no stop to clear."
	if s.last.Stopped {
		s.last.Stopped, text = false, "The stop is cleared, and nothing has moved."
		if err := s.journal.Write(s.last); err != nil {
			return err
		}
	}
	_, err = fmt.Fprintln(con.out, text)
	return err
}
