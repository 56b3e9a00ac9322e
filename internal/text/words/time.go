package words

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
)

// Times are seconds and not a time.Duration, which ends at 292 years.
const (
	minuteS = 60
	hourS   = 60 * minuteS
	dayS    = 24 * hourS
	yearS   = 365.25 * dayS
)

const unknown = "an unknown time"

func isTime(seconds float64) bool { return seconds >= 0 && !math.IsInf(seconds, 1) }

// Duration writes a time in words, rounded to its two largest units:
// "0.33 seconds", "17 minutes 3 seconds", "about 585 billion years".
func Duration(seconds float64) string {
	// Each case rounds before it compares, so none can say "60 minutes".
	whole, minutes, hours := math.Round(seconds), math.Round(seconds/minuteS), math.Round(seconds/hourS)
	switch {
	case !isTime(seconds):
		return unknown
	case seconds > 0 && seconds < 0.001:
		return "less than a millisecond"
	case seconds < 10:
		return fewSeconds(seconds)
	case whole < minuteS:
		return Plural(uint64(whole), "second")
	case whole < hourS:
		return twoUnits(uint64(whole), 60, "minute", "second")
	case minutes < dayS/minuteS:
		return twoUnits(uint64(minutes), 60, "hour", "minute")
	case seconds < yearS:
		return twoUnits(uint64(hours), 24, "day", "hour")
	}
	return years(math.Log10(seconds / yearS))
}

// BigDuration is Duration for a time that may be too long for a float64.
func BigDuration(seconds *big.Float) string {
	if s, _ := seconds.Float64(); s < math.MaxFloat64 || seconds.IsInf() {
		return Duration(s)
	}
	var mantissa big.Float
	exponent := seconds.MantExp(&mantissa)
	fraction, _ := mantissa.Float64()
	return years(math.Log10(fraction/yearS) + float64(exponent)*math.Log10(2))
}

func fewSeconds(seconds float64) string {
	if number := strconv.FormatFloat(math.Abs(seconds), 'g', 2, 64); number != "1" {
		return number + " seconds"
	}
	return "1 second"
}

func twoUnits(smalls, perLarge uint64, large, small string) string {
	if smalls%perLarge == 0 {
		return Plural(smalls/perLarge, large)
	}
	return Plural(smalls/perLarge, large) + " " + Plural(smalls%perLarge, small)
}

// years writes 10^log10 years, which is at least one, to three figures.
func years(log10 float64) string {
	power := int(log10)
	figures := math.Round(100 * math.Pow(10, log10-float64(power)))
	if figures == 1000 {
		figures, power = 100, power+1
	}
	names := []string{"million", "billion", "trillion"}
	switch name := power/3 - 2; {
	case power == 0 && figures == 100:
		return "about 1 year"
	case power < 3:
		return fmt.Sprintf("about %g years", figures/math.Pow10(2-power))
	case name < 0:
		return fmt.Sprintf("about %s years", Count(uint64(figures*math.Pow10(power-2))))
	case name < len(names):
		return fmt.Sprintf("about %g %s years", figures/math.Pow10(2-power%3), names[name])
	}
	return fmt.Sprintf("about %g x 10^%d years", figures/100, power)
}

// Clock writes a machine's time, briefly: "3.2 s", "40 min 22 s", "2 h 05 min".
// From a day upwards it is Duration.
func Clock(seconds float64) string {
	tenths, whole, minutes := math.Round(seconds*10), math.Round(seconds), math.Round(seconds/minuteS)
	switch {
	case !isTime(seconds):
		return unknown
	case tenths < 10*minuteS:
		return fmt.Sprintf("%d.%d s", int(tenths)/10, int(tenths)%10)
	case whole < hourS:
		return fmt.Sprintf("%d min %02d s", int(whole)/60, int(whole)%60)
	case minutes < dayS/minuteS:
		return fmt.Sprintf("%d h %02d min", int(minutes)/60, int(minutes)%60)
	}
	return Duration(seconds)
}
