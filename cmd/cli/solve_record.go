package cli

import (
	"errors"
	"fmt"
	"os"

	"hanoibot/internal/control/assemble"
	"hanoibot/internal/files"
	"hanoibot/sim/camera"
)

// recording is a file that a simulated run writes if its flag has a path.
type recording struct {
	name, path string
	kind       files.Kind
	start      func(*assemble.Simulation, *os.File) (finish func() error)
}

func (r *run) recordings() []recording {
	return []recording{{"trace", r.Trace, traceKind, r.startTrace}, {"film", r.Film, filmKind, r.startFilm}}
}

// checkRecordings refuses a --trace or a --film that cannot be what was meant.
func (r *run) checkRecordings() error {
	for _, one := range r.recordings() {
		switch {
		case one.path == "":
			continue
		case !r.simulates(r.rig):
			return fmt.Errorf("--%s records the simulated tool, and this rig drives hardware; add --sim", one.name)
		case files.Same(one.path, r.Rig):
			return fmt.Errorf("--%s: %s is the rig file, which the %[1]s would overwrite; choose another name", one.name, one.path)
		}
		if err := files.CheckOutput(one.path, one.kind, r.State); err != nil {
			return fmt.Errorf("--%s: %w", one.name, err)
		}
	}
	if r.Trace != "" && r.Film != "" && files.Target(r.Trace) == files.Target(r.Film) {
		return errors.New("--trace and --film name the same file; give each its own")
	}
	return nil
}

// startRecordings returns a function to call when the run is over.
func (r *run) startRecordings(simulation *assemble.Simulation) (finishAll func() error, err error) {
	finishAll = func() error { return nil }
	for _, one := range r.recordings() {
		if one.path == "" {
			continue
		}
		// Opened for reading too, a pipe would never notice that its reader has left.
		file, err := os.OpenFile(one.path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
		if err != nil {
			return nil, errors.Join(refuse(fmt.Errorf("--%s: %w; name a file in a folder that you can write to", one.name, err)), finishAll())
		}
		finishEarlier, finish := finishAll, one.start(simulation, file)
		finishAll = func() error {
			err := errors.Join(finish(), file.Close())
			if err != nil {
				err = fmt.Errorf("--%s: the %[1]s is incomplete: %v", one.name, err) //nolint:errorlint // Wrapped, a closed standard output would pass for success.
			}
			return errors.Join(finishEarlier(), err)
		}
	}
	return finishAll, nil
}

func (r *run) startFilm(simulation *assemble.Simulation, file *os.File) (finish func() error) {
	eye := simulation.Camera
	if eye == nil {
		eye = camera.New(simulation.Machine, simulation.Machine.Rig())
	}
	film := eye.Record()
	return func() error {
		if film.Cut() {
			r.con.note("the film ends after the first %.0f s; fewer discs make a shorter run", camera.LongestFilm.Seconds())
		}
		return film.WriteGIF(file)
	}
}

// startTrace interrupts the run if writing fails.
func (r *run) startTrace(simulation *assemble.Simulation, file *os.File) (finish func() error) {
	return simulation.Machine.Trace(traceFile{file, r.machine.Interrupt})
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
