package words

import (
	"math"
	"strconv"
)

// Round keeps so many decimal places of x. Adding 0 turns -0 into 0.
func Round(x float64, places int) float64 {
	scale := math.Pow10(places)
	return math.Round(x*scale)/scale + 0
}

// Decimal writes a measure to a thousandth, which drops the noise of binary
// fractions. It has no exponent and no trailing zeros: "12.5".
func Decimal(x float64) string { return strconv.FormatFloat(Round(x, 3), 'f', -1, 64) }
