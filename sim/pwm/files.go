package pwm

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"syscall"
	"testing/fstest"
)

// Files is /sys/class/pwm as it stands at each call. It can read links, and each chip's folder is one.
func (k *Kernel) Files() fs.FS { return files{k} }

type files struct{ kernel *Kernel }

func (f files) Open(name string) (fs.File, error) {
	if base := path.Base(name); base == "export" || base == "unexport" {
		if _, err := f.Lstat(name); err == nil {
			return nil, &fs.PathError{Op: "open", Path: name, Err: syscall.EACCES} // They can only be written.
		}
	}
	return look(f, "open", name, fstest.MapFS.Open)
}

func (f files) Stat(name string) (fs.FileInfo, error) {
	return look(f, "stat", name, fstest.MapFS.Stat)
}

func (f files) Lstat(name string) (fs.FileInfo, error) {
	return look(f, "lstat", name, fstest.MapFS.Lstat)
}

func (f files) ReadLink(name string) (string, error) {
	return look(f, "readlink", name, fstest.MapFS.ReadLink)
}

// look makes one call on a snapshot of /sys, and gives its error an errno.
func look[T any](f files, op, name string, call func(fstest.MapFS, string) (T, error)) (T, error) {
	if !fs.ValidPath(name) {
		var none T
		return none, &fs.PathError{Op: op, Path: name, Err: fs.ErrInvalid}
	}
	value, err := call(f.kernel.snapshot(), path.Join("class/pwm", name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = &fs.PathError{Op: op, Path: name, Err: syscall.ENOENT}
	case err != nil:
		err = &fs.PathError{Op: op, Path: name, Err: syscall.EINVAL}
	}
	return value, err
}

func (k *Kernel) snapshot() fstest.MapFS {
	sys := fstest.MapFS{"class/pwm": {Mode: fs.ModeDir | 0o755}}
	link := func(name, target string) { sys[name] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(target)} }
	show := func(name string, value any) { sys[name] = &fstest.MapFile{Mode: 0o644, Data: fmt.Appendln(nil, value)} }
	for _, c := range k.chips {
		folder := path.Join("devices/platform", c.device, "pwm", c.name)
		link("class/pwm/"+c.name, "../../"+folder)
		link(folder+"/device", "../../../"+c.device)
		show(folder+"/npwm", len(c.channels))
		sys[folder+"/export"], sys[folder+"/unexport"] = &fstest.MapFile{Mode: 0o200}, &fstest.MapFile{Mode: 0o200}
		for n, ch := range c.channels {
			if !ch.exported || k.clock.Now() < ch.visibleAt {
				continue
			}
			enable, polarity := 0, "normal"
			if ch.enabled {
				enable = 1
			}
			if ch.inverted {
				polarity = "inversed"
			}
			prefix := fmt.Sprintf("%s/pwm%d/", folder, n)
			show(prefix+"period", ch.period.Nanoseconds())
			show(prefix+"duty_cycle", ch.duty.Nanoseconds())
			show(prefix+"enable", enable)
			show(prefix+"polarity", polarity)
		}
	}
	return sys
}
