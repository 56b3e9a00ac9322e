package configs

// Servo is one servo, and its calibration: where its joint was measured to be
// at two or more signals. The signals rise or fall throughout, which gives the
// direction.
type Servo struct {
	// Pin is one of the Pi's hardware PWM pins.
	Pin int `toml:"pin" want:"kinds=pwm,0..27"`
	// Channel is on a PCA9685 or a Maestro, or is the number of a printer's servo.
	Channel int `toml:"channel" want:"kinds=pca9685|maestro|marlin,0..23"`
	ID      int `toml:"id" want:"kinds=sts3215,0..252"`
	// Model decides the dead band, the backlash and the top speed that are assumed.
	Model string `toml:"model" want:"kinds=pwm|pca9685|maestro|marlin,oneof=sg90|mg90s|mg996r"`

	// A turning joint has PointsDeg. A lift has PointsMM, as does a claw, whose
	// points are the widths between its jaws.
	PointsDeg []float64 `toml:"points_deg" want:"-360..360,items=2..32,growing,optional"`
	PointsMM  []float64 `toml:"points_mm" want:"-1e6..1e6,items=2..32,growing,optional"`

	PulsesUS []float64 `toml:"pulses_us" want:"kinds=pwm|pca9685|maestro|marlin,400..2700,items=2..32"`
	// SafeUS is the shortest and the longest pulse that may ever be sent.
	SafeUS [2]float64 `toml:"safe_us" want:"kinds=pwm|pca9685|maestro|marlin,400..2700"`

	// Counts and SafeCounts are the same for a bus servo, at 4096 to the turn.
	Counts     []float64  `toml:"counts" want:"kinds=sts3215,0..4095,items=2..32"`
	SafeCounts [2]float64 `toml:"safe_counts" want:"kinds=sts3215,0..4095"`
}

// Servos has a servo for each of the machine's joints, and for no other.
type Servos struct {
	Swing    *Servo `toml:"swing" want:"optional"`
	Z        *Servo `toml:"z" want:"optional"`
	Shoulder *Servo `toml:"shoulder" want:"optional"`
	Forearm  *Servo `toml:"forearm" want:"optional"`
	Elbow    *Servo `toml:"elbow" want:"optional"`
	Wrist    *Servo `toml:"wrist" want:"optional"`
	// Roll turns the hand about its own axis. It is no joint, and is held at 0°.
	Roll *Servo `toml:"roll" want:"optional"`
}

// ClawServo is the servo that works a claw, and what it is plugged into. A PWM
// pin or a PCA9685 goes with any back end, and the others with their own.
type ClawServo struct {
	Kind DriverKind `toml:"kind" want:"oneof=pwm|pca9685|maestro|sts3215|marlin"`
	// Address is the PCA9685's, which may be the one that drives the joints.
	Address int `toml:"address" want:"kinds=pca9685,64..127,default=64"`
	Servo
}

// JointServos lists the servos in the order of the machine's joints.
func (d *Driver) JointServos() []*Servo {
	s := &d.Servos
	return present(s.Swing, s.Z, s.Shoulder, s.Forearm, s.Elbow, s.Wrist)
}

// Calibration returns the servo's points, its signal at each, and the safe
// range of that signal, whichever units they have.
func (s *Servo) Calibration() (points, signals []float64, safe [2]float64) {
	points, signals, safe = s.PointsDeg, s.PulsesUS, s.SafeUS
	if points == nil {
		points = s.PointsMM
	}
	if signals == nil {
		signals, safe = s.Counts, s.SafeCounts
	}
	return points, signals, safe
}
