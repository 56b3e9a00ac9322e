package configs_test

import (
	"strings"
	"testing"

	"hanoibot/configs"
)

func TestCameraSource(t *testing.T) {
	desk, _ := configs.PresetText("desk")
	for _, tc := range []struct{ line, shown, refusal string }{
		{line: `camera.source = "/dev/v4l/by-id/usb-046d_C270-video-index0"`, shown: "/dev/v4l/by-id/usb-046d_C270-video-index0"},
		{line: `camera.source = "rpicam"`, shown: "rpicam"},
		{line: `camera.source = "https://me:secret@cam.example:8080/shot.jpg?pwd=secret"`, shown: "https://cam.example:8080/shot.jpg"},
		{line: `camera.source = "http://me:secret%40%2F@cam.example/"`, shown: "http://cam.example/"},
		{line: `camera.source = "http://me:12/secret@cam.example/"`, refusal: "not a sound URL"},
		{line: `camera.source = "http://me:secret%@cam.example/"`, refusal: "not a sound URL"},
		{line: `camera.source = "http:///snapshot"`, refusal: "not a sound URL"},
		{line: `camera.source = "rtsp://me:secret@cam.example/"`, refusal: "only http and https"},
		{line: `camera.source = "me:secret@cam.example/snapshot"`, refusal: "names no camera"},
		{line: `camera.source = "ffmpeg -i /dev/video0 -f mjpeg -"`, refusal: "names no camera"},
		{line: `camera.source = "/dev/../usr/bin/rpicam-vid"`, refusal: "names no camera"},
		{line: `camera.source = ""`, refusal: "camera.source"},
		{line: `camera = {}`, refusal: "camera.source"},
		{line: `camera = "http://me:secret@cam.example/"`, refusal: "camera"},
		{line: `camera.url = "http://me:secret@cam.example/"`, refusal: "camera.url"},
		{line: `camera.source = http://me:secret@cam.example/`, refusal: "r:1"},
		{line: `camera.source = “http://me:secret@cam.example/”`, refusal: "r:1"},
		{line: `camera.source = "http://me:secret\t@cam.example/"`, refusal: "camera.source"},
	} {
		rig, err := configs.Parse("r", append([]byte(tc.line+"\n"), desk...))
		switch {
		case tc.refusal == "" && (err != nil || rig.Camera.String() != tc.shown || rig.Validate() != nil):
			t.Errorf("%s: %+v, %v; want %s", tc.line, rig, err, tc.shown)
		case tc.refusal != "" && (err == nil || !strings.Contains(err.Error(), tc.refusal) || strings.Contains(err.Error(), "secret")):
			t.Errorf("%s: %v; want %q, and no password", tc.line, err, tc.refusal)
		}
	}
}
