package arch

import (
	"math"
	"time"

	"hanoibot/driver"
)

func (r *Rules) roundUp(timeS float64) time.Duration {
	return time.Duration(math.Ceil(timeS/seconds(r.Grid))) * r.Grid
}

func (r *Rules) roundDown(timeS float64) time.Duration {
	return time.Duration(math.Floor(timeS/seconds(r.Grid))) * r.Grid
}

// trapezoid moves one joint from rest to rest: it speeds up for one ramp,
// cruises, and slows down for another.
type trapezoid struct {
	from, to     float64
	start        time.Duration
	ramp, cruise time.Duration
}

// quickest returns the shortest trapezoid that keeps the joint's limits.
func (r *Rules) quickest(from, to float64, joint driver.Joint) trapezoid {
	distance := math.Abs(to - from)
	// So little is only what rounding has left of nothing.
	if distance < 1e-10 {
		return trapezoid{from: from, to: to}
	}
	peak := peakSpeed(distance, joint)
	ramp := r.roundUp(peak / joint.AccelPerS2)
	return trapezoid{from: from, to: to, ramp: ramp, cruise: max(0, r.roundUp(distance/peak)-ramp)}
}

func peakSpeed(distance float64, joint driver.Joint) float64 {
	return min(joint.SpeedPerS, math.Sqrt(distance*joint.AccelPerS2))
}

func (t *trapezoid) duration() time.Duration { return 2*t.ramp + t.cruise }
func (t *trapezoid) end() time.Duration      { return t.start + t.duration() }

// speed is the signed speed of the cruise.
func (t *trapezoid) speed() float64 { return (t.to - t.from) / seconds(t.ramp+t.cruise) }

func (t *trapezoid) keeps(joint driver.Joint) bool {
	speed := math.Abs(t.speed())
	return speed <= joint.SpeedPerS && speed/seconds(t.ramp) <= joint.AccelPerS2
}

// appendCorners adds the times at which the acceleration changes.
func (t *trapezoid) appendCorners(times []time.Duration) []time.Duration {
	return append(times, t.start, t.start+t.ramp, t.end()-t.ramp, t.end())
}

// fill gives one joint of the knots its positions and speeds.
func (t *trapezoid) fill(knots driver.Stroke, joint int) {
	cruiseSpeed, end := t.speed(), t.end()
	accel := cruiseSpeed / seconds(t.ramp)
	for i := range knots {
		knot := &knots[i]
		position, speed := t.from, 0.0
		switch since, left := knot.Time-t.start, end-knot.Time; {
		case left <= 0:
			position = t.to
		case since <= 0:
		case since < t.ramp:
			speed = accel * seconds(since)
			position = t.from + speed*seconds(since)/2
		case left < t.ramp:
			speed = accel * seconds(left)
			position = t.to - speed*seconds(left)/2
		default:
			position, speed = t.from+cruiseSpeed*seconds(2*since-t.ramp)/2, cruiseSpeed
		}
		knot.Joints[joint], knot.SpeedsPerS[joint] = position, speed
	}
}

// seconds is quicker than Duration.Seconds, and as exact for the length of a stroke.
func seconds(d time.Duration) float64 { return float64(d) / float64(time.Second) }

// secondsToCover is how long the trapezoid takes over the first part of its distance.
func (t *trapezoid) secondsToCover(part float64) float64 {
	if t.ramp == 0 {
		return 0
	}
	speed := math.Abs(t.speed())
	return secondsToCover(part, math.Abs(t.to-t.from), speed, speed/seconds(t.ramp))
}

// secondsToCover is the time that a trapezoid with this cruising speed and
// acceleration needs for the first part of its distance. By symmetry it needs
// as long for the last part.
func secondsToCover(part, distance, speed, accel float64) float64 {
	part = min(part, distance)
	if part <= 0 {
		return 0
	}
	rampS := speed / accel
	rampDistance := speed * rampS / 2
	switch {
	case part <= rampDistance:
		return math.Sqrt(2 * part / accel)
	case part <= distance-rampDistance:
		return part/speed + rampS/2
	}
	return distance/speed + rampS - math.Sqrt(2*(distance-part)/accel)
}
