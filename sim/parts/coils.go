package parts

import (
	"math"
	"time"

	"periph.io/x/conn/v3/gpio"

	"hanoibot/sim/pca9685"
	"hanoibot/sim/pins"
)

// cycleFullSteps is one turn of the field.
const cycleFullSteps = 4

// field turns a motor by the currents in its two windings, which lie a full step apart.
type field struct {
	motor *Motor
	// angle is in full steps from winding a, and outlasts the current.
	angle   float64
	lastWay float64
	on      bool
}

func (f *field) set(a, b float64) {
	wasOn := f.on
	if f.on = a != 0 || b != 0; !f.on {
		f.motor.hold(false)
		return
	}
	const rounding = 1e-9
	angle := math.Atan2(b, a) / (2 * math.Pi) * cycleFullSteps
	// A rotor takes the shorter way, whichever was meant.
	turn := math.Remainder(angle-f.angle, cycleFullSteps)
	if math.Abs(turn) > cycleFullSteps/2-rounding {
		// Straight across, neither way is shorter. Take the one that does more harm.
		turn = math.Copysign(turn, -f.lastWay)
	}
	if wasOn && math.Abs(turn) > 1+rounding {
		f.motor.breachf("its coils skipped a pattern, and the field jumped by %.3g full steps", turn)
	}
	if turn != 0 {
		f.angle, f.lastWay = angle, turn
		f.motor.turn(turn)
	}
	if !wasOn {
		f.motor.hold(true)
	}
}

// coilLag is how long a 28BYJ-48 takes to answer its pins. It never sees the
// patterns that pass while the four are written one after another.
const coilLag = 100 * time.Microsecond

// uln2003 switches the four half windings of a 28BYJ-48. IN3 opposes IN1, and IN4 opposes IN2.
type uln2003 struct {
	field
	inputs   [4]float64 // 1 for high
	lagging  bool
	onLagEnd func()
}

// WireToULN2003 connects a motor to the board on these four pins.
func WireToULN2003(header *pins.Header, coilPins [4]int, motor *Motor) {
	u := &uln2003{field: field{motor: motor}}
	u.onLagEnd = u.follow
	for i, number := range coilPins {
		pin := header.Pin(number)
		pin.Watch(func(level gpio.Level) { u.input(i, level) })
		if pin.Level() {
			u.input(i, gpio.High)
		}
	}
}

func (u *uln2003) input(i int, level gpio.Level) {
	u.inputs[i] = 0
	if level {
		u.inputs[i] = 1
	}
	u.motor.energised = u.inputs != [4]float64{}
	if clock := u.motor.clock; !u.lagging {
		u.lagging = true
		clock.At(clock.Now()+coilLag, u.onLagEnd)
	}
}

func (u *uln2003) follow() {
	u.lagging = false
	in := u.inputs
	if in[0]*in[2] != 0 || in[1]*in[3] != 0 {
		u.motor.breachf("opposing coils are on together: IN1 to IN4 are %v", in)
	}
	u.set(in[0]-in[2], in[1]-in[3])
}

// bridge is the channels that lead to one half of a TB6612 on the Motor HAT.
// Current flows while enable is high and the other two differ; both high is a brake.
type bridge struct{ enable, forward, backward int }

var hatBridges = map[int][2]bridge{
	1: {{8, 9, 10}, {13, 11, 12}},
	2: {{2, 3, 4}, {7, 5, 6}},
}

func (b bridge) current(chip *pca9685.Chip) float64 {
	return chip.Output(b.enable).Duty() * (chip.Output(b.forward).Duty() - chip.Output(b.backward).Duty())
}

// WireToHAT connects a motor to the Motor HAT's stepper 1 or 2.
func WireToHAT(chip *pca9685.Chip, stepper int, motor *Motor) {
	f, bridges := &field{motor: motor}, hatBridges[stepper]
	var currents [2]float64
	chip.Watch(func() {
		if now := [2]float64{bridges[0].current(chip), bridges[1].current(chip)}; now != currents {
			currents = now
			motor.energised = now != [2]float64{}
			f.set(now[0], now[1])
		}
	})
}
