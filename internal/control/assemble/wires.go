package assemble

import (
	"fmt"
	"slices"

	"hanoibot/configs"
)

// Wires names what the back end of a rig with a driver table moves its joints
// through: a serial port, a chip on I2C, or pins. Two rigs that share one of
// them drive the same machine. The names are stored, so they must not change.
func Wires(rig *configs.Rig) (wires []string) {
	for _, wire := range rig.Wires() {
		switch {
		case !wire.Drives:
		case wire.Kind == configs.PortWire:
			wires = append(wires, "port "+rig.Driver.Port)
		case wire.Kind == configs.I2CWire:
			wires = append(wires, fmt.Sprintf("I2C %d %#x", rig.Driver.I2CBus, wire.Number))
		default:
			wires = append(wires, fmt.Sprint("GPIO", wire.Number))
		}
	}
	slices.Sort(wires)
	return wires
}
