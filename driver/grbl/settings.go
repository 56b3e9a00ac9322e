package grbl

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"hanoibot/configs"
	"hanoibot/driver"
	"hanoibot/driver/dialect"
)

// The numbers of GRBL's settings. Those of an axis are x's; y's and z's follow.
const (
	idleDelay    = 1
	junction     = 11
	reportInches = 13
	softLimits   = 20
	homing       = 22
	homingMask   = 23
	homingSeek   = 25
	pullOff      = 27
	laserMode    = 32
	stepsPerMM   = 100
	maxRate      = 110
	acceleration = 120
	maxTravel    = 130
)

// arduinoStepsPerS is the most that GRBL's own README promises. No setting says
// what a board can do, and ports to faster chips give the same banner.
const arduinoStepsPerS = 30000

// settings is what a board says of itself, by the name after the dollar sign.
type settings struct {
	values  map[string]float64
	startUp []string
}

// take notes a line such as "$110=500.000" or "$N0=G54", and ignores any other.
func (s *settings) take(line string) {
	name, text, found := strings.Cut(line, "=")
	if name, isSetting := strings.CutPrefix(name, "$"); found && isSetting {
		// Some boards put a description after the value.
		word, _, _ := strings.Cut(text, " ")
		if value, ok := parseNumber(word); ok {
			s.values[name] = value
		} else if word == "true" || word == "false" {
			s.values[name] = map[string]float64{"true": 1}[word]
		} else if strings.HasPrefix(name, "N") && text != "" {
			s.startUp = append(s.startUp, line)
		}
	}
}

func (s *settings) get(number int) (value float64, stated bool) {
	value, stated = s.values[fmt.Sprint(number)]
	return value, stated
}

// complete reports whether every setting that is compared with a rig has been stated.
func (s *settings) complete() bool {
	numbers := []int{idleDelay, junction, reportInches, softLimits, homing, homingMask, homingSeek, pullOff, laserMode}
	for axis := range 3 {
		numbers = append(numbers, stepsPerMM+axis, maxRate+axis, acceleration+axis, maxTravel+axis)
	}
	return !slices.ContainsFunc(numbers, func(number int) bool {
		_, stated := s.get(number)
		return !stated
	})
}

// FluidNC lists few settings, and gives the others by their place in its YAML file.
func pullOffPath(axis int) string { return fmt.Sprintf("/axes/%c/motor0/pulloff_mm", 'x'+axis) }
func directionPath(axis int) string {
	return fmt.Sprintf("/axes/%c/homing/positive_direction", 'x'+axis)
}

const idleDelayPath = "/stepping/idle_ms"

// brakeTime is the longest that the joints take to stop, at the board's own accelerations.
func (s *settings) brakeTime(joints []driver.Joint) time.Duration {
	seconds := 0.0
	for _, joint := range joints {
		accel, _ := s.get(acceleration + dialect.Axis(joint))
		seconds = max(seconds, joint.SpeedPerS/max(accel, joint.AccelPerS2))
	}
	return time.Duration(seconds * float64(time.Second))
}

// homes says which end an axis homes to, and how far it then backs off. What
// the board does not state is as the firmwares ship: the upper end, and 1 mm.
func (s *settings) homes(axis int) (end configs.End, pullOffMM float64, stated bool) {
	mask, hasEnd := s.get(homingMask)
	downwards := int(mask)>>axis&1 == 1
	if positive, ok := s.values[directionPath(axis)]; ok {
		downwards, hasEnd = positive == 0, true
	}
	pullOffMM, stated = s.get(pullOff)
	if !stated {
		pullOffMM, stated = s.values[pullOffPath(axis)]
	}
	if !stated {
		pullOffMM = 1
	}
	if downwards {
		return configs.MinEnd, pullOffMM, stated && hasEnd
	}
	return configs.MaxEnd, pullOffMM, stated && hasEnd
}

func (m *Motion) readSettings() error {
	m.settings = settings{values: map[string]float64{}}
	read := func(queries ...string) error {
		for _, query := range queries {
			said, err := m.command("$" + query)
			if err != nil && !errors.Is(err, errRefused) {
				return err
			}
			for _, line := range said {
				m.settings.take(line)
			}
		}
		return nil
	}
	if err := read("$", "N"); err != nil {
		return err
	}
	// A line that was lost on the way comes the second time. One that the board lacks does not.
	if !m.settings.complete() {
		if err := read("$"); err != nil {
			return err
		}
	}
	if _, listed := m.settings.get(pullOff); listed {
		return nil
	}
	paths := []string{idleDelayPath}
	for _, joint := range m.writer.Joints {
		paths = append(paths, pullOffPath(dialect.Axis(joint)), directionPath(dialect.Axis(joint)))
	}
	return read(paths...)
}

// comparison is the outcome of holding a board's settings against a rig.
type comparison struct {
	*settings
	rig     *configs.Rig
	faults  []error
	notices []string
	// unstated lists the limits that the board did not give.
	unstated []string
	// paceRamps says that the board may accelerate harder than the rig allows.
	paceRamps bool
}

func (s *settings) compare(rig *configs.Rig) *comparison {
	c := &comparison{settings: s, rig: rig}
	c.compareAxes()
	c.compareModes()
	if !marked(rig.Driver) {
		c.compareHoming()
	} else if on, _ := c.get(softLimits); on != 0 {
		c.refuse("$20=1 sets soft limits, which mean nothing on a machine that is not homed; set $20=0, or take out driver.marked")
	}
	if len(c.unstated) > 0 {
		c.notices = append(c.notices, fmt.Sprintf("the board does not list %s, so check by hand that its limits are no lower than the rig's",
			strings.Join(c.unstated, ", ")))
	}
	return c
}

func (c *comparison) refuse(format string, args ...any) {
	for i, arg := range args {
		if value, ok := arg.(float64); ok {
			args[i] = dialect.Number(value)
		}
	}
	c.faults = append(c.faults, fmt.Errorf("the board's "+format, args...))
}

// below returns a setting, and whether it is less than the rig needs.
func (c *comparison) below(number int, needed float64) (float64, bool) {
	value, stated := c.get(number)
	if !stated {
		c.unstated = append(c.unstated, fmt.Sprint("$", number))
	}
	// The board keeps seven digits and lists three decimals.
	return value, stated && value < needed*(1-1e-6)-0.001
}

func (c *comparison) compareAxes() {
	for _, joint := range axes(c.rig) {
		axis := dialect.Axis(joint)
		for _, limit := range []struct {
			number     int
			needed     float64
			fault, key string
		}{
			{maxRate + axis, 60 * joint.SpeedPerS, "mm/min is slower", "speed_mm_s"},
			{acceleration + axis, joint.AccelPerS2, "mm/s² is a lower acceleration", "accel_mm_s2"},
			{maxTravel + axis, joint.Max - joint.Min, "mm is a shorter travel", "max_mm"},
		} {
			if value, low := c.below(limit.number, limit.needed); low {
				c.refuse("$%d=%v %s than the rig's; lower machine.%s.%s, or set $%[1]d=%[6]v if the machine can do that",
					limit.number, value, limit.fault, joint.Name, limit.key, limit.needed)
			}
		}
		if value, low := c.below(stepsPerMM+axis, dialect.FewestStepsPerMM); low {
			c.refuse("$%d=%v steps/mm is too coarse to keep to the path; choose finer microsteps, for %d or more",
				stepsPerMM+axis, value, dialect.FewestStepsPerMM)
		}
		if perMM, _ := c.get(stepsPerMM + axis); perMM*joint.SpeedPerS > arduinoStepsPerS {
			c.notices = append(c.notices, fmt.Sprintf("%s needs %.0f steps a second, and GRBL on an Arduino makes %d; "+
				"unless the board is a faster one, lower machine.%[1]s.speed_mm_s to %[4]s or choose coarser microsteps",
				joint.Name, perMM*joint.SpeedPerS, arduinoStepsPerS, dialect.Number(math.Floor(arduinoStepsPerS/perMM))))
		}
		if value, stated := c.get(acceleration + axis); !stated || value > 1.001*joint.AccelPerS2 {
			c.paceRamps = true
		}
	}
}

var (
	startUpSwitches = regexp.MustCompile(`M0*[3478]([^0-9]|$)|G0*(28|30)([^0-9.]|$)`)
	startUpOffsets  = regexp.MustCompile(`G(10|92|43\.1)([^0-9]|$)`)
)

func (c *comparison) compareModes() {
	delay, stated := c.get(idleDelay)
	if !stated {
		delay, stated = c.values[idleDelayPath]
	}
	if stated && delay != 255 {
		c.refuse("$1=%v releases the motors at every grip, so the lift could sink; set $1=255 (on FluidNC, idle_ms: 255)", delay)
	}
	d := c.rig.Driver
	onSpindle := d.Grip.Kind == spindle || d.Vent != nil && d.Vent.Kind == spindle
	if mode, _ := c.get(laserMode); mode == 1 && onSpindle {
		c.refuse("$32=1 is laser mode, which switches the spindle pin off at rest and drops the disc; set $32=0, or use the coolant pin")
	}
	if mm, stated := c.get(junction); stated && mm < 0.05 {
		c.notices = append(c.notices, fmt.Sprintf("the board's $11=%s makes it brake in every bend; $11=0.1 is faster", dialect.Number(mm)))
	}
	for _, line := range c.startUp {
		name, code, _ := strings.Cut(strings.ToUpper(strings.ReplaceAll(line, " ", "")), "=")
		if startUpSwitches.MatchString(code) || strings.ContainsAny(code, "XYZ") && !startUpOffsets.MatchString(code) {
			c.refuse("start-up line %.80s moves the machine or switches an output after every reset and homing; clear it with %.4s=", line, name)
		}
	}
}

func (c *comparison) compareHoming() {
	// grblHAL keeps more flags in the higher bits.
	if flags, stated := c.get(homing); stated && int(flags)&1 == 0 {
		c.refuse("$22=%v turns homing off; set $22=1, or driver.marked = true for a machine without switches", flags)
		return
	}
	for _, joint := range axes(c.rig) {
		axis := dialect.Axis(joint)
		end, pullOffMM, stated := c.homes(axis)
		if !stated {
			c.notices = append(c.notices, fmt.Sprintf("the board does not say how %s homes; check that its switch is at %s_mm, and its pull-off %s mm",
				joint.Name, end, dialect.Number(pullOffMM)))
		}
		switch {
		case joint.Name == "z" && end == configs.MinEnd:
			c.refuse("$23 homes z downwards, into the set; put the switch at the top, and take 4 from $23")
		case joint.Name == "z" && joint.Max-pullOffMM < c.rig.ClearHeightMM():
			c.refuse("$27=%v backs z off so far that homing would sweep the tool through the set; set $27 to %v or less",
				pullOffMM, joint.Max-c.rig.ClearHeightMM())
		}
		seek, _ := c.get(homingSeek)
		if top, stated := c.get(maxRate + axis); stated && min(seek, top) > 60*joint.SpeedPerS*1.001 {
			c.refuse("$25=%v mm/min homes %s faster than the rig allows; set $25 to %v or less", seek, joint.Name, 60*joint.SpeedPerS)
		}
	}
}
