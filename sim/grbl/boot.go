package grbl

import "time"

// PowerCycle restarts the processor, as a dip in its supply does. Only the
// EEPROM survives, and the motors are released until the bootloader has ended.
func (b *Board) PowerCycle() {
	b.powerOn()
	b.setMotors(false)
	b.setSpindle(0)
	b.setCoolant(false)
	b.spend(b.Bootloader)
	b.do(once(b.boot))
	b.run()
}

func (b *Board) powerOn() {
	b.haltSteps()
	b.powered, b.position, b.volatile = true, [axes]int{}, volatile{}
	b.homed, b.lastAlarm = false, 0
	b.program.tasks, b.program.busyUntil, b.program.booted = nil, 0, false
	b.pins.releasing = false
	b.uart.held = nil
	b.uart.blocked.stop()
}

func (b *Board) boot() {
	b.senseSwitches()
	b.program.booted = true
	start := once(func() {
		b.driveEnable(true)
		b.lockIfUnhomed()
		b.restart()
	})
	if !b.eeprom.blank {
		b.do(start)
		return
	}
	b.eeprom = eeprom{settings: defaultSettings(), badStartupLines: true}
	const detecting, filling = 12 * time.Millisecond, 341 * time.Millisecond
	b.do(b.pause(detecting), once(func() {
		b.say(errEEPROM.String())
		b.spend(filling)
	}), once(b.listSettings), start)
}

func (b *Board) lockIfUnhomed() {
	if b.isSet(homingEnabled) {
		b.state = locked
	}
}

// bootUnseen leaves the board as it would be long after it had greeted nobody.
func (b *Board) bootUnseen() {
	b.powerOn()
	if b.eeprom.blank {
		b.eeprom = eeprom{settings: defaultSettings()}
	}
	b.senseSwitches()
	b.program.booted = true
	b.lockIfUnhomed()
	b.forget()
	b.driveEnable(b.value(idleDelay) == neverRelease)
	b.uart.muted = true
	b.greet()
	b.run()
	b.uart.muted = false
}

// abort is how the main program obeys a reset. The line that it cuts short is
// answered as if it had worked.
func (b *Board) abort() {
	b.program.tasks = b.program.tasks[:0]
	if b.line.unanswered {
		b.say(ok.String())
	}
	b.restart()
}

func (b *Board) restart() {
	b.forget()
	b.goIdle()
	b.do(once(b.greet))
}

func (b *Board) forget() {
	b.haltSteps()
	shift := b.gcode.shift
	b.volatile = volatile{state: b.state, overrides: noOverrides}
	if b.flavour == GrblHAL {
		b.gcode.shift = shift
	}
	b.uart.received = nil
	b.setSpindle(0)
	b.setCoolant(false)
	b.gcode.origin = b.eeprom.places[0]
	b.adoptPosition()
}

// adoptPosition makes the parser and the planner start from where the steps have got to.
func (b *Board) adoptPosition() {
	b.planner.position = b.position
	b.gcode.position = b.machinePosition()
}

func (b *Board) machinePosition() (at point) {
	for axis := range axes {
		at[axis] = float32(b.position[axis]) / b.ofAxis(stepsPerMM, axis)
	}
	return at
}

func (b *Board) greet() {
	b.say("", b.traits().banner)
	if b.greetLocked() {
		return
	}
	if b.isSet(hardLimits) && b.tripped() != [axes]bool{} {
		b.state = locked
		b.tell("Check Limits")
	}
	if b.state == locked || b.state == asleep {
		b.state = locked
		b.tell("'$H'|'$X' to unlock")
		return
	}
	b.state = idle
	b.runStartupLines()
}

func (b *Board) runStartupLines() {
	if b.eeprom.badStartupLines {
		b.eeprom.badStartupLines = false
		b.say(">:"+errEEPROM.String(), ">:"+errEEPROM.String())
		return
	}
	var tasks []task
	for _, line := range b.eeprom.startupLines {
		if line != "" {
			var result status
			tasks = append(tasks,
				once(func() { result = b.executeGCode(line, false) }),
				once(func() { b.say(">" + line + ":" + result.String()) }))
		}
	}
	b.do(tasks...)
}
