//go:build !linux

package host

import (
	"errors"
	"os"
)

// Only Linux has the pins and buses that are locked.
func lockPart(string, int) (*os.File, error) { return nil, errors.ErrUnsupported }
