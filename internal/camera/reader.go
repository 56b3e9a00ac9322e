package camera

import (
	"errors"
	"image"

	"hanoibot/configs"
)

var errCannotLearn = errors.New("this build cannot learn from pictures")

// Reader reads pictures from one fixed camera.
type Reader struct{ discs int }

// Learn returns a reader for the camera that took the examples.
func Learn(configs.Set, []Example) (*Reader, error) { return nil, errCannotLearn }

// Load returns the reader that Stored wrote.
func Load(configs.Set, []byte) (*Reader, error) { return nil, errCannotLearn }

// Stored returns what was learned, for Load.
func (r *Reader) Stored() []byte { return nil }

// Discs returns how many discs the reader has learned.
func (r *Reader) Discs() int { return r.discs }

// Read reads a picture in which so many of the smallest discs are in play.
func (r *Reader) Read(image.Image, int) Reading {
	return Reading{Cause: Unclear, Why: errCannotLearn.Error()}
}

// Draw returns the picture with the reading drawn on it.
func (r *Reader) Draw(picture image.Image, _ Reading) image.Image { return picture }
