package cli

import (
	"fmt"
	"runtime/debug"
)

// catchPanic keeps a bug from killing the process,
// which would leave the outputs on.
func catchPanic(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a bug in hanoi: %v\n%s", cause, debug.Stack())
		}
	}()
	return f()
}
