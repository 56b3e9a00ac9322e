package camera

import (
	"image"
	"image/color"
	"math"
)

// palette is the colours of a GIF. The first is transparent.
type palette struct {
	list color.Palette
	// nearest has each shade's place in the list, or 0 until that has been looked up.
	nearest [1 << 18]uint8
}

// shadeOf keeps six bits of each channel of a pixel.
func shadeOf(pixel []uint8) int {
	return int(pixel[0]>>2)<<12 | int(pixel[1]>>2)<<6 | int(pixel[2]>>2)
}

func colourOf(shade int) color.RGBA {
	return color.RGBA{R: uint8(shade>>12)<<2 | 2, G: uint8(shade>>6)<<2 | 2, B: uint8(shade)<<2 | 2, A: 0xff}
}

// newPalette takes, again and again, the shade that is worst served for how often it occurs.
func newPalette(pictures []*image.RGBA) *palette {
	counts := make([]int, 1<<18)
	for _, picture := range pictures {
		for i := 0; i < len(picture.Pix); i += 4 {
			counts[shadeOf(picture.Pix[i:])]++
		}
	}
	type candidate struct {
		colour       color.RGBA
		weight, need float64
	}
	var candidates []candidate
	for shade, count := range counts {
		if count > 0 {
			candidates = append(candidates, candidate{colourOf(shade), math.Sqrt(float64(count)), math.Inf(1)})
		}
	}
	p := &palette{list: color.Palette{color.RGBA{}}}
	for worst := candidates[0]; len(p.list) < 256 && worst.need > 0; {
		taken := worst.colour
		p.list, worst = append(p.list, taken), candidate{}
		for i := range candidates {
			c := &candidates[i]
			r, g, b := int(c.colour.R)-int(taken.R), int(c.colour.G)-int(taken.G), int(c.colour.B)-int(taken.B)
			if c.need = min(c.need, c.weight*float64(r*r+g*g+b*b)); c.need > worst.need {
				worst = *c
			}
		}
	}
	return p
}

// repaint makes shown look like the picture. It returns the pixels that this changed, or nil.
func (p *palette) repaint(shown *image.Paletted, picture *image.RGBA) *image.Paletted {
	all, changed := image.NewPaletted(shown.Rect, p.list), image.Rectangle{}
	for i, old := range shown.Pix {
		shade := shadeOf(picture.Pix[4*i:])
		if p.nearest[shade] == 0 {
			p.nearest[shade] = uint8(1 + p.list[1:].Index(colourOf(shade)))
		}
		if index := p.nearest[shade]; index != old {
			x, y := i%shown.Stride, i/shown.Stride
			shown.Pix[i], all.Pix[i], changed = index, index, changed.Union(image.Rect(x, y, x+1, y+1))
		}
	}
	if changed.Empty() {
		return nil
	}
	// A part of all would keep the whole of it in memory.
	change := image.NewPaletted(changed, p.list)
	for y := changed.Min.Y; y < changed.Max.Y; y++ {
		copy(change.Pix[change.PixOffset(changed.Min.X, y):][:changed.Dx()], all.Pix[all.PixOffset(changed.Min.X, y):])
	}
	return change
}
