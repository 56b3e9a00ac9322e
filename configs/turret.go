package configs

import (
	"math"

	"hanoibot/configs/schema"
)

// offCircleMM is how far from a turret's circle a peg may be stated, so that
// its coordinates can be rounded to a tenth of a millimetre.
const offCircleMM = 0.1

func checkTurret(rig Rig, report *schema.Report) {
	rig.Machine.Swing.MinDeg = soundTravel(rig.Machine.Swing.joint("swing"), report).Min
	for peg, foot := range rig.Set.PegsMM {
		checkOnCircle("set.pegs_mm."+pegNames[peg], "peg "+pegNames[peg], foot, rig.Machine, report)
	}
	if park := rig.Motion.ParkMM; park != nil {
		checkOnCircle("motion.park_mm", "the parking place", *park, rig.Machine, report)
	}
	checkLift(rig, report)
}

func checkOnCircle(key, what string, at Point, machine Machine, report *schema.Report) {
	distanceMM := math.Hypot(at.X, at.Y)
	if exceeds(math.Abs(distanceMM-machine.RadiusMM), offCircleMM) {
		report.Add(key, "%s is out of reach, %s mm from the turret's axis where machine.radius_mm is %s; put it on that circle",
			what, hundredths(distanceMM), machine.RadiusMM)
	}
	deg, swing := math.Atan2(at.Y, at.X)*180/math.Pi, machine.Swing
	if exceeds(math.Abs(math.Remainder(deg-(swing.MinDeg+swing.MaxDeg)/2, 360)), (swing.MaxDeg-swing.MinDeg)/2) {
		report.Add(key, "%s is out of reach at %s°, as machine.swing goes from %s to %s; move it, or lengthen the travel",
			what, hundredths(deg), swing.MinDeg, swing.MaxDeg)
	}
}

func hundredths(x float64) float64 { return math.Round(x*100) / 100 }
