package rigedit

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"hanoibot/configs"
)

// readLimit is a byte more than the loader takes, so that it sees a file to be too large.
const readLimit = 1<<20 + 1

// File is a rig file as it was when it was opened.
type File struct {
	Path string
	Text []byte
}

// Open reads a file that is going to be changed. It refuses now, before any
// work is done, one that could not be saved.
func Open(path string) (*File, error) {
	if _, err := configs.PresetText(path); err == nil {
		return nil, fmt.Errorf("%[1]s is a preset, which cannot be changed; make a file of your own with "+
			"\"hanoi init --machine %[1]s mine.toml\", and give -c mine.toml", path)
	}
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil, fmt.Errorf("%q is not an ordinary file, so it cannot be changed; give -c a rig file", path)
	}
	text, err := read(path)
	if err != nil {
		_, loadErr := configs.Load(path) // It knows the remedies.
		return nil, cmp.Or(loadErr, err)
	}
	if err := Writable(path); err != nil {
		return nil, err
	}
	return &File{path, text}, nil
}

func read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, readLimit))
}

// Edited returns the rig that the changes make, or all its faults.
func (f *File) Edited(changes []Change) (*configs.Rig, error) {
	text, err := Apply(f.Text, changes...)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Path, err)
	}
	return configs.Parse(f.Path, text)
}

// Save replaces the file in one step, unless the changed rig does not load, or
// someone else has changed the file since it was opened.
func (f *File) Save(changes []Change) error {
	if _, err := f.Edited(changes); err != nil {
		return err
	}
	text, _ := Apply(f.Text, changes...) // Edited has just done the same.
	return replace(f.Path, text, func() error {
		if now, err := read(f.Path); err != nil || !bytes.Equal(now, f.Text) {
			return errors.New("it has been changed or removed since it was read, and is left as it is")
		}
		return nil
	})
}

// SaveBeside writes the changed rig, sound or not, to a new file beside this one, and returns its name.
func (f *File) SaveBeside(changes []Change) (string, error) {
	text, err := Apply(f.Text, changes...)
	if err != nil {
		return "", err
	}
	stem := strings.TrimSuffix(f.Path, ".toml") + ".taught"
	for path, n := stem+".toml", 2; ; path, n = fmt.Sprintf("%s-%d.toml", stem, n), n+1 {
		if err := Create(path, text); !errors.Is(err, fs.ErrExist) {
			return path, err
		}
	}
}

// Create writes a new file. If anything has that name, it fails with [fs.ErrExist].
func Create(path string, text []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if err = finish(file, text); err != nil {
		_ = os.Remove(path)
	}
	return err
}

// Overwrite replaces a file in one step, and keeps its mode and the links to it.
func Overwrite(path string, text []byte) error {
	return replace(path, text, func() error { return nil })
}

// Writable says why a file that exists cannot be replaced, or returns nil.
func Writable(path string) error {
	_, temporary, err := stage(path)
	if err != nil {
		return err
	}
	return errors.Join(temporary.Close(), os.Remove(temporary.Name()))
}

// stage makes an empty file like the one that the path leads to, in the same folder.
func stage(path string) (target string, temporary *os.File, err error) {
	cannot := func(err error) (string, *os.File, error) {
		return "", nil, fmt.Errorf("%q cannot be changed: %w; make it and its folder writable, or use a copy", path, err)
	}
	if target, err = filepath.EvalSymlinks(path); err != nil {
		return cannot(err)
	}
	info, err := os.Stat(target)
	switch {
	case err != nil:
		return cannot(err)
	case !info.Mode().IsRegular():
		return cannot(errors.New("it is not an ordinary file"))
	case info.Mode().Perm()&0o222 == 0:
		// Renaming would get round that.
		return cannot(errors.New("it is read-only"))
	}
	if temporary, err = os.CreateTemp(filepath.Dir(target), ".hanoi-*"); err != nil {
		return cannot(err)
	}
	// A file system without modes or owners, as on a Pi's boot partition, has none to keep.
	keepOwner(temporary, info)
	_ = temporary.Chmod(info.Mode().Perm())
	return target, temporary, nil
}

// replace calls lastLook as late as it can, when only the renaming is left.
func replace(path string, text []byte, lastLook func() error) error {
	target, temporary, err := stage(path)
	if err != nil {
		return err
	}
	if err = finish(temporary, text); err == nil {
		err = lastLook()
	}
	if err == nil {
		err = os.Rename(temporary.Name(), target)
	}
	if err != nil {
		_ = os.Remove(temporary.Name())
		return fmt.Errorf("saving %q: %w", path, err)
	}
	// This makes the new name outlast a power cut, where folders can be synced.
	if folder, err := os.Open(filepath.Dir(target)); err == nil {
		_, _ = folder.Sync(), folder.Close()
	}
	return nil
}

func finish(file *os.File, text []byte) error {
	_, err := file.Write(text)
	return errors.Join(err, file.Sync(), file.Close())
}
