package words

import "testing"

func TestDecimal(t *testing.T) {
	for x, want := range map[float64]string{12.5: "12.5", 0.30000000000000004: "0.3", -0.0004: "0", -1.2346: "-1.235", 1e9: "1000000000"} {
		if got := Decimal(x); got != want {
			t.Errorf("Decimal(%v) = %q, want %q", x, got, want)
		}
	}
}
