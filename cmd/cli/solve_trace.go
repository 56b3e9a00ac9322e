package cli

import (
	"errors"
	"fmt"
	"os"

	"hanoibot/internal/files"
	"hanoibot/sim"
)

// checkTrace refuses a --trace that cannot be what was meant.
func (f runFlags) checkTrace(simulated bool) error {
	switch {
	case f.Trace == "":
		return nil
	case !simulated:
		return errors.New("--trace records the simulated tool, and this rig drives hardware; add --sim")
	case files.Same(f.Trace, f.Rig):
		return fmt.Errorf("--trace: %s is the rig file, which the trace would overwrite; choose another name", f.Trace)
	}
	if err := files.CheckOutput(f.Trace, traceKind, f.State); err != nil {
		return fmt.Errorf("--trace: %w", err)
	}
	return nil
}

// startTrace records the machine in the file, and calls failed once if writing fails.
func startTrace(path string, machine *sim.Machine, failed func()) (finish func() error, err error) {
	// Opened for reading too, a pipe would never notice that its reader has left.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err != nil {
		return nil, refuse(fmt.Errorf("--trace: %w; name a file in a folder that you can write to", err))
	}
	flush := machine.Trace(traceFile{file, failed})
	return func() error {
		if err := errors.Join(flush(), file.Close()); err != nil {
			return fmt.Errorf("--trace: the trace is incomplete: %v", err) //nolint:errorlint // Wrapped, a closed standard output would pass for success.
		}
		return nil
	}, nil
}

type traceFile struct {
	file   *os.File
	failed func()
}

func (f traceFile) Write(rows []byte) (int, error) {
	n, err := f.file.Write(rows)
	if err != nil {
		f.failed()
	}
	return n, err
}
