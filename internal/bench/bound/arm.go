package bound

import (
	"math"

	"hanoibot/configs"
)

// armRiseS is the quickest rise from rest along an upright line. It gains speed
// as fast as the weakest joint allows, and never brakes for what is ahead, so
// no real rise is faster at any height.
func armRiseS(machine configs.Machine, from configs.Point, toMM float64) float64 {
	const steps = 2000
	outMM, stepMM := math.Hypot(from.X-machine.AxisMM[0], from.Y-machine.AxisMM[1]), (toMM-from.Z)/steps
	if stepMM <= 0 {
		return 0
	}
	joints := machine.Joints()[1:]
	speed, timeS := 0.0, 0.0
	for i := range steps {
		// Each joint's first and second derivative by the height, in the middle of the step.
		const deltaMM = 0.1
		zMM := from.Z + (float64(i)+0.5)*stepMM
		below, here, above := bent(machine, outMM, zMM-deltaMM), bent(machine, outMM, zMM), bent(machine, outMM, zMM+deltaMM)
		next := math.Inf(1)
		for j, joint := range joints {
			slope, curve := (above[j]-below[j])/(2*deltaMM), (above[j]-2*here[j]+below[j])/(deltaMM*deltaMM)
			if slope < 0 {
				slope, curve = -slope, -curve
			}
			accel := max(0, joint.AccelPerS2-curve*speed*speed) / slope
			next = min(next, joint.SpeedPerS/slope, math.Sqrt(speed*speed+2*accel*stepMM))
		}
		timeS += 2 * stepMM / (speed + next)
		speed = next
	}
	return timeS
}

// bent gives the joints after the swing in degrees, each up to its sign and a constant.
func bent(machine configs.Machine, outMM, upMM float64) [3]float64 {
	handOut, handUp := machine.HandMM[0], machine.HandMM[1]
	if machine.Kind == configs.Articulated {
		handOut, handUp = handUp, -handOut
	}
	x, y := outMM-machine.ShoulderMM[0]-handOut, upMM-machine.ShoulderMM[1]-handUp
	a, b := machine.UpperArmMM, machine.ForearmMM
	elbow := math.Acos((x*x + y*y - a*a - b*b) / (2 * a * b))
	upper := math.Atan2(y, x) + math.Atan2(b*math.Sin(elbow), a+b*math.Cos(elbow))
	const deg = 180 / math.Pi
	if machine.Kind == configs.Articulated {
		// The wrist undoes the forearm's slope.
		return [3]float64{upper * deg, elbow * deg, (upper - elbow) * deg}
	}
	return [3]float64{upper * deg, (upper - elbow) * deg}
}
