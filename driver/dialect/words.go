package dialect

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"hanoibot/configs"
	"hanoibot/driver"
)

// Number writes up to three decimals, and never an exponent, which both firmwares misread.
func Number(value float64) string {
	// Adding zero turns −0 into 0.
	return strconv.FormatFloat(math.Round(value*1000)/1000+0, 'f', -1, 64)
}

// Letter is a joint's axis in G-code.
func Letter(joint driver.Joint) string { return strings.ToUpper(joint.Name) }

// Words writes a value for every axis, such as "X45 Z30".
func (w Writer) Words(values driver.Joints) string {
	words := make([]string, len(w.Joints))
	for j, joint := range w.Joints {
		words[j] = Letter(joint) + Number(values[j])
	}
	return strings.Join(words, " ")
}

// Line writes a chord in full, so that it depends on no line before it.
func (w Writer) Line(chord Chord) string {
	return "G1 " + w.Words(chord.To) + " " + Feed(chord.FeedMMPerMin)
}

// Feed writes an F word, rounded down so that it keeps a limit.
func Feed(mmPerMin float64) string {
	if mmPerMin >= 100 {
		return "F" + Number(math.Floor(mmPerMin+1e-6))
	}
	return "F" + Number(max(0.01, math.Floor(mmPerMin*100+1e-6)/100))
}

// fanLag bounds the time from Marlin's ok to its fan pin's change: it looks at
// the setting every 100 ms, and its software PWM has a period of 131 ms.
const fanLag = 240 * time.Millisecond

// Switch returns the line that sets a firmware's output, and how long after its
// answer the pin may take to follow. It fails if the firmware has no such output.
func Switch(firmware configs.DriverKind, output configs.Output, on bool) (line string, lag time.Duration, err error) {
	var onLine, offLine string
	switch kind := output.Kind; {
	case firmware == configs.GRBL && kind == configs.CoolantOutput:
		onLine, offLine = "M8", "M9"
	case firmware == configs.GRBL && kind == configs.SpindleOutput:
		// Any speed from $30 up is fully on, and a reset forgets the last one.
		onLine, offLine = "M3 S100000", "M5"
	case firmware == configs.Marlin && kind == configs.FanOutput:
		onLine, offLine, lag = "M106 S255", "M107", fanLag
		if output.Fan != 0 {
			onLine, offLine = fmt.Sprintf("M106 P%d S255", output.Fan), fmt.Sprintf("M107 P%d", output.Fan)
		}
	case firmware == configs.Marlin && kind == configs.M42Output:
		onLine, offLine = fmt.Sprintf("M42 P%d S255", output.Pin), fmt.Sprintf("M42 P%d S0", output.Pin)
	default:
		return "", 0, fmt.Errorf("a %s board has no %s output; on GRBL choose coolant or spindle, and on Marlin fan or m42", firmware, kind)
	}
	if on {
		return onLine, lag, nil
	}
	return offLine, lag, nil
}

// GRBLModes undoes what a start-up line or another sender may have chosen:
// inches, relative moves and inverse time.
const GRBLModes = "G21 G90 G94"
