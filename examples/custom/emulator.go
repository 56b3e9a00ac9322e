package main

import (
	"fmt"
	"hash/crc32"
	"math"
	"strings"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/sim/hardware"
	"hanoibot/sim/wire"
)

// emulator stands in for the board, and shares no code with the back end.
var emulator = &hardware.Emulator{
	Fit: func(h *hardware.Hardware) {
		table := h.Machine.Rig().Driver
		b := &board{Hardware: h, countsPerMM: configs.Key[float64](table.Own, "counts_per_mm")}
		h.Board, h.Line = b, wire.New(h.Machine.Clock(), table.Baud, b)
		h.Line.Latency = 0
	},
	Reset:    func(h *hardware.Hardware) { h.Board.(*board).run("off") },
	BrownOut: func(h *hardware.Hardware, _ int) { h.Board.(*board).run("off") },
}

type board struct {
	*hardware.Hardware
	countsPerMM float64
	heard       []byte
	powered     bool
}

func (b *board) Opened() {}

// Receive answers neither a damaged line nor a command that it cannot obey.
func (b *board) Receive(c byte) {
	if c != '\n' {
		b.heard = append(b.heard, c)
		return
	}
	sum, command, _ := strings.Cut(string(b.heard), " ")
	b.heard = b.heard[:0]
	if sum == fmt.Sprint(crc32.ChecksumIEEE([]byte(command))) && b.run(command) {
		at := b.Machine.Joints()
		place := fmt.Sprint(int(math.Round(at[0]*b.countsPerMM)), int(math.Round(at[1]*b.countsPerMM)))
		b.Send(fmt.Sprintln(crc32.ChecksumIEEE([]byte(place)), place))
	}
}

func (b *board) run(command string) (obeyed bool) {
	switch command {
	case "on":
		b.powered = true
	case "off":
		b.powered = false
		return b.run("relay false")
	case "relay true", "relay false":
		b.SwitchOutputs(command == "relay true", func(o *configs.Output) bool { return o.Kind == "relay" })
	default:
		var x, z float64
		if _, err := fmt.Sscanf(command, "go %f %f", &x, &z); err != nil || !b.powered {
			return false
		}
		b.Machine.SetJoints(driver.Joints{x / b.countsPerMM, z / b.countsPerMM})
	}
	return true
}
