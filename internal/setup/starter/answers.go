// Package starter writes a first rig file from a few answers: a preset's
// machine, with the tool and the set that a person has, placed so that it plays.
package starter

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hanoibot/configs"
	"hanoibot/internal/text/words"
	"hanoibot/planner/puzzle"
)

// The kinds of set.
const (
	ownSet   = "own"
	printed6 = "printed-6"
	printed8 = "printed-8"
	sizedSet = "sized"
)

// The choices of tool and of set.
var (
	Tools = []string{string(configs.Magnet), string(configs.Vacuum), string(configs.Claw)}
	Sets  = []string{ownSet, printed6, printed8, sizedSet}
)

// Answers is what a person has typed. Only the machine is needed: whatever is
// empty is as that preset has it.
type Answers struct {
	Machine string `placeholder:"PRESET" help:"The preset that is most like your machine; \"hanoi rigs\" lists them."`
	Tool    string `placeholder:"KIND" help:"What holds a disc: magnet, vacuum or claw."`
	Set     string `placeholder:"SET" help:"own (made for the machine), printed-6 or printed-8 (two common printed designs), or sized (by the next flags, any of which implies it)."`

	SmallestDisc  string `placeholder:"MM" help:"The diameter of the smallest disc."`
	LargestDisc   string `placeholder:"MM" help:"The diameter of the largest disc."`
	Discs         string `short:"n" placeholder:"N" help:"The number of discs."`
	DiscThickness string `placeholder:"MM" help:"The thickness of a disc."`
	HoleDiameter  string `placeholder:"MM" help:"The diameter of the discs' hole."`
	PegDiameter   string `placeholder:"MM" help:"The diameter of a peg."`
	PegHeight     string `placeholder:"MM" help:"The height of a peg, or 0 for pads."`

	Port    string `placeholder:"PORT" help:"The serial board's device or USB id."`
	Address string `placeholder:"HEX" help:"The I2C address of the servo board or the Motor HAT, such as 0x40."`
	Camera  string `placeholder:"SOURCE" help:"The camera that watches the set: a V4L2 device, rpicam, or a URL."`
	Name    string `placeholder:"TEXT" help:"What to call the rig."`

	backends []configs.Backend
}

// size is one measure of a sized set.
type size struct {
	flag, question string
	answer         *string
}

// sizes lists the measures of a sized set.
func (a *Answers) sizes() []size {
	return []size{
		{"--smallest-disc", "Smallest disc, in mm across", &a.SmallestDisc},
		{"--largest-disc", "Largest disc, in mm across", &a.LargestDisc},
		{"--discs", "Number of discs", &a.Discs},
		{"--disc-thickness", "Thickness of a disc, in mm", &a.DiscThickness},
		{"--peg-height", "Height of a peg, in mm (0 for pads)", &a.PegHeight},
		{"--peg-diameter", "Diameter of a peg, in mm", &a.PegDiameter},
		{"--hole-diameter", "Diameter of the hole, in mm", &a.HoleDiameter},
	}
}

// check says what is wrong with an answer for this size.
func (s size) check(answer string) error {
	_, err := s.read(answer, 0)
	return err
}

func (s size) read(answer string, otherwise float64) (float64, error) {
	if answer = strings.TrimSpace(answer); answer == "" {
		return otherwise, nil
	}
	if s.flag == "--discs" {
		discs, err := words.ParseCount(answer, 1, puzzle.MaxDiscs)
		if err != nil {
			return 0, fmt.Errorf("%w; use 1 to %d discs", err, puzzle.MaxDiscs)
		}
		return float64(discs), nil
	}
	const mostMM = 10000
	mm, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(answer, "mm")), 64)
	if err != nil || !(mm >= 0 && mm <= mostMM) {
		return 0, fmt.Errorf("%.40q is not a length from 0 to %d mm; write a number with a point, such as 32.5", answer, mostMM)
	}
	return mm, nil
}

// Settle puts the choices in their plain form, and refuses any answer that is
// wrong in itself. Those that are still empty stay so.
func (a *Answers) Settle() error {
	var faults []error
	choose := func(flag string, answer *string, choices []string) {
		if *answer = strings.ToLower(strings.TrimSpace(*answer)); *answer != "" && !slices.Contains(choices, *answer) {
			faults = append(faults, fmt.Errorf("%s: %.40q is not a choice; use one of %s", flag, *answer, strings.Join(choices, ", ")))
		}
	}
	choose("--machine", &a.Machine, configs.Presets())
	choose("--tool", &a.Tool, Tools)
	choose("--set", &a.Set, Sets)
	for _, size := range a.sizes() {
		if err := size.check(*size.answer); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", size.flag, err))
		} else if *size.answer != "" {
			if a.Set = cmp.Or(a.Set, sizedSet); a.Set != sizedSet {
				faults = append(faults, fmt.Errorf("%s describes a sized set, and --set is %s; leave one out", size.flag, a.Set))
			}
		}
	}
	if a.Address != "" {
		if _, err := parseAddress(a.Address); err != nil {
			faults = append(faults, fmt.Errorf("--address: %w", err))
		}
	}
	if a.Camera = strings.TrimSpace(a.Camera); a.Camera != "" {
		if err := (configs.Camera{Source: a.Camera}).Check(); err != nil {
			faults = append(faults, fmt.Errorf("--camera: %w", err))
		}
	}
	return errors.Join(faults...)
}

// parseAddress reads an I2C address. It wants the 0x, since i2cdetect prints hex without it.
func parseAddress(text string) (int, error) {
	digits, isHex := strings.CutPrefix(strings.ToLower(strings.TrimSpace(text)), "0x")
	address, err := strconv.ParseUint(digits, 16, 7)
	if !isHex || err != nil || address < 0x40 || address == 0x70 {
		return 0, fmt.Errorf("%.40q is not an address for a PCA9685; write one from 0x40 to 0x7f, other than 0x70", text)
	}
	return int(address), nil
}
