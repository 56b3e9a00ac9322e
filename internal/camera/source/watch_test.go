package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

const ms = time.Millisecond

func stopwatch() func() time.Duration {
	start := time.Now()
	return func() time.Duration { return time.Since(start) }
}

// exposedAt is a frame whose width is the time of its exposure, in hundredths of a second, plus one.
func exposedAt(t time.Duration) []byte {
	return jpegOf(image.NewGray(image.Rect(0, 0, int(t/(10*ms))+1, 1)))
}

// checkTimes watches a source for a while. No frame may be older than it claims, and the last must be recent.
func checkTimes(t *testing.T, s Source, now func() time.Duration, until, mostLag time.Duration) {
	t.Helper()
	var frames []Frame
	var err error
	for now() < until {
		time.Sleep(time.Second)
		frames, err = s.Since(unknown)
		for i, frame := range frames {
			picture, err := frame.Picture()
			if err != nil {
				t.Fatal(err)
			}
			if exposed := time.Duration(picture.Bounds().Dx()) * 10 * ms; frame.Taken > exposed || i > 0 && frame.Taken < frames[i-1].Taken {
				t.Fatalf("at %v, a frame of %v is said to be from %v or later", now(), exposed, frame.Taken)
			}
		}
	}
	if mostLag == 0 {
		return
	}
	if frames, _ = s.Since(now() - mostLag); len(frames) == 0 {
		t.Fatalf("no frame of the last %v: %v", mostLag, err)
	}
}

// handler answers in place of a network, on the test's own clock.
type handler func(ctx context.Context, header http.Header) (write func(io.Writer))

func (h handler) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := request.Context().Err(); err != nil {
		return nil, err
	}
	header := http.Header{}
	write := h(request.Context(), header)
	if write == nil {
		return nil, errors.New("connection refused")
	}
	body, w := io.Pipe()
	stop := context.AfterFunc(request.Context(), func() { _ = w.CloseWithError(context.Canceled) })
	go func() { write(w); _ = w.Close(); stop() }()
	return &http.Response{StatusCode: http.StatusOK, Header: header, Body: body, ContentLength: -1}, nil
}

func watchHandler(t *testing.T, now func() time.Duration, h handler) Source {
	s := watch("c", feed{server{"http://camera.invalid/", &http.Client{Transport: h}}.read, serverDelay, 0}, now)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func sending(data []byte) func(io.Writer) { return func(w io.Writer) { _, _ = w.Write(data) } }

func TestASnapshotIsNeverOlderThanItClaims(t *testing.T) {
	for _, tc := range []struct {
		name                       string
		period, age, slow, mostLag time.Duration
		statesAge                  bool
	}{
		{name: "live", period: 30 * ms, age: 100 * ms, mostLag: 500 * ms},
		{name: "cached for a second", period: time.Second, mostLag: 2500 * ms},
		{name: "a second in the making", period: time.Second, age: time.Second, mostLag: 2500 * ms},
		{name: "slow to send", period: 30 * ms, slow: 800 * ms, mostLag: 2800 * ms},
		{name: "late, and says so", period: 30 * ms, age: time.Second, statesAge: true, mostLag: 1500 * ms},
	} {
		t.Run(tc.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				now := stopwatch()
				time.Sleep(2500 * ms)
				s := watchHandler(t, now, func(ctx context.Context, header http.Header) func(io.Writer) {
					exposed := (now() - tc.age).Truncate(tc.period)
					if tc.statesAge {
						header.Set("X-UStreamer-Grab-Timestamp", fmt.Sprint(exposed.Seconds()))
						header.Set("X-UStreamer-Send-Timestamp", fmt.Sprint(now().Seconds()))
					}
					sleep(ctx, tc.slow)
					return sending(exposedAt(exposed))
				})
				checkTimes(t, s, now, 7*time.Second, tc.mostLag)
			})
		})
	}
}

func TestAQueuedFrameIsNeverOlderThanItClaims(t *testing.T) {
	const period = 100 * ms
	for _, tc := range []struct {
		name string
		// sent is when a frame leaves, from the start of the connection, and drip how long it then takes.
		sent    func(exposed time.Duration) time.Duration
		drip    time.Duration
		stamped bool
		mostLag time.Duration
	}{
		{name: "live", sent: func(e time.Duration) time.Duration { return e + 2*time.Second }, mostLag: 500 * ms},
		{name: "old frames first", sent: func(e time.Duration) time.Duration { return e }, mostLag: 500 * ms},
		{name: "a stall", mostLag: 500 * ms, sent: func(e time.Duration) time.Duration {
			if e > 3*time.Second {
				return max(e, 5*time.Second)
			}
			return e
		}},
		{name: "a full link", sent: func(e time.Duration) time.Duration { return e }, drip: 2 * period},
		{name: "falling behind, with timestamps", stamped: true, sent: func(e time.Duration) time.Duration { return 2*e + 2*time.Second }},
	} {
		t.Run(tc.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				now := stopwatch()
				time.Sleep(2 * time.Second)
				s := watchHandler(t, now, func(ctx context.Context, header http.Header) func(io.Writer) {
					header.Set("Content-Type", "multipart/x-mixed-replace;boundary=b")
					// The first two seconds' frames are from before the connection, unless they are sent as late as that.
					shift := tc.sent(0)
					return func(w io.Writer) {
						for e := time.Duration(0); ctx.Err() == nil; e += period {
							sleep(ctx, tc.sent(e)-now())
							part := "\r\n--b\r\n"
							if tc.stamped {
								part += fmt.Sprintf("X-Timestamp: %.6f\r\n", 1e9+e.Seconds())
							}
							data := append([]byte(part+"\r\n"), exposedAt(e+shift)...)
							for i := range 10 {
								sleep(ctx, tc.drip/10)
								_, _ = w.Write(data[i*len(data)/10 : (i+1)*len(data)/10])
							}
						}
					}
				})
				checkTimes(t, s, now, 9*time.Second, tc.mostLag)
				if _, err := s.Since(now()); tc.drip > 0 && !errors.Is(err, errSlow) {
					t.Errorf("got %v, want %v", err, errSlow)
				}
			})
		})
	}
}

type endless byte

func (b endless) Read(p []byte) (int, error) {
	return copy(p, bytes.Repeat([]byte{byte(b)}, len(p))), nil
}

func TestAFaultyCameraSaysWhyAndComesBack(t *testing.T) {
	var still bytes.Buffer
	_ = png.Encode(&still, image.NewPaletted(image.Rect(0, 0, 1, 1), color.Palette{color.Black}))
	flood := func(kind, start string) handler {
		return func(_ context.Context, header http.Header) func(io.Writer) {
			header.Set("Content-Type", kind)
			return func(w io.Writer) { _, _ = io.Copy(w, io.MultiReader(strings.NewReader(start), endless('x'))) }
		}
	}
	for want, tc := range map[string]struct {
		within time.Duration
		fault  handler
	}{
		"cannot be reached": {100 * ms, func(context.Context, http.Header) func(io.Writer) { return nil }},
		"never changes":     {patience + 200*ms, func(context.Context, http.Header) func(io.Writer) { return sending(still.Bytes()) }},
		"sends no frames": {patience + 100*ms, func(ctx context.Context, _ http.Header) func(io.Writer) {
			return func(io.Writer) { <-ctx.Done() }
		}},
		"no signal": {100 * ms, func(_ context.Context, header http.Header) func(io.Writer) {
			header.Set("X-UStreamer-Online", "false")
			return sending(still.Bytes())
		}},
		"not of a page":        {100 * ms, flood("text/html", "<html>")},
		"larger than":          {100 * ms, flood("image/jpeg", jpegStart)},
		"without a whole JPEG": {100 * ms, flood("multipart/x-mixed-replace", jpegStart)},
	} {
		t.Run(want, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				now := stopwatch()
				var faulty atomic.Bool
				s := watchHandler(t, now, func(ctx context.Context, header http.Header) func(io.Writer) {
					if faulty.Load() {
						return tc.fault(ctx, header)
					}
					return sending(exposedAt(now()))
				})
				checkTimes(t, s, now, time.Second, 500*ms)
				if frames, err := s.Since(now()); frames != nil || err != nil {
					t.Fatalf("a frame that is yet to come: %v, %v", frames, err)
				}
				faulty.Store(true)
				broke := now()
				time.Sleep(tc.within)
				if frames, err := s.Since(broke); frames != nil || err == nil || !strings.Contains(err.Error(), want) {
					t.Fatalf("got %v, %v", frames, err)
				}
				faulty.Store(false)
				checkTimes(t, s, now, broke+reopenAfter+2*retryEvery, 500*ms)
			})
		})
	}
}
