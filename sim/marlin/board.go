// Package marlin emulates a 3D printer's board that runs Marlin 2.1, on the
// virtual clock: bytes come in, and bytes and steps go out.
//
// It keeps the firmware's traps, and is tested against dialogues recorded from
// the firmware itself. It has no extruder, heater or card, and takes no time to
// compute. A board belongs to the goroutine that sleeps on its clock.
package marlin

import (
	"fmt"
	"math"
	"slices"
	"time"

	"hanoibot/sim"
)

// Machine is what the board's pins are wired to. All outputs start off.
type Machine interface {
	// Step makes the steps that fell due in the last millisecond, negative
	// towards the switch.
	Step(axis, steps int)
	Enable(axis int, on bool)
	// Pressed reads the switch at an axis's min end.
	Pressed(axis int) bool
	Fan(fan int, on bool)
	Pin(pin int, high bool)
	// Servo sets the width of the servo's pulses. At 0 there are none.
	Servo(pulse time.Duration)
}

// Switch is the condition of a homing switch.
type Switch int

// The conditions of a switch.
const (
	Working Switch = iota
	// Stuck always reads as pressed.
	Stuck
	// Missing never does.
	Missing
)

// Command is a line that the firmware began to run, without its number and checksum.
type Command struct {
	At   time.Duration
	Text string
}

const (
	never = time.Duration(math.MaxInt64)
	// tick is the period of the firmware's millisecond clock and slow interrupts.
	tick = time.Millisecond
	// logLength bounds the log, so that a long run takes no more memory than a short one.
	logLength = 20000
)

// Board is the emulated board. It is a wire.Device.
type Board struct {
	clock     *sim.Clock
	machine   Machine
	send      func(string)
	config    Config
	factory   Settings // what M502 loads
	switches  [3]Switch
	log       []Command
	steppedAt time.Duration

	// alarms holds those that are set on the clock. They cannot be cancelled, so
	// a new one is set only if it is sooner than all of these. The soonest is last.
	alarms  []time.Duration
	onAlarm func()

	outputs
	memory
}

// memory is everything that a reset wipes.
type memory struct {
	// bootAt is when the bootloader hands over, and the phase of every timer.
	bootAt   time.Duration
	booted   bool
	settings Settings

	input
	loop
	modes
	planner
	stepper
	timers
}

// New makes a board that was switched on a while ago, and is idle. It calls
// send with all that it transmits.
func New(clock *sim.Clock, config Config, machine Machine, send func(string)) *Board {
	b := &Board{clock: clock, machine: machine, send: send, config: config}
	b.onAlarm = func() {
		b.alarms = b.alarms[:len(b.alarms)-1]
		b.update()
	}
	b.Configure(func(*Config) {})
	return b
}

// Configure changes the build or the stored settings, and leaves the board as
// New does.
func (b *Board) Configure(change func(*Config)) {
	change(&b.config)
	b.factory = b.config.Stored
	b.wipe(0)
	b.booted = true
	b.update()
}

// Reset presses the reset button. Every output drops at once, and the banner
// follows the bootloader's wait.
func (b *Board) Reset() { b.PowerCycle(0) }

// PowerCycle cuts the power for a while. The serial adapter lives on, fed by its cable.
func (b *Board) PowerCycle(off time.Duration) {
	b.runStepper()
	b.wipe(off + b.config.Bootloader)
	b.update()
}

// Halt kills the firmware, as a heater's fault does. It answers nothing more until a reset.
func (b *Board) Halt() {
	b.runStepper()
	if b.listening() {
		b.kill("Err: MINTEMP", false)
	}
	b.update()
}

// SetSwitch breaks or mends an axis's switch.
func (b *Board) SetSwitch(axis int, condition Switch) { b.switches[axis] = condition }

// MotorsOn says which motors are powered.
func (b *Board) MotorsOn() [3]bool { return b.motorOn }

// LastStep is when a motor was last stepped.
func (b *Board) LastStep() time.Duration { return b.steppedAt }

// FanOn reads a fan's pin, which lags M106 and M107.
func (b *Board) FanOn(fan int) bool { return b.fanOn[fan] }

// PinHigh reads a pin that M42 drives.
func (b *Board) PinHigh(pin int) bool { return b.pinHigh[pin] }

// ServoPulse is the width of the servo's pulses, or 0 if there are none.
func (b *Board) ServoPulse() time.Duration { return b.servoPulse }

// Settings are those in force.
func (b *Board) Settings() Settings { return b.settings }

// Commands lists what has run, oldest first and across resets. It forgets all
// but the last ten to twenty thousand.
func (b *Board) Commands() []Command { return slices.Clone(b.log) }

// Opened resets the board, if it is that kind.
func (b *Board) Opened() {
	if b.config.ResetOnOpen {
		b.Reset()
	}
}

// Receive takes a byte from the host.
func (b *Board) Receive(c byte) {
	if !b.booted {
		b.update() // in case the bootloader ends at this very instant
	}
	if b.listening() {
		b.receive(c)
		b.update()
	}
}

func (b *Board) listening() bool { return b.booted && b.haltedAt == never }

func (b *Board) wipe(wait time.Duration) {
	b.dropOutputs()
	at := b.clock.Now() + wait
	b.memory = memory{
		bootAt: at, settings: b.config.Stored,
		loop:    loop{haltedAt: never, keepalive: 2 * time.Second},
		modes:   modes{feedMMPerS: 4000.0 / 60, feedPercent: 100, unitMM: 1, softEndstops: true, plane: [3]int{X, Y, Z}},
		stepper: stepper{nextAt: never, restedAt: at},
		timers:  timers{idleLimit: 120 * time.Second, movedAt: at, heardAt: at, fanPollAt: at, pwmAt: at},
	}
}

func (b *Board) boot() {
	b.booted = true
	b.send("start\nPowerUp\nMarlin 2.1.2.7\n" +
		"echo: Last Updated: 2026-01-22 | Author: (none, Ender-3)\n" +
		"echo: Compiled: Dec 25 2026\n" +
		"echo: Free Memory: 0  PlannerBufferBytes: 1344\n" + retrieved)
	b.setFan(0, true)
	b.blipEnd = b.clock.Now() + tick
}

// update does all that is due, and sets an alarm for whatever comes next.
func (b *Board) update() {
	if !b.booted && b.clock.Now() >= b.bootAt {
		b.boot()
	}
	if !b.booted {
		b.wakeAt(b.bootAt)
		return
	}
	b.runStepper()
	if b.haltedAt == never {
		b.runTimers()
		b.runLoop()
	}
	if b.haltedAt != never {
		b.runDown()
	} else {
		b.wakeAt(b.nextTimer())
	}
	b.wakeAt(b.nextBatch())
}

func (b *Board) wakeAt(t time.Duration) {
	if n := len(b.alarms); t != never && (n == 0 || t < b.alarms[n-1]) {
		b.alarms = append(b.alarms, t)
		b.clock.At(t, b.onAlarm)
	}
}

// due reports whether t has come. If not, the board will wake then.
func (b *Board) due(t time.Duration) bool {
	if b.clock.Now() >= t {
		return true
	}
	b.wakeAt(t)
	return false
}

// millis is the time as the firmware reads it: that of the last tick.
func (b *Board) millis() time.Duration {
	return b.bootAt + (b.clock.Now() - b.bootAt).Truncate(tick)
}

// nextBeat is the first time after t in a series that has a beat at phase, or
// phase itself if that is later.
func nextBeat(phase, period, t time.Duration) time.Duration {
	if phase > t {
		return phase
	}
	return phase + (t - phase).Truncate(period) + period
}

func (b *Board) say(format string, args ...any) { b.send(fmt.Sprintf(format, args...) + "\n") }

func (b *Board) record(text string) {
	if len(b.log) == logLength {
		b.log = slices.Delete(b.log, 0, logLength/2)
	}
	b.log = append(b.log, Command{b.clock.Now(), text})
}
