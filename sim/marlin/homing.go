package marlin

import "math"

const (
	// homingHeightMM is the reading that z is lifted to before x or y homes.
	homingHeightMM = 5
	// seekTravels is how far an axis looks for its switch, in lengths of its travel.
	seekTravels = 1.5
)

// After its first touch an axis backs off, and touches again this many times slower.
var (
	bumpMM      = [3]float64{5, 5, 2}
	bumpDivisor = [3]float64{2, 2, 4}
)

// home is G28.
func (b *Board) home(c *command) {
	if c.flag('O') && b.homed == allAxes {
		return
	}
	axes := c.axes()
	viaCentre := b.config.ZSafeHoming && axes[Z]
	if viaCentre {
		axes[X], axes[Y] = axes[X] || !b.homed[X], axes[Y] || !b.homed[Y]
	}
	b.awaitMoves()
	b.then(func() { b.homing, b.hitSwitch, b.plane = true, false, [3]int{X, Y, Z} })

	heightMM := c.valueOr('R', homingHeightMM/b.unitMM) * b.unitMM
	if heightMM != 0 && !b.config.Creality116 && (axes[X] || axes[Y] || viaCentre) {
		b.homingMove(b.config.HomingMMPerS[Z], func(to *[3]float64) {
			to[Z] = max(to[Z], min(heightMM, b.config.MaxMM[Z]))
		})
	}
	if axes[X] && axes[Y] {
		b.homeDiagonally()
	}
	for axis, named := range axes {
		if axis == Z && viaCentre {
			b.moveToCentre()
		}
		if named {
			b.homeAxis(axis)
		}
	}
	b.then(func() {
		b.homing = false
		b.reportPosition(b.atMM, b.countedSteps)
	})
}

// homingMove makes one move from wherever the last one stopped, and waits for it.
func (b *Board) homingMove(mmPerS float64, aim func(to *[3]float64)) {
	b.then(func() {
		to := b.atMM
		aim(&to)
		b.plan(to, mmPerS, curve{})
	})
	b.awaitMoves()
	b.then(func() {
		if b.plannedSteps != b.countedSteps {
			b.plannedSteps, b.atMM = b.countedSteps, b.countedMM()
		}
	})
}

// expectSwitch halts the board if the last move ended for any other reason.
func (b *Board) expectSwitch() {
	b.then(func() {
		if !b.hitSwitch && !b.config.Creality116 {
			b.kill("Homing Failed", false)
		}
		b.hitSwitch = false
	})
}

func (b *Board) travelMM(axis int) float64 { return b.config.MaxMM[axis] - b.config.MinMM[axis] }

// homeDiagonally runs x and y together until either meets its switch.
func (b *Board) homeDiagonally() {
	x, y := b.travelMM(X), b.travelMM(Y)
	mmPerS := min(b.config.HomingMMPerS[X], b.config.HomingMMPerS[Y]) * math.Hypot(min(x, y)/max(x, y, least), 1)
	b.homingMove(mmPerS, func(to *[3]float64) {
		to[X] -= seekTravels * x
		to[Y] -= seekTravels * y
	})
	b.expectSwitch()
}

func (b *Board) moveToCentre() {
	b.homingMove(min(b.config.HomingMMPerS[X], b.config.HomingMMPerS[Y]), func(to *[3]float64) {
		for _, axis := range [...]int{X, Y} {
			to[axis] = b.config.MinMM[axis] + b.travelMM(axis)/2 - b.settings.HomeOffsetMM[axis]
		}
	})
}

// homeAxis never checks that the switch opens. With one that is stuck, it backs
// off and calls that place home.
func (b *Board) homeAxis(axis int) {
	move := func(mm, mmPerS float64) { b.homingMove(mmPerS, func(to *[3]float64) { to[axis] += mm }) }
	mmPerS := b.config.HomingMMPerS[axis]
	move(-seekTravels*b.travelMM(axis), mmPerS)
	b.expectSwitch()
	move(bumpMM[axis], mmPerS)
	move(-2*bumpMM[axis], mmPerS/bumpDivisor[axis])
	b.expectSwitch()
	b.then(func() {
		at := b.atMM
		at[axis], b.shiftMM[axis], b.homed[axis] = b.config.MinMM[axis], 0, true
		b.setPosition(at)
	})
}
