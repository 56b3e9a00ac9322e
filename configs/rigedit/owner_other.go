//go:build !unix

package rigedit

import (
	"io/fs"
	"os"
)

func keepOwner(*os.File, fs.FileInfo) {}
