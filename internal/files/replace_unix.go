//go:build unix

package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
)

func writeAndRename(path string, content []byte, perm fs.FileMode) error {
	draft, err := renameio.NewPendingFile(path,
		renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(perm), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer func() { _ = draft.Cleanup() }()
	if old, err := os.Lstat(path); err == nil {
		// Otherwise sudo would take the file from its user. Only root may do this.
		owner := old.Sys().(*syscall.Stat_t)
		_ = draft.Chown(int(owner.Uid), int(owner.Gid))
	}
	if _, err := draft.Write(content); err != nil {
		return err
	}
	return draft.CloseAtomicallyReplace()
}

// SyncFolder makes the names in a folder outlast a power cut.
func SyncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
