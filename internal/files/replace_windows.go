package files

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// writeAndRename does what renameio does elsewhere, as that is not made for Windows.
func writeAndRename(path string, content []byte, perm fs.FileMode) error {
	// A Root can rename over a file that is open, which os.Rename cannot.
	folder, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer func() { _ = folder.Close() }()
	name := "." + rand.Text()
	draft, err := folder.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	defer func() { _ = folder.Remove(name) }()
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return folder.Rename(name, filepath.Base(path))
}

// SyncFolder does nothing: Windows has no such call, and logs its renames itself.
func SyncFolder(string) error { return nil }
