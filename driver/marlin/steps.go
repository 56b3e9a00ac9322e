package marlin

import (
	"math"
	"time"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/driver/dialect"
)

// sessionLines returns the lines that make a printer keep the joints' limits
// and hold its motors. They last until a reset, and nothing is stored.
func sessionLines(w dialect.Writer) []string {
	var speeds, accels driver.Joints
	sumOfSquares := 0.0
	for j, joint := range w.Joints {
		sumOfSquares += joint.AccelPerS2 * joint.AccelPerS2
		speeds[j], accels[j] = joint.SpeedPerS, joint.AccelPerS2
	}
	return []string{
		"G21", "G90", "M220 S100", "M84 S0",
		"M203 " + w.Words(speeds),
		"M201 " + w.Words(accels),
		// This caps the acceleration along a move. At this value only the axes' own caps bind.
		"M204 T" + dialect.Number(math.Ceil(math.Sqrt(sumOfSquares))),
	}
}

// step is a line, and how long the printer may rightly take to answer it.
type step struct {
	Line  string
	Takes time.Duration
}

// A printer does not say how fast it homes. These are well below the usual speeds.
const planeMMPerS, liftMMPerS = 10, 2

func over(joint driver.Joint, mm, mmPerS float64) time.Duration {
	return time.Duration((mm/min(mmPerS, joint.SpeedPerS) + 5) * float64(time.Second))
}

// relativeSteps returns the lines that move a joint by a distance, from wherever it is.
func relativeSteps(joint driver.Joint, mm, mmPerS float64, takes time.Duration) []step {
	return []step{{Line: "G91"}, {Line: "G1 " + dialect.Letter(joint) + dialect.Number(mm) + " " + dialect.Feed(60*mmPerS)}, {Line: "G90"}, {"M400", takes}}
}

// raiseSteps moves a joint up at its top speed.
func raiseSteps(joint driver.Joint, mm float64) []step {
	return relativeSteps(joint, mm, joint.SpeedPerS, over(joint, mm, liftMMPerS))
}

// homingSteps returns the lines that home a printer whose tool is above the
// set, in two parts: down to the switch at the clear spot, and up from there to home.
func homingSteps(w dialect.Writer, home driver.Joints) (down, up []step) {
	lift := len(w.Joints) - 1
	z, plane := w.Joints[lift], dialect.Writer{Joints: w.Joints[:lift]}
	speed, crossing := math.Inf(1), time.Duration(0)
	for _, joint := range plane.Joints {
		// M410 ends only the move that G28 is making, and G28 then goes on. With
		// one axis and no lift of its own (R0), no long move is left to go on to.
		takes := over(joint, joint.Max-joint.Min, planeMMPerS)
		down = append(down, step{"G28 " + dialect.Letter(joint) + " R0", takes})
		speed, crossing = min(speed, joint.SpeedPerS), crossing+takes
	}
	down = append(down,
		step{Line: "G1 " + plane.Words(home) + " " + dialect.Feed(60*speed)}, step{"M400", crossing},
		step{"G28 Z R0", over(z, z.Max-z.Min, liftMMPerS)})
	return down, []step{
		{Line: "G1 Z" + dialect.Number(home[lift]) + " " + dialect.Feed(60*z.SpeedPerS)},
		{"M400", over(z, home[lift]-z.Min, liftMMPerS)},
	}
}

// blindLiftMM is the lift that takes the tool over the set from any height.
func blindLiftMM(rig *configs.Rig) float64 {
	return math.Ceil(rig.ClearHeightMM() - rig.Machine.Z.MinMM)
}
