package camera

import (
	"image/color"
	"math"

	"hanoibot/configs"
)

// View is where a camera stands, and what its frames are like. It aims at the set.
type View struct {
	// TurnDeg is how far it stands round the set from the front, anticlockwise from
	// above. In front is where the machine is behind the set.
	TurnDeg float64
	// UpDeg is how far it is above the table, up to 90 for overhead.
	UpDeg float64
	// Width and Height are in pixels.
	Width, Height int
	// Wide takes the machine in too, and not only the set.
	Wide bool
	// Steady leaves out the noise and the changes of the light.
	Steady bool
	// Colours are given to the discs in turn, from disc 1. With none, the discs are a rainbow.
	Colours []color.RGBA
}

// Front is the view from as near to the front as keeps the stacks side by side.
// It is 480 by 270, or larger if a disc would then be under 4 pixels thick, or
// under 3 pixels wider than the next.
func Front(rig *configs.Rig) View {
	view, feet := View{UpDeg: 28, Width: 480, Height: 270}, rig.Set.PegsMM
	apartMM := func(turnDeg float64) float64 {
		across := heading(frontDeg(rig) + turnDeg + 90)
		a, b, c := across.dot(vector(feet[0])), across.dot(vector(feet[1])), across.dot(vector(feet[2]))
		return min(math.Abs(a-b), math.Abs(a-c), math.Abs(b-c), 2*largestRadiusMM(rig))
	}
	for deg := 5.0; deg <= 90; deg += 5 {
		for _, turnDeg := range []float64{deg, -deg} {
			if apartMM(turnDeg) > 1.1*apartMM(view.TurnDeg) {
				view.TurnDeg = turnDeg
			}
		}
	}
	if apartMM(view.TurnDeg) < 1.6*largestRadiusMM(rig) {
		view.UpDeg = 40 // One stack stands partly behind another, so it looks over that.
	}
	l, scale, sizesMM := aim(rig, view, 0), 1.0, rig.Set.DiscDiametersMM
	for _, foot := range feet {
		scale = max(scale, 4/(l.project(vector(foot)).y-l.project(vector(foot).raised(rig.Set.DiscThicknessMM)).y))
		for i := 1; i < len(sizesMM); i++ {
			scale = max(scale, 3*l.depthMM(vector(foot))/l.focal/(sizesMM[i]-sizesMM[i-1]))
		}
	}
	steps := int(math.Ceil(30 * min(scale, 4)))
	view.Width, view.Height = 16*steps, 9*steps
	return view
}

func largestRadiusMM(rig *configs.Rig) float64 {
	return rig.Set.DiscDiametersMM[len(rig.Set.DiscDiametersMM)-1] / 2
}

// middle is the middle of the set, as high as its lowest foot.
func middle(rig *configs.Rig) vector {
	a, b, c := vector(rig.Set.PegsMM[0]), vector(rig.Set.PegsMM[1]), vector(rig.Set.PegsMM[2])
	return a.plus(b).plus(c).times(1.0 / 3).atHeight(min(a.Z, b.Z, c.Z))
}

func axis(rig *configs.Rig) vector { return vector{X: rig.Machine.AxisMM[0], Y: rig.Machine.AxisMM[1]} }

// frontDeg is the heading from the set away from the machine.
func frontDeg(rig *configs.Rig) float64 {
	if rig.Machine.JointsArePose() {
		return -90
	}
	out := middle(rig).minus(axis(rig))
	return math.Atan2(out.Y, out.X) * 180 / math.Pi
}

// lens is a pinhole camera.
type lens struct {
	eye, ahead, right, down vector
	// focal, and the picture's centre, are in pixels.
	focal  float64
	centre pixel
	// distanceMM is from the eye to the set.
	distanceMM float64
}

type pixel struct{ x, y float64 }

func (l *lens) depthMM(p vector) float64 { return p.minus(l.eye).dot(l.ahead) }

func (l *lens) project(p vector) pixel {
	p = p.minus(l.eye)
	scale := l.focal / p.dot(l.ahead)
	return pixel{l.centre.x + scale*p.dot(l.right), l.centre.y + scale*p.dot(l.down)}
}

// aim places a camera as close as has its subject in the middle of the picture, with room for a knock.
func aim(rig *configs.Rig, view View, knocks int) lens {
	// The field is 45° along the picture's longer side.
	l := lens{focal: 1.2 * float64(max(view.Width, view.Height)), centre: pixel{float64(view.Width) / 2, float64(view.Height) / 2}}
	towards, up := heading(frontDeg(rig)+view.TurnDeg), heading(view.UpDeg)
	l.ahead, l.right = towards.times(-up.X).raised(-up.Y), upwards.cross(towards)
	l.down = l.ahead.cross(l.right)

	// Each point confines the eye to a wedge behind it, across the picture and down it.
	points, filled := subject(rig, view.Wide), 0.8
	if view.Wide {
		filled = 0.94
	}
	along := math.Inf(1)
	for _, side := range []struct {
		direction vector
		slope     float64
	}{{l.right, filled * l.centre.x / l.focal}, {l.down, filled * l.centre.y / l.focal}} {
		low, high := math.Inf(1), math.Inf(-1)
		for _, p := range points {
			low, high = min(low, p.dot(side.direction)+side.slope*p.dot(l.ahead)), max(high, p.dot(side.direction)-side.slope*p.dot(l.ahead))
		}
		l.eye, along = l.eye.plus(side.direction.times((low+high)/2)), min(along, (low-high)/2/side.slope)
	}
	l.eye = l.eye.plus(l.ahead.times(along))
	l.distanceMM = l.depthMM(middle(rig))

	if knocks > 0 {
		// Each knock leaves it in a new direction from its aim, and well away from the last.
		way := heading(20 + 137.5*float64(knocks-1))
		l.ahead = l.ahead.plus(l.right.times(0.07 * way.X)).plus(l.down.times(0.04 * way.Y)).unit()
		l.right = l.down.cross(l.ahead).unit()
		l.down = l.ahead.cross(l.right)
	}
	return l
}

// subject lists points that a picture has to show.
func subject(rig *configs.Rig, wide bool) (points []vector) {
	radiusMM := largestRadiusMM(rig)
	for _, foot := range rig.Set.PegsMM {
		for deg := 0.0; deg < 360; deg += 30 {
			points = append(points, vector(foot).plus(heading(deg).times(radiusMM)))
			if wide {
				points = append(points, vector(foot).plus(heading(deg).times(boardReach*radiusMM)).raised(-radiusMM/4))
			}
		}
		points = append(points, vector(foot).atHeight(rig.ClearHeightMM()))
	}
	switch arm := rig.Machine; {
	case !wide:
	case arm.JointsArePose():
		left, right := posts(rig)
		topZ := min(beamZ(rig), rig.ClearHeightMM()+3*radiusMM) + radiusMM/2
		points = append(points, left.atHeight(topZ), right.atHeight(topZ))
	case arm.HasLift():
		points = append(points, axis(rig).atHeight(beamZ(rig)+radiusMM/2))
	default:
		points = append(points, axis(rig).atHeight(arm.ShoulderMM[1]+1.15*arm.UpperArmMM))
	}
	return points
}
