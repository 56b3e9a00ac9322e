package configs

import (
	"slices"
	"strings"
)

// misplacedError is the error for a rig whose only fault is where its set
// stands: out of reach, with too little lift, or with its pegs too close.
type misplacedError struct {
	error
	rig *Rig
}

func (e misplacedError) Unwrap() error { return e.error }

// MisplacedRig lets the set-up commands look for a better place. The rig is not fit to run.
func (e misplacedError) MisplacedRig() *Rig { return e.rig }

// onlyMisplaced takes the keys of a rig's faults of geometry.
func onlyMisplaced(rig *Rig, keys []string) bool {
	// The parking place has to be above the set, so it shares in a fault of the lift.
	keys = slices.DeleteFunc(keys, func(key string) bool { return key == "motion.park_mm" })
	return len(keys) > 0 && !slices.ContainsFunc(keys, func(key string) bool {
		lift := (key == "machine.z.min_mm" || key == "machine.z.max_mm") && rig.Machine.Z.MinMM <= rig.Machine.Z.MaxMM
		return !lift && !strings.HasPrefix(key, "set.pegs_mm.")
	})
}
