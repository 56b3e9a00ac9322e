package source

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"math"
	"slices"
	"time"

	"github.com/blackjack/webcam"
	"golang.org/x/sys/unix"
)

// The formats that can be read, as V4L2's four letters.
const (
	motionJPEG webcam.PixelFormat = 'M' | 'J'<<8 | 'P'<<16 | 'G'<<24
	plainJPEG  webcam.PixelFormat = 'J' | 'P'<<8 | 'E'<<16 | 'G'<<24
	yuyv       webcam.PixelFormat = 'Y' | 'U'<<8 | 'Y'<<16 | 'V'<<24
)

const wantedWidth, wantedHeight = 1280, 720

// device is the path of a V4L2 device.
type device string

func (d device) read(ctx context.Context, now func() time.Duration, deliver func(arrival)) error {
	const videoMajor = 81
	var status unix.Stat_t
	err := unix.Stat(string(d), &status)
	// Merely opening another kind of device can do harm: it restarts a board on a serial port.
	if err == nil && (status.Mode&unix.S_IFMT != unix.S_IFCHR || unix.Major(uint64(status.Rdev)) != videoMajor) { //nolint:unconvert // It is narrower on MIPS.
		return errors.New("this is not a video device; give one of those in /dev/v4l/by-id")
	}
	var camera *webcam.Webcam
	if err == nil {
		camera, err = webcam.OpenWithCloseOnExec(string(d))
	}
	switch {
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("%w; add this user to the group video, and log in again", err)
	case err != nil:
		return fmt.Errorf("%w; plug it in, or give one of the devices in /dev/v4l/by-id", err)
	}
	defer func() { _ = camera.Close() }()
	return capture(ctx, camera, now, deliver)
}

// videoDevice is the part of a [webcam.Webcam] that is used.
type videoDevice interface {
	GetSupportedFormats() map[webcam.PixelFormat]string
	GetSupportedFrameSizes(webcam.PixelFormat) []webcam.FrameSize
	SetImageFormat(format webcam.PixelFormat, width, height uint32) (webcam.PixelFormat, uint32, uint32, error)
	SetBufferCount(uint32) error
	StartStreaming() error
	WaitForFrame(seconds uint32) error
	GetFrame() ([]byte, uint32, error)
	ReleaseFrame(uint32) error
}

// capture times each frame by when its buffer was given to the driver, which
// holds however long the frame then waited to be fetched.
func capture(ctx context.Context, camera videoDevice, now func() time.Duration, deliver func(arrival)) error {
	const buffers = 3
	offered, formats := camera.GetSupportedFormats(), []webcam.PixelFormat{motionJPEG, plainJPEG, yuyv}
	best := slices.IndexFunc(formats, func(f webcam.PixelFormat) bool { _, ok := offered[f]; return ok })
	if best < 0 {
		return errors.New(`it offers neither MJPEG nor YUYV; give the device that ends in index0 in /dev/v4l/by-id, or "rpicam" for a ribbon camera`)
	}
	// The library does not return the size that the driver chose, so ask for one that it lists.
	size := nearestSize(camera.GetSupportedFrameSizes(formats[best]))
	format, _, _, err := camera.SetImageFormat(formats[best], uint32(size.X), uint32(size.Y))
	if err == nil {
		err = camera.SetBufferCount(buffers)
	}
	if err == nil {
		err = camera.StartStreaming()
	}
	if err != nil {
		return fmt.Errorf("it does not start: %w; end any program that has it, or give the URL at which that program serves it", err)
	}
	decode := Decode
	if format == yuyv {
		decode = func(data []byte) (image.Image, error) { return decodeYUYV(data, size) }
	}
	for queued := map[uint32]time.Duration{}; ctx.Err() == nil; {
		var data []byte
		var buffer uint32
		if err = camera.WaitForFrame(1); err == nil {
			data, buffer, err = camera.GetFrame()
		}
		if errors.As(err, new(*webcam.Timeout)) || errors.Is(err, unix.EAGAIN) {
			continue
		}
		if err == nil {
			if after, again := queued[buffer]; again && len(data) > 0 {
				deliver(arrival{slices.Clone(data), decode, after})
			}
			queued[buffer] = now()
			err = camera.ReleaseFrame(buffer)
		}
		if err != nil {
			return fmt.Errorf("it has stopped: %w; check its cable", err)
		}
	}
	return ctx.Err()
}

func nearestSize(sizes []webcam.FrameSize) image.Point {
	within := func(wanted, least, most, step uint32) int {
		steps := (min(max(wanted, least), most) - least) / max(step, 1)
		return int(least + steps*max(step, 1))
	}
	nearest, leastOff := image.Pt(wantedWidth, wantedHeight), math.Inf(1)
	for _, s := range sizes {
		size := image.Pt(within(wantedWidth, s.MinWidth, s.MaxWidth, s.StepWidth), within(wantedHeight, s.MinHeight, s.MaxHeight, s.StepHeight))
		if off := math.Abs(math.Log(float64(size.X)/wantedWidth)) + math.Abs(math.Log(float64(size.Y)/wantedHeight)); off < leastOff {
			nearest, leastOff = size, off
		}
	}
	return nearest
}

// decodeYUYV also widens video's range of values, which starts at 16, to a JPEG's.
func decodeYUYV(data []byte, size image.Point) (image.Image, error) {
	if len(data) != 2*size.X*size.Y || size.X%2 != 0 {
		return nil, fmt.Errorf("a frame of %d by %d came with %d bytes; check its cable", size.X, size.Y, len(data))
	}
	var luma, chroma [256]uint8
	for i := range 256 {
		luma[i], chroma[i] = uint8(min(max((i-16)*255/219, 0), 255)), uint8(min(max((i-128)*255/224+128, 0), 255))
	}
	picture := image.NewYCbCr(image.Rectangle{Max: size}, image.YCbCrSubsampleRatio422)
	for i := range picture.Cb {
		pair := data[4*i:]
		picture.Y[2*i], picture.Cb[i], picture.Y[2*i+1], picture.Cr[i] = luma[pair[0]], chroma[pair[1]], luma[pair[2]], chroma[pair[3]]
	}
	return picture, nil
}
