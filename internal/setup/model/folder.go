package model

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hanoibot/internal/files"
)

// recordFile lists the checksums of the files that were written to its folder.
// Only a file that still matches one, or is empty, is ever replaced or removed.
const recordFile = ".hanoi-model"

// kitName matches the names that any kit can have, in either letter case, as
// some file systems do not tell them apart.
var kitName = regexp.MustCompile(`(?i)^((disc-\d\d|p(eg|ad)-[abc]|holder)\.stl|template(-\d\d)?\.svg|parts\.txt)$`)

// Write puts the kit into a folder, and removes what is left of an earlier
// one. If a file that it did not write is in the way, it changes nothing.
func (k *Kit) Write(dir string) (removed []string, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, cannot("make the folder", dir, err)
	}
	record := map[string]bool{}
	for _, f := range k.Files {
		record[recordLine(f)] = true
	}
	earlier, err := earlierFiles(dir, record)
	if err != nil {
		return nil, err
	}
	// The record goes first and covers both kits, so that a write which is cut
	// short leaves no file that the next one would take for someone else's.
	both := maps.Clone(record)
	for _, f := range earlier {
		both[recordLine(f)] = true
	}
	for _, f := range append([]File{recordOf(both)}, k.Files...) {
		if err := replace(dir, f); err != nil {
			return nil, err
		}
	}
	for _, old := range earlier {
		if !slices.ContainsFunc(k.Files, func(f File) bool { return strings.EqualFold(f.Name, old.Name) }) {
			if err := os.Remove(filepath.Join(dir, old.Name)); err != nil {
				return removed, cannot("remove", filepath.Join(dir, old.Name), err)
			}
			removed = append(removed, old.Name)
		}
	}
	return removed, replace(dir, recordOf(record))
}

// earlierFiles returns the files of an earlier kit. It refuses any other file
// with a kit's name, which would be overwritten or mistaken for a part.
func earlierFiles(dir string, wanted map[string]bool) (earlier []File, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, cannot("read the folder", dir, err)
	}
	known := maps.Clone(wanted)
	var foreign []string
	// The record's name sorts before those of a kit.
	for _, entry := range entries {
		f := File{Name: entry.Name()}
		if f.Name != recordFile && !kitName.MatchString(f.Name) {
			continue
		}
		const largestBytes = 16 << 20
		if info, err := entry.Info(); err != nil || !info.Mode().IsRegular() || info.Size() > largestBytes {
			foreign = append(foreign, f.Name)
			continue
		}
		if f.Content, err = os.ReadFile(filepath.Join(dir, f.Name)); err != nil {
			return nil, cannot("read", filepath.Join(dir, f.Name), err)
		}
		switch {
		case f.Name == recordFile:
			for line := range strings.Lines(string(f.Content)) {
				known[strings.TrimSpace(line)] = true
			}
		case known[recordLine(f)] || len(f.Content) == 0:
			earlier = append(earlier, f)
		default:
			foreign = append(foreign, f.Name)
		}
	}
	if len(foreign) > 0 {
		return nil, fmt.Errorf("--out: %q holds %s, which hanoi did not write or which changed since, so nothing was written; "+
			"move what is named away, or choose another folder", dir, strings.Join(foreign, ", "))
	}
	return earlier, nil
}

// recordLine is a line as sha256sum prints it.
func recordLine(f File) string { return fmt.Sprintf("%x  %s", sha256.Sum256(f.Content), f.Name) }

func recordOf(lines map[string]bool) File {
	return File{recordFile, []byte(strings.Join(slices.Sorted(maps.Keys(lines)), "\n") + "\n")}
}

func replace(dir string, f File) error {
	path := filepath.Join(dir, f.Name)
	if err := files.Replace(path, f.Content, 0o666); err != nil {
		return cannot("write", path, err)
	}
	return nil
}

func cannot(verb, path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // without the path, which may not be safe to print
	}
	return fmt.Errorf("--out: cannot %s %q: %w; choose a folder that you may write to, on a disk with room", verb, path, err)
}
