package marlin

import "fmt"

// The size and checksum are those of the recorded board, whatever is stored.
const (
	storedSize = "(596 bytes; crc 17799)\n"
	retrieved  = "echo:V88 stored settings retrieved " + storedSize
)

func (b *Board) executeSetting(c *command) (known bool) {
	s := &b.settings
	switch c.code {
	case "M92", "M201", "M203", "M204", "M205", "M206":
		if c.seen == [26]bool{} {
			b.say("%s", b.settingLine(c.code))
		} else {
			b.changeSetting(c)
		}
	case "M211":
		if c.has('S') {
			b.softEndstops = c.flag('S')
		} else {
			b.reportSoftEndstops()
		}
	case "M500":
		b.config.Stored = *s
		b.send("echo:Settings Stored " + storedSize)
	case "M501":
		*s = b.config.Stored
		b.setPosition(b.atMM)
		b.send(retrieved)
		b.reportSettings()
	case "M502":
		*s = b.factory
		b.setPosition(b.atMM)
		b.say("echo:Hardcoded Default Settings Loaded")
	case "M503":
		b.reportSettings()
	default:
		return false
	}
	return true
}

// changeSetting leaves the moves that are already planned as they are.
func (b *Board) changeSetting(c *command) {
	s := &b.settings
	set := func(letter byte, setting *float64, scale float64) {
		if v, given := c.value(letter); given {
			*setting = v * scale
		}
	}
	setAxes := func(settings *[3]float64, scale float64) {
		for axis := range settings {
			set(axisLetters[axis], &settings[axis], scale)
		}
	}
	switch c.code {
	case "M92":
		setAxes(&s.StepsPerMM, 1/b.unitMM)
		b.setPosition(b.atMM)
	case "M201":
		setAxes(&s.MaxMMPerS2, b.unitMM)
	case "M203":
		setAxes(&s.MaxMMPerS, b.unitMM)
	case "M204":
		set('S', &s.PrintMMPerS2, b.unitMM)
		set('S', &s.TravelMMPerS2, b.unitMM)
		set('P', &s.PrintMMPerS2, b.unitMM)
		set('R', &s.RetractMMPerS2, b.unitMM)
		set('T', &s.TravelMMPerS2, b.unitMM)
	case "M205":
		set('B', &s.MinSegmentUS, 1)
		set('S', &s.MinPrintMMPerS, b.unitMM)
		set('T', &s.MinTravelMMPerS, b.unitMM)
		if v, given := c.value('J'); given && (float32(v*b.unitMM) < 0.01 || float32(v*b.unitMM) > 0.3) {
			b.say("Error:?J out of range (0.01 to 0.3)")
		} else {
			set('J', &s.JunctionDeviationMM, b.unitMM)
		}
	case "M206":
		setAxes(&s.HomeOffsetMM, b.unitMM)
		b.reportPosition(b.atMM, b.countedSteps)
	}
}

// settingLine is the command that would restore a setting.
func (b *Board) settingLine(code string) string {
	s, per := &b.settings, 1/b.unitMM
	var values string
	switch code {
	case "M92":
		values = fmt.Sprintf("%s E%.2f", xyz(s.StepsPerMM, b.unitMM), 93*b.unitMM)
	case "M201":
		values = fmt.Sprintf("%s E%.2f", xyz(s.MaxMMPerS2, per), 5000*per)
	case "M203":
		values = fmt.Sprintf("%s E%.2f", xyz(s.MaxMMPerS, per), 25*per)
	case "M204":
		values = fmt.Sprintf("P%.2f R%.2f T%.2f", s.PrintMMPerS2*per, s.RetractMMPerS2*per, s.TravelMMPerS2*per)
	case "M205":
		values = fmt.Sprintf("B%.2f S%.2f T%.2f J%.2f",
			s.MinSegmentUS, s.MinPrintMMPerS*per, s.MinTravelMMPerS*per, s.JunctionDeviationMM*per)
	case "M206":
		values = xyz(s.HomeOffsetMM, per)
	}
	return "  " + code + " " + values
}

func xyz(v [3]float64, scale float64) string {
	return fmt.Sprintf("X%.2f Y%.2f Z%.2f", v[X]*scale, v[Y]*scale, v[Z]*scale)
}
