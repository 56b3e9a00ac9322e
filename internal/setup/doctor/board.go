package doctor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"hanoibot/configs"
	"hanoibot/driver/servo"
	"hanoibot/internal/control/assemble"
)

// connect opens the machine, and returns nil unless all of it answers.
func (e *Exam) connect(ctx context.Context) *assemble.Buttons {
	d := e.Rig.Driver
	if !e.checkChips() {
		// Opening fails too, but only after switching off whatever it can reach.
		e.probe, _ = assemble.OpenProbe(ctx, e.Rig, e.Host)
		return nil
	}
	var buttons *assemble.Buttons
	var err error
	if e.probe, err = assemble.OpenProbe(ctx, e.Rig, e.Host); err != nil && d.Kind == configs.STS3215 {
		err = errors.Join(err, e.strayIDs(ctx))
	}
	if err == nil {
		e.parts, err = describeParts(ctx, e.Rig, e.probe)
	}
	if err == nil {
		buttons, err = assemble.OpenButtons(e.Rig, e.Host)
	}
	switch {
	case err != nil:
		_ = e.blame("board", err) // The caller looks at ctx.
		return nil
	case d.Port != "":
		e.pass("board", "%s answers on %s, and suits the rig", d.Kind, d.Port)
	default:
		e.pass("board", "the %s outputs are set up, and off", d.Kind)
	}
	return buttons
}

// chipKeys gives the keys that name each PCA9685 of the rig, by its address.
func chipKeys(d *configs.Driver) map[int][]string {
	keys := map[int][]string{}
	add := func(onChip bool, key string, address int) {
		if onChip {
			keys[address] = append(keys[address], key+".address")
		}
	}
	add(d.Kind == configs.MotorHAT || d.Kind == configs.PCA9685, "driver", d.Address)
	add(d.Grip.Kind == configs.PCA9685Output, "driver.grip", d.Grip.Address)
	if d.Vent != nil {
		add(d.Vent.Kind == configs.PCA9685Output, "driver.vent", d.Vent.Address)
	}
	if d.Claw != nil {
		add(d.Claw.Kind == configs.PCA9685, "driver.claw", d.Claw.Address)
	}
	return keys
}

// The search for a missing chip ends where that of [host.I2CDevices] does, short of clock chips and bus switches.
const firstChip, lastChip = 0x40, 0x67

// checkChips only reads, since whatever answers at another address may be no PCA9685.
func (e *Exam) checkChips() bool {
	const check = "chip"
	keys := chipKeys(e.Rig.Driver)
	if len(keys) == 0 {
		return true
	}
	bus, err := e.Host.Ports.I2C(e.Rig.Driver.I2CBus, e.Rig.Driver.I2CHz)
	if err != nil {
		return e.verdict(check, err, "")
	}
	defer func() { _ = bus.Close() }() // Nothing was written.
	answers := func(address int) bool { return bus.Tx(uint16(address), nil, make([]byte, 1)) == nil }

	before := e.failures
	for _, address := range slices.Sorted(maps.Keys(keys)) {
		if answers(address) {
			e.pass(check, "one answers at %#x", address)
			continue
		}
		var spare, used []string
		for other := firstChip; other <= lastChip; other++ {
			switch {
			case !answers(other):
			case keys[other] == nil:
				spare = append(spare, fmt.Sprintf("%#x", other))
			default:
				used = append(used, fmt.Sprintf("%#x", other))
			}
		}
		if spare == nil {
			spare = used
		}
		switch names := list(keys[address]); len(spare) {
		case 0:
			e.fail(check, "none answers at %#x or at any other address from %#x to %#x; check the board's seating, its supply, and SDA and SCL",
				address, firstChip, lastChip)
		case 1:
			e.fail(check, "none answers at %#x, and one does at %s; if that is the board, set %s = %[2]s", address, spare[0], names)
		default:
			e.fail(check, "none answers at %#x, and others do at %s; set %s to the board's", address, list(spare), names)
		}
	}
	return e.failures == before
}

// strayIDs names the bus servos that answer and are not in the rig, if one of the rig's is missing.
func (e *Exam) strayIDs(ctx context.Context) error {
	found, err := servo.BusIDs(ctx, e.Rig.Driver, e.Host)
	if err != nil {
		return nil //nolint:nilerr // Opening has said what is wrong with the port.
	}
	var missing, strays []string
	for _, s := range rigServos(e.Rig) {
		if s.carrier != configs.STS3215 {
			continue
		}
		if !slices.Contains(found, s.ID) {
			missing = append(missing, s.key+".id")
		}
		found = slices.DeleteFunc(found, func(id int) bool { return id == s.ID })
	}
	for _, id := range found {
		strays = append(strays, strconv.Itoa(id))
	}
	switch {
	case missing == nil || strays == nil:
		return nil
	case len(missing) == 1 && len(strays) == 1:
		return fmt.Errorf("a servo that the rig lacks answers to id %s; set %s = %[1]s", strays[0], missing[0])
	}
	return fmt.Errorf("the rig lacks the ids %s, which answer; choose %s from those", list(strays), list(missing))
}
