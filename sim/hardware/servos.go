package hardware

import (
	"maps"
	"slices"
	"time"

	"periph.io/x/conn/v3/gpio"

	"hanoibot/configs"
	"hanoibot/sim"
	"hanoibot/sim/parts"
	"hanoibot/sim/pca9685"
	"hanoibot/sim/pwm"
	"hanoibot/sim/servo"
)

// socket is a servo, and what it is plugged into.
type socket struct {
	servo   *servo.Servo
	table   *configs.Servo
	carrier configs.DriverKind
	address int // of a PCA9685
}

// fitServos builds every servo of the rig, and wires up those that hang on the Pi itself.
func (p *pi) fitServos(machine *sim.Machine) {
	table := machine.Rig().Driver
	p.group, p.Servos = servo.NewGroup(machine, p.breach), map[string]*servo.Servo{}
	for joint, wiring := range table.JointServos() {
		p.sockets = append(p.sockets, socket{p.group.Joint(joint, wiring), wiring, table.Kind, table.Address})
	}
	if roll := table.Servos.Roll; roll != nil {
		p.sockets = append(p.sockets, socket{p.group.Idler("roll", roll), roll, table.Kind, table.Address})
	}
	if claw := table.Claw; claw != nil {
		p.sockets = append(p.sockets, socket{p.group.Claw(&claw.Servo), &claw.Servo, claw.Kind, claw.Address})
	}

	trains := map[int]*servo.Train{}
	for _, s := range p.sockets {
		p.Servos[s.servo.Name] = s.servo
		switch s.carrier {
		case configs.PWM:
			trains[s.table.Pin] = servo.NewTrain(s.servo)
		case configs.PCA9685:
			p.chip(s.address).SetOscillator(int(table.OscillatorHz))
			wireToChannel(p.chip(s.address), s.table.Channel, s.servo)
		}
	}
	p.PWM = pwm.New(p.clock, slices.Sorted(maps.Keys(trains)), func(pin int, width, period time.Duration) {
		if train := trains[pin]; train != nil {
			train.Set(width, period)
		}
	}, p.breach)
	if table.OEPin != nil {
		p.wireOE(*table.OEPin, p.chip(table.Address))
	}
}

// wireToChannel needs no train, since the chip itself holds a new width back until its next frame.
func wireToChannel(chip *pca9685.Chip, channel int, s *servo.Servo) {
	var last pca9685.Output
	chip.Watch(func() {
		output := chip.Output(channel)
		if output == last {
			return
		}
		if last = output; output.High {
			s.Pulse(servo.Frame, servo.Frame)
		} else {
			s.Pulse(output.Width, output.Period)
		}
	})
}

func (p *pi) wireOE(number int, chip *pca9685.Chip) {
	pin := p.Header.Pin(number)
	// The board's own resistor outweighs the pull-up with which some pins boot.
	_ = pin.In(gpio.PullDown, gpio.NoEdge)
	p.Header.EndProcess()
	// As with a load, a glitch that takes no time lets no pulse out.
	chip.SetOE(true)
	parts.LoadOnPin(p.clock, pin, true, func(enabled bool) { chip.SetOE(!enabled) })
}

// socketsOn lists the servos that are plugged into a kind of board.
func (p *pi) socketsOn(carrier configs.DriverKind) []socket {
	return slices.DeleteFunc(slices.Clone(p.sockets), func(s socket) bool { return s.carrier != carrier })
}
