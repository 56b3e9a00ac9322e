// Package gcode writes a run as a file for any G-code sender or SD card.
//
// The moves are the ones that the GRBL and Marlin back ends send. A file cannot
// read the board's settings or answers, so its header says what it assumes.
package gcode

import (
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/driver/dialect"
)

// File writes one run, a command at a time. After a failed write, every method
// returns that error.
type File struct {
	out      io.Writer
	err      error
	rig      *configs.Rig
	firmware configs.DriverKind
	writer   dialect.Writer
	grip     configs.Output
	vent     *configs.Output
}

// New checks that G-code can drive the rig, and writes nothing yet. A gantry
// without a driver table is taken for a GRBL machine with its tool on the coolant pin.
func New(out io.Writer, rig *configs.Rig) (*File, error) {
	if rig.Machine.Kind != configs.Gantry {
		return nil, fmt.Errorf("%s: machine.kind: G-code moves a gantry, and this is a %s; use the format text or json",
			rig.Source, rig.Machine.Kind)
	}
	f := &File{out: out, rig: rig, firmware: configs.GRBL, grip: configs.Output{Kind: configs.CoolantOutput}}
	if d := rig.Driver; d != nil {
		if d.Kind != configs.GRBL && d.Kind != configs.Marlin {
			return nil, fmt.Errorf("%s: driver.kind: a %s back end runs no G-code; "+
				"use a grbl or marlin rig, or take out [driver] to get plain GRBL G-code", rig.Source, d.Kind)
		}
		f.firmware, f.grip, f.vent = d.Kind, d.Grip, d.Vent
	}
	for i, output := range []*configs.Output{&f.grip, f.vent} {
		if output == nil {
			continue
		}
		if _, _, err := dialect.Switch(f.firmware, *output, false); err != nil {
			return nil, fmt.Errorf("%s: driver.%s: a G-code file can switch only the board's own outputs, and %w",
				rig.Source, [...]string{"grip", "vent"}[i], err)
		}
	}
	// Marlin is told the rig's accelerations. GRBL's could be anything.
	f.writer = dialect.Writer{Joints: dialect.Joints(rig), PaceRamps: f.firmware == configs.GRBL, SkipsShortMoves: f.firmware == configs.Marlin}
	return f, nil
}

// Home writes the header, and the lines that take the machine to home, where
// the first stroke starts.
func (f *File) Home(home driver.Joints) error {
	f.comment("Tower of Hanoi on " + f.rig.Name)
	switch {
	case f.firmware == configs.Marlin:
		f.homeMarlin(home)
	case f.rig.Driver == nil:
		f.homePlain(home)
	default:
		f.homeGRBL(home)
	}
	return f.err
}

// Comment writes text as one short comment. Whatever a board or a sender might
// act on, even in a comment, becomes an underscore.
func (f *File) Comment(text string) error {
	f.comment(text)
	return f.err
}

// Move writes a stroke.
func (f *File) Move(stroke driver.Stroke) error {
	for _, chord := range f.writer.Chords(stroke) {
		f.write(f.writer.Line(chord))
	}
	return f.err
}

// Grip switches the tool on when the machine has arrived, and rests.
func (f *File) Grip() error {
	f.arrive()
	f.dwell(f.set(f.grip, true), f.rig.Tool.GripS)
	return f.err
}

// Release lets go when the machine has arrived, and rests.
func (f *File) Release() error {
	f.arrive()
	lag := f.set(f.grip, false)
	if f.vent != nil {
		lag = max(lag, f.set(*f.vent, true))
	}
	f.dwell(lag, f.rig.Tool.ReleaseS)
	if f.vent != nil {
		f.set(*f.vent, false)
	}
	return f.err
}

// End waits for the last stroke and ends the program.
func (f *File) End() error {
	f.arrive()
	if f.firmware == configs.Marlin {
		f.write("M84")
	} else {
		f.write("M2")
	}
	return f.err
}

func (f *File) write(lines ...string) {
	for _, line := range lines {
		if f.err == nil {
			_, f.err = io.WriteString(f.out, line+"\n")
		}
	}
}

func (f *File) comment(lines ...string) {
	// Some senders pass comments on, and GRBL's receive buffer has to hold the line.
	const longest = 76
	for _, text := range lines {
		text = strings.Map(func(r rune) rune {
			if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || strings.ContainsRune(" .,:-=", r) {
				return r
			}
			return '_'
		}, text)
		f.write("; " + text[:min(len(text), longest)])
	}
}

func (f *File) arrive() {
	if f.firmware == configs.Marlin {
		f.write("M400")
	} else {
		f.write("G4 P0")
	}
}

func (f *File) set(output configs.Output, on bool) (lag time.Duration) {
	line, lag, _ := dialect.Switch(f.firmware, output, on) // New has checked the output.
	f.write(line)
	return lag
}

func (f *File) toolOff() {
	f.set(f.grip, false)
	if f.vent != nil {
		f.set(*f.vent, false)
	}
}

func (f *File) dwell(lag time.Duration, restS float64) {
	ms := math.Ceil((lag.Seconds()+restS)*1000 - 1e-6)
	if f.firmware == configs.Marlin {
		f.write("G4 P" + dialect.Number(ms))
	} else {
		f.write("G4 P" + dialect.Number(ms/1000))
	}
}
