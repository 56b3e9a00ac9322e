package model

import (
	"fmt"
	"math"

	"hanoibot/configs"
)

// washer is a standard flat washer, by its nominal sizes.
type washer struct {
	standard, thread               string
	boreMM, outsideMM, thicknessMM float64
}

const (
	normalSeries = "ISO 7089 (DIN 125)"
	largeSeries  = "ISO 7093 (DIN 9021)"
)

var washers = []washer{
	{normalSeries, "M1.6", 1.7, 4, 0.3},
	{normalSeries, "M2", 2.2, 5, 0.3},
	{normalSeries, "M2.5", 2.7, 6, 0.5},
	{normalSeries, "M3", 3.2, 7, 0.5},
	{normalSeries, "M4", 4.3, 9, 0.8},
	{normalSeries, "M5", 5.3, 10, 1},
	{normalSeries, "M6", 6.4, 12, 1.6},
	{normalSeries, "M8", 8.4, 16, 1.6},
	{normalSeries, "M10", 10.5, 20, 2},
	{normalSeries, "M12", 13, 24, 2.5},
	{normalSeries, "M14", 15, 28, 2.5},
	{normalSeries, "M16", 17, 30, 3},
	{normalSeries, "M20", 21, 37, 3},
	{normalSeries, "M24", 25, 44, 4},
	{normalSeries, "M30", 31, 56, 4},
	{normalSeries, "M36", 37, 66, 5},
	{largeSeries, "M3", 3.2, 9, 0.8},
	{largeSeries, "M4", 4.3, 12, 1},
	{largeSeries, "M5", 5.3, 15, 1.2},
	{largeSeries, "M6", 6.4, 18, 1.6},
	{largeSeries, "M8", 8.4, 24, 2},
	{largeSeries, "M10", 10.5, 30, 2.5},
	{largeSeries, "M12", 13, 37, 3},
	{largeSeries, "M14", 15, 44, 3},
	{largeSeries, "M16", 17, 50, 3},
	{largeSeries, "M20", 21, 60, 4},
}

const (
	// A pocket leaves at least this much of disc 1 round it and under it.
	pocketRimMM, pocketFloorMM = 1, 0.5
	// A washer is of no use under less than leastCover of the tool's face, and
	// the grip is in doubt under less than fairCover.
	leastCover, fairCover = 0.1, 1.0 / 3
)

func (w washer) String() string {
	return fmt.Sprintf("%s %s, %g x %g x %g mm", w.thread, w.standard, w.boreMM, w.outsideMM, w.thicknessMM)
}

func (w washer) discDiameterMM() float64  { return w.outsideMM + 2*pocketRimMM }
func (w washer) discThicknessMM() float64 { return w.thicknessMM + pocketFloorMM }

// cover is the share of the tool's face that lies on steel. The washer is
// centred on its disc, so the share is the same however the disc has turned.
func (w washer) cover(rig *configs.Rig) float64 {
	toolMM, offsetMM, boreMM := rig.Tool.DiameterMM/2, rig.Tool.OffsetMM, 0.0
	if offsetMM == 0 {
		boreMM = rig.Set.HoleDiameterMM / 2
	}
	steelMM2 := overlapMM2(toolMM, w.outsideMM/2, offsetMM) - overlapMM2(toolMM, w.boreMM/2, offsetMM)
	return steelMM2 / (math.Pi * (toolMM*toolMM - boreMM*boreMM))
}

// overlapMM2 is the area that two circles share, given their radii.
func overlapMM2(aMM, bMM, apartMM float64) float64 {
	switch {
	case apartMM >= aMM+bMM:
		return 0
	case apartMM <= math.Abs(aMM-bMM):
		return math.Pi * min(aMM, bMM) * min(aMM, bMM)
	}
	// Their common chord cuts a segment from each. The law of cosines gives half its angle.
	segment := func(own, other float64) float64 {
		half := math.Acos(max(-1, min(1, (apartMM*apartMM+own*own-other*other)/(2*apartMM*own))))
		return own * own * (half - math.Sin(2*half)/2)
	}
	return segment(aMM, bMM) + segment(bMM, aMM)
}

// chooseWasher returns the washer that fits disc 1 and puts the most steel
// under the magnet, or nil. The warning says what would give a better grip.
func chooseWasher(rig *configs.Rig) (chosen *washer, warning string) {
	const rounding = 1e-9
	set := rig.Set
	var better *washer
	bestCover, leastGrowth := leastCover, math.Inf(1)
	for _, w := range washers {
		if w.boreMM < set.HoleDiameterMM {
			continue
		}
		cover := w.cover(rig)
		wider, thicker := w.discDiameterMM()/set.DiscDiametersMM[0], w.discThicknessMM()/set.DiscThicknessMM
		if max(wider, thicker) <= 1+rounding && cover > bestCover+rounding {
			chosen, bestCover = &w, cover
		}
		if growth := max(1, wider) * max(1, thicker); cover >= fairCover && growth < leastGrowth {
			better, leastGrowth = &w, growth
		}
	}
	if bestCover >= fairCover {
		return chosen, ""
	}
	remedy := "change the hole, the magnet's diameter or its offset, so that a washer round the hole lies under it"
	if better != nil {
		remedy = fmt.Sprintf("the washer %v needs a disc 1 at least %g mm across (set.disc_diameters_mm) and %g mm thick (set.disc_thickness_mm)",
			better, better.discDiameterMM(), better.discThicknessMM())
	}
	if chosen != nil {
		return chosen, fmt.Sprintf("the best washer that fits lies under only %.0f%% of the magnet, so print disc %d first and try the grip; for a better one, %s",
			100*bestCover, len(set.DiscDiametersMM), remedy)
	}
	return nil, "no standard washer both fits disc 1 and lies under the magnet, so the discs have no pockets and the magnet cannot lift them; " +
		remedy + "; or cut the discs from steel, or use a vacuum tool or a claw"
}
