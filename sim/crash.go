package sim

import (
	"fmt"
	"time"

	"hanoibot/configs"
)

// CrashKind is one way in which a real rig fails.
type CrashKind string

// The kinds of crash.
const (
	StruckPeg       CrashKind = "struck a peg"
	StruckStack     CrashKind = "struck a stack"
	StruckBase      CrashKind = "struck the base"
	GrippedNothing  CrashKind = "gripped nothing"
	LeftEarly       CrashKind = "moved before the tool's rest was over"
	MissedPeg       CrashKind = "missed the peg"
	DroppedTooFar   CrashKind = "dropped a disc too far"
	LargerOnSmaller CrashKind = "put a larger disc on a smaller"
	StalledClaw     CrashKind = "stalled the claw"
	PastTravel      CrashKind = "ran past a joint's travel"
	TooFast         CrashKind = "passed a joint's speed"
	TooSudden       CrashKind = "passed a joint's acceleration"
)

// Crash is the error with which the simulator fails a run.
type Crash struct {
	Kind CrashKind
	// Time is on the simulator's clock.
	Time time.Duration
	Pose configs.Point
	// Disc is the disc that was held, or else the one that was struck or lay
	// nearest. It is 0 if there was none.
	Disc int
	// Detail says in words what met what.
	Detail string
}

func (c *Crash) Error() string {
	return fmt.Sprintf("the simulated machine %s at %.3f s, at x %.2f, y %.2f, z %.2f mm: %s",
		c.Kind, c.Time.Seconds(), c.Pose.X, c.Pose.Y, c.Pose.Z, c.Detail)
}

// Collision tells a controller that the discs may have been knocked anywhere.
func (*Crash) Collision() {}

// crashf starts a crash. The machine adds the time and the pose.
func crashf(kind CrashKind, disc int, format string, args ...any) *Crash {
	return &Crash{Kind: kind, Disc: disc, Detail: fmt.Sprintf(format, args...)}
}
