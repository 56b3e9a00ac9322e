package camera

import (
	"image"
	"image/gif"
	"io"
	"time"
)

const (
	// LongestFilm is where a film ends, however long the run goes on.
	LongestFilm = time.Minute

	filmPeriod = time.Second / 20
	// gifTick is the unit of a GIF's delays.
	gifTick = 10 * time.Millisecond
)

// Film is a recording of the machine, the set and whatever else its camera would see.
type Film struct {
	scenes []scene
	cut    bool
}

// Record starts a film, from a place of its own that takes the machine in.
// It is steady, since noise would make the file a hundred times larger.
func (c *Camera) Record() *Film {
	rig := c.stage.rig
	view := View{TurnDeg: Front(rig).TurnDeg + 12, UpDeg: 22, Width: 640, Height: 360, Wide: true, Steady: true}
	film, stage := new(Film), newStage(c.machine, rig, view, 0)
	note := func() {
		if film.cut = len(film.scenes) == int(LongestFilm/filmPeriod); !film.cut {
			s := c.look()
			s.stage = stage
			film.scenes = append(film.scenes, s)
		}
	}
	note()
	c.machine.Clock().Every(filmPeriod, note)
	return film
}

// Cut reports whether the run has gone on for longer than the film.
func (f *Film) Cut() bool { return f.cut }

// WriteGIF draws the film so far. It plays in real time, rests on its last frame, and starts again.
func (f *Film) WriteGIF(w io.Writer) error {
	var samples []*image.RGBA
	for i := 0; i < len(f.scenes); i += 20 {
		samples = append(samples, f.scenes[i].draw())
	}
	colours := newPalette(samples)
	var film gif.GIF
	shown := image.NewPaletted(samples[0].Rect, colours.list)
	for i := range f.scenes {
		if change := colours.repaint(shown, f.scenes[i].draw()); change != nil {
			film.Image, film.Delay = append(film.Image, change), append(film.Delay, 0)
		}
		film.Delay[len(film.Delay)-1] += int(filmPeriod / gifTick)
	}
	film.Delay[len(film.Delay)-1] += int(2 * time.Second / gifTick)
	film.Config = image.Config{ColorModel: colours.list, Width: shown.Rect.Dx(), Height: shown.Rect.Dy()}
	return gif.EncodeAll(w, &film)
}
