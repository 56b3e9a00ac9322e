package camera

import (
	"image"
	"image/color"
	"image/draw"
	"strconv"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"hanoibot/planner/puzzle"
)

// Draw returns a copy of the picture with the reading on it: the outline and
// number of each certain disc, the pegs' letters, and the position or the cause.
// The ink is green for a position, and orange for "cannot tell".
func (r *Reader) Draw(picture image.Image, reading Reading) image.Image {
	out := image.NewRGBA(image.Rectangle{Max: picture.Bounds().Size()})
	draw.Draw(out, out.Rect, picture, picture.Bounds().Min, draw.Src)
	ink, caption := image.NewUniform(color.RGBA{60, 255, 120, 255}), reading.Position.String()
	if reading.Cause != "" {
		ink, caption = image.NewUniform(color.RGBA{255, 170, 40, 255}), reading.Why
	}
	if k := &r.known; out.Rect.Max == k.Size {
		l, small := &k.Layout, newRaster(out, k.Shrink)
		lens := l.View.projector()
		gain, _ := light(&small, k.Scenery.Patches)
		if moved, found := align(&small, k.Scenery.Landmarks, gain.grey(), shakeShare); found >= leastLandmarksFound {
			lens.shake = moved
		}
		pixel := func(p xy) image.Point {
			return image.Pt(int((p.X+0.5)*float64(k.Shrink)), int((p.Y+0.5)*float64(k.Shrink)))
		}
		all, dense := places(reading.Stacks), bearings(720)
		for _, p := range all {
			a, solids := lens.aspect(l.disc(p)), l.solids(without(all, p), 0)
			for _, piece := range l.outline(nil, lens, &a, dense) {
				if at := pixel(piece.at); piece.part != flank && lens.sees(piece.pointMM, solids) {
					draw.Draw(out, image.Rectangle{at, at.Add(image.Pt(k.Shrink, k.Shrink))}, ink, image.Point{}, draw.Src)
				}
			}
			// The numbers alternate sides, so that those of thin discs do not overlap.
			side := xy{0, float64(1 - 2*(p.level%2))}
			label(out, pixel(lens.project(a.point(side, a.radiusMM, a.heightMM/2))), strconv.Itoa(p.disc), ink)
		}
		for peg, foot := range l.FeetMM {
			a := lens.aspect(cylinder{footMM: foot})
			label(out, pixel(lens.project(a.point(xy{1, 0}, 1.3*l.largestMM(), 0))).Add(image.Pt(0, 6)), puzzle.Peg(peg).String(), ink)
		}
	}
	face := basicfont.Face7x13
	label(out, image.Pt(len(caption)*face.Advance/2+2, out.Rect.Dy()-face.Height/2-1), caption, ink)
	return out
}

// label writes text on black, centred on a point.
func label(out *image.RGBA, centre image.Point, text string, ink image.Image) {
	face := basicfont.Face7x13
	box := image.Rect(0, 0, len(text)*face.Advance, face.Height)
	box = box.Add(centre.Sub(box.Max.Div(2)))
	draw.Draw(out, box, image.Black, image.Point{}, draw.Src)
	(&font.Drawer{Dst: out, Src: ink, Face: face, Dot: fixed.P(box.Min.X, box.Min.Y+face.Ascent)}).DrawString(text)
}
