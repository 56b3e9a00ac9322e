package placement

import (
	"errors"

	"hanoibot/configs"
)

// Misplaced takes an error from loading a rig. If the only fault is where the set
// stands, it returns the rig as it was read, and otherwise nil. That rig is for
// finding a better place, and not for running.
func Misplaced(err error) *configs.Rig {
	var misplaced interface{ MisplacedRig() *configs.Rig }
	if errors.As(err, &misplaced) {
		return misplaced.MisplacedRig()
	}
	return nil
}
