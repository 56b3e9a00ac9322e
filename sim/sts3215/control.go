package sts3215

import (
	"cmp"
	"math"
	"time"

	"hanoibot/sim/servo"
)

// Loads are in thousandths of full torque. These are estimates.
const (
	weightLoad   = 250 // on a shoulder or an elbow, off the arm's stand
	frictionLoad = 30
	// runningLoad is added at the unloaded speed, and less in proportion.
	runningLoad  = 1000
	stallCurrent = 415 // 2.7 A, in the register's 6.5 mA
	// gentlePerS is 30° a second. Setting off no faster is no snap.
	gentlePerS = 340
)

func (s *Servo) status() byte {
	t, bits := &s.table, s.raised
	if t[voltsAt] < t[minVoltsAt] || t[voltsAt] > t[maxVoltsAt] {
		bits |= badVoltage
	}
	if t[celsiusAt] > t[maxCelsiusAt] {
		bits |= overheated
	}
	if s.cut {
		bits |= overloaded
	}
	return bits
}

func (s *Servo) switchTorque() {
	if s.status()&s.table[unloadAt]&^overloaded != 0 {
		s.table[torqueAt] = 0
	}
	if s.table[torqueAt] != 1 {
		s.motor.Relax()
	} else if !s.motor.On() {
		s.ramp = servo.Ramp{At: s.motor.Sense().Position}
		if target, perS := s.course(); perS > gentlePerS {
			s.motor.Wake(target)
		} else {
			s.motor.Wake(s.ramp.At)
		}
	}
}

func (s *Servo) speedUnit() float64 {
	if s.table[phaseAt]&fineSpeed == 0 {
		return coarseSpeed
	}
	return 1
}

// course is where the mode has the shaft going, and how fast.
func (s *Servo) course() (target, perS float64) {
	target, perS = s.aim, s.table.signed(speedAt, 15)*s.speedUnit()
	switch mode := s.table[modeAt]; {
	case mode == dutyMode:
		perS = s.table.signed(dutyAt, 10) / 1000 * servo.BusCountsPerS
		fallthrough
	case mode == speedMode:
		target = s.motor.Sense().Position + math.Copysign(countsPerTurn, perS)
	case perS == 0 && s.table[phaseAt]&zeroIsFull != 0:
		perS = servo.BusCountsPerS
	}
	return target, min(math.Abs(perS), servo.BusCountsPerS)
}

// control is the firmware's loop.
func (s *Servo) control() (busy bool) {
	if s.switchTorque(); !s.motor.On() {
		s.strainedFor = 0
		return false
	}
	target, perS := s.course()
	busy = s.ramp.Step(target, perS, s.acceleration(), servo.Tick)

	// The drive comes from the error alone, so a weight holds the shaft away from its goal, and a low gain slows it.
	sensed := s.motor.Sense()
	sag := sensed.Weight * max(0, weightLoad+s.extraLoad-float64(s.table[startForceAt])) / s.loadPerCount()
	if busy || s.ramp.At+sag != s.motor.Signal() {
		s.motor.Steer(s.ramp.At + sag)
	}
	s.motor.Soften(1 - float64(s.table[gainAt])/factoryGain)
	s.motor.Weaken(s.torqueLimit() < frictionLoad+math.Abs(sensed.Weight)*weightLoad+s.extraLoad)
	if math.Abs(s.load(sensed)) <= s.overloadLevel() || s.cut {
		s.strainedFor = 0
		return busy
	}
	s.strainedFor += servo.Tick
	s.cut = s.strainedFor >= time.Duration(s.table[overloadTimeAt])*10*time.Millisecond
	return true
}

// acceleration is in counts a second squared. A ceiling of 0 is none.
func (s *Servo) acceleration() float64 {
	asked, ceiling := float64(s.table[accelerationAt]), cmp.Or(float64(s.table[maxAccelAt]), math.Inf(1))
	if asked == 0 {
		return 100 * ceiling * cmp.Or(float64(s.table[accelFactorAt]), math.Inf(1))
	}
	return 100 * min(asked, ceiling)
}

// loadPerCount is the drive that the firmware adds for each count of error past its dead band.
func (s *Servo) loadPerCount() float64 { return float64(max(1, s.table[gainAt])) / 4 }

func (s *Servo) overloadLevel() float64 { return 10 * float64(s.table[overloadPercentAt]) }

func (s *Servo) torqueLimit() float64 {
	limit := min(s.table.word(torqueLimitAt), 1000)
	if s.status()&s.table[unloadAt]&overloaded != 0 {
		limit = min(limit, 10*int(s.table[cutTorqueAt]))
	}
	return float64(limit)
}

// demand is the drive that the motor needs. It is positive towards higher counts.
func (s *Servo) demand(sensed servo.Sensed) float64 {
	drive := -sensed.Weight*weightLoad + sensed.PerS/servo.BusCountsPerS*runningLoad
	if short := s.aim - sensed.Position; sensed.Blocked && math.Abs(short) > 1 {
		drive = math.Copysign((math.Abs(short)-1)*s.loadPerCount()+float64(s.table[startForceAt]), short)
	}
	return drive + math.Copysign(s.extraLoad, drive)
}

func (s *Servo) load(sensed servo.Sensed) float64 {
	if !s.motor.On() {
		return 0
	}
	return min(max(s.demand(sensed), -s.torqueLimit()), s.torqueLimit())
}

// measure brings the table's measurements up to date.
func (s *Servo) measure() {
	t, sensed := &s.table, s.motor.Sense()
	t.setWord(positionAt, int(math.Round(sensed.Position-s.offset()))&(countsPerTurn-1))
	if t[phaseAt]&multiTurn != 0 {
		t.setSigned(positionAt, 15, sensed.Position-s.offset())
	}
	t.setSigned(presentSpeedAt, 15, sensed.PerS/s.speedUnit())
	t.setSigned(loadAt, 10, s.load(sensed))
	t.setWord(currentAt, int(math.Abs(s.load(sensed))*stallCurrent/1000))
	t[statusAt], t[movingAt] = s.status(), 0
	if math.Abs(sensed.PerS) >= coarseSpeed {
		t[movingAt] = 1
	}
}
