// Package files writes files so that neither a power cut nor a slip of the
// fingers destroys one.
package files

import (
	"io/fs"
	"path/filepath"
)

// Replace writes a whole file, so that a power cut leaves either it or the old
// one. Once it has returned nil, the new one is on the disk.
//
// A file that exists keeps its mode and, where that is allowed, its owner. A
// new one gets perm, less the umask. A link is replaced, and never followed.
func Replace(path string, content []byte, perm fs.FileMode) error {
	if err := writeAndRename(path, content, perm); err != nil {
		return err
	}
	return SyncFolder(filepath.Dir(path))
}
