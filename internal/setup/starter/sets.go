package starter

import (
	"fmt"
	"math"
	"slices"

	"hanoibot/configs"
	"hanoibot/internal/text/words"
)

// printedSets are two designs that many people have printed, at their default
// sizes. Their pegs stand in a row on one base. A dome is too short to count as a taper.
var printedSets = map[string]struct {
	set       configs.Set
	spacingMM float64
}{
	printed6: {configs.Set{DiscDiametersMM: evenly(25, 75, 6), DiscThicknessMM: 5, HoleDiameterMM: 13.5, PegDiameterMM: 12, PegHeightMM: 45}, 85},
	printed8: {configs.Set{DiscDiametersMM: evenly(21, 42, 8), DiscThicknessMM: 3, HoleDiameterMM: 8, PegDiameterMM: 6, PegHeightMM: 43}, 50},
}

func evenly(smallestMM, largestMM float64, discs int) []float64 {
	diameters := []float64{smallestMM}
	for i := 1; i < discs; i++ {
		diameters = append(diameters, words.Round(smallestMM+(largestMM-smallestMM)*float64(i)/float64(discs-1), 2))
	}
	return diameters
}

// set returns the discs and the pegs, standing where the preset's own do.
func (a *Answers) set(own configs.Set) (configs.Set, error) {
	if printed, ok := printedSets[a.Set]; ok {
		printed.set.PegsMM = inRow(own.PegsMM, printed.spacingMM)
		return printed.set, nil
	}
	if a.Set != sizedSet {
		return own, nil
	}
	set, ownDiscs := own, float64(len(own.DiscDiametersMM))
	read := func(answer *string, otherwise float64) float64 {
		sizes := a.sizes()
		x, _ := sizes[slices.IndexFunc(sizes, func(s size) bool { return s.answer == answer })].read(*answer, otherwise) // Settle has checked it.
		return x
	}
	smallestMM, largestMM := read(&a.SmallestDisc, own.DiscDiametersMM[0]), read(&a.LargestDisc, slices.Max(own.DiscDiametersMM))
	discs := read(&a.Discs, ownDiscs)
	if discs > 1 && largestMM <= smallestMM {
		return set, fmt.Errorf("the largest disc, of %g mm, is no larger than the smallest, of %g; check --smallest-disc and --largest-disc", largestMM, smallestMM)
	}
	set.DiscDiametersMM, set.DiscThicknessMM = evenly(smallestMM, largestMM, int(discs)), read(&a.DiscThickness, own.DiscThicknessMM)

	// A peg stands as far above its stack as the preset's does.
	usualHeightMM := discs*set.DiscThicknessMM + max(2, own.PegHeightMM-ownDiscs*own.DiscThicknessMM)
	if !own.HasPegs() && a.HoleDiameter == "" && a.PegDiameter == "" {
		usualHeightMM = 0
	}
	if set.PegHeightMM = read(&a.PegHeight, usualHeightMM); !set.HasPegs() {
		own.HoleDiameterMM, own.PegDiameterMM = 0, 0
	}
	set.HoleDiameterMM, set.PegDiameterMM = read(&a.HoleDiameter, own.HoleDiameterMM), read(&a.PegDiameter, own.PegDiameterMM)
	if a.PegDiameter != "" || !set.HasPegs() {
		set.PegTipDiameterMM = 0 // A peg that has been measured is not the preset's tapered one.
	}
	return set, nil
}

// inRow lines pegs up through B, in the direction from A to C.
func inRow(pegs configs.Pegs, spacingMM float64) configs.Pegs {
	sin, cos := math.Sincos(math.Atan2(pegs[2].Y-pegs[0].Y, pegs[2].X-pegs[0].X))
	b := pegs[1]
	for peg := range pegs {
		mm := float64(peg-1) * spacingMM
		pegs[peg] = configs.Point{X: words.Round(b.X+mm*cos, 2), Y: words.Round(b.Y+mm*sin, 2), Z: b.Z}
	}
	return pegs
}

// keepsShape reports whether two placements could be those of one base.
func keepsShape(a, b configs.Pegs) bool {
	side := func(pegs configs.Pegs, i int) float64 {
		return math.Hypot(pegs[i].X-pegs[(i+1)%3].X, pegs[i].Y-pegs[(i+1)%3].Y)
	}
	const roundingMM = 0.02
	return !slices.ContainsFunc([]int{0, 1, 2}, func(i int) bool { return math.Abs(side(a, i)-side(b, i)) > roundingMM })
}

// describeSet says in a line what a choice of set is, on a machine with its own set.
func describeSet(choice string, own configs.Set) string {
	discs := func(set configs.Set) string {
		return fmt.Sprintf("%d discs of %g to %g mm", len(set.DiscDiametersMM), set.DiscDiametersMM[0], slices.Max(set.DiscDiametersMM))
	}
	if printed, ok := printedSets[choice]; ok {
		return fmt.Sprintf("a common printed set: %s, pegs %g mm apart", discs(printed.set), printed.spacingMM)
	}
	if choice == ownSet {
		return "made for this machine: " + discs(own)
	}
	return "another, by its smallest and largest disc"
}
