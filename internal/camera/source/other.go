//go:build !linux

package source

import (
	"context"
	"errors"
	"time"
)

var errNeedsLinux = errors.New("only Linux can open it; serve the camera over HTTP, and give that URL as camera.source")

type device string

func (device) read(context.Context, func() time.Duration, func(arrival)) error { return errNeedsLinux }

func readPiCamera(context.Context, func() time.Duration, func(arrival)) error { return errNeedsLinux }
