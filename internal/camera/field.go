package camera

import "math"

// field is a map of pairs of numbers over a picture, at a fraction of its size.
type field struct {
	width, height int
	scale         float64 // cells for each pixel
	cells         []xy
}

func newField(width, height int, scale float64) *field {
	return &field{width, height, scale, make([]xy, width*height)}
}

// at interpolates the field at a place in the picture. It is zero outside.
func (f *field) at(p xy) xy {
	x, y := (p.X+0.5)*f.scale-0.5, (p.Y+0.5)*f.scale-0.5
	if !(x >= 0 && y >= 0 && x < float64(f.width-1) && y < float64(f.height-1)) {
		return xy{}
	}
	column, row := int(x), int(y)
	x, y = x-float64(column), y-float64(row)
	upper, lower := f.cells[row*f.width+column:][:2], f.cells[(row+1)*f.width+column:][:2]
	return upper[0].times(1 - x).plus(upper[1].times(x)).times(1 - y).plus(lower[0].times(1 - x).plus(lower[1].times(x)).times(y))
}

// halved blurs the field and halves its size.
func (f *field) halved() *field {
	half := newField(f.width/2, f.height/2, f.scale/2)
	weights := [4]float64{1.0 / 8, 3.0 / 8, 3.0 / 8, 1.0 / 8}
	for y := range half.height {
		for x := range half.width {
			var sum xy
			for j, down := range weights {
				row := f.cells[min(max(2*y+j-1, 0), f.height-1)*f.width:]
				for i, across := range weights {
					sum = sum.plus(row[min(max(2*x+i-1, 0), f.width-1)].times(down * across))
				}
			}
			half.cells[y*half.width+x] = sum
		}
	}
	return half
}

// doubled doubles a unit vector's angle, so that opposite directions agree and
// directions at right angles cancel.
func doubled(v xy) xy { return xy{v.X*v.X - v.Y*v.Y, 2 * v.X * v.Y} }

// edgeDirections maps which way a picture's edges run, as doubled normals. A
// clear edge has length 1 however strong it is, and texture averages to zero.
func edgeDirections(r raster, scale float64) *field {
	f := newField(r.width, r.height, scale)
	energies := make([]float64, len(f.cells))
	var sample []float64
	for y := range r.height {
		for x := range r.width {
			dx, dy := r.pixel(x+1, y).minus(r.pixel(x-1, y)), r.pixel(x, y+1).minus(r.pixel(x, y-1))
			i := y*r.width + x
			f.cells[i], energies[i] = xy{dx.dot(dx) - dy.dot(dy), 2 * dx.dot(dy)}, dx.dot(dx)+dy.dot(dy)
			if i%37 == 0 {
				sample = append(sample, energies[i])
			}
		}
	}
	grain := 4*quantile(sample, 0.5) + square(blackLevel)
	for i, energy := range energies {
		f.cells[i] = f.cells[i].times(1 / (energy + grain))
	}
	return f
}

// differences says for each pixel how much two pictures differ, from 0 to 1,
// once the change of light between them is taken out.
func differences(a, b raster) []float64 {
	var before, now []colour
	for i := 0; i < a.width*a.height; i += 37 {
		before, now = append(before, a.pixel(i%a.width, i/a.width)), append(now, b.pixel(i%a.width, i/a.width))
	}
	gain := gainBetween(before, now)
	var sample []float64
	for i := range before {
		sample = append(sample, before[i].minus(now[i].over(gain)).size())
	}
	usual := square(3*quantile(sample, 0.5) + blackLevel/4)
	all := make([]float64, a.width*a.height)
	for i := range all {
		d := a.pixel(i%a.width, i/a.width).minus(b.pixel(i%a.width, i/a.width).over(gain))
		all[i] = d.dot(d) / (d.dot(d) + 3*usual)
	}
	return all
}

// blob is a patch in which a field's X is higher than round it.
type blob struct {
	at            xy
	radius, score float64
}

// blobs lists the clearest patches of any size, best first.
func (f *field) blobs(count int) []blob {
	stride := f.width + 1
	sums := make([]float64, stride*(f.height+1))
	for y := range f.height {
		for x := range f.width {
			i := (y+1)*stride + x + 1
			sums[i] = f.cells[y*f.width+x].X + sums[i-1] + sums[i-stride] - sums[i-stride-1]
		}
	}
	box := func(x, y, half int) float64 {
		left, right, top, bottom := max(x-half, 0), min(x+half+1, f.width), max(y-half, 0), min(y+half+1, f.height)
		return (sums[bottom*stride+right] - sums[bottom*stride+left] - sums[top*stride+right] + sums[top*stride+left]) /
			square(float64(2*half+1))
	}
	var all []blob
	for half := 2; half < f.width/6; half += (half + 2) / 3 {
		for y := 0; y < f.height; y += (half + 2) / 3 {
			for x := 0; x < f.width; x += (half + 2) / 3 {
				// A large patch is less likely to be chance than a small one.
				if inner := box(x, y, half); inner > 0.05 {
					all = append(all, blob{
						xy{float64(x) + 0.5, float64(y) + 0.5}.times(1 / f.scale), float64(half) / f.scale,
						(inner - max(box(x, y, 2*half), 0)) * math.Pow(float64(half), 0.3),
					})
				}
			}
		}
	}
	return bestApart(all, count, func(b blob) float64 { return b.score }, func(a, b blob) bool {
		return a.at.minus(b.at).length() < max(a.radius, b.radius)
	})
}
