package source

import (
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"
)

func TestFindListsOnlyCameras(t *testing.T) {
	computer := fstest.MapFS{
		"dev/v4l/by-id/usb-C270-video-index0": {Mode: fs.ModeSymlink, Data: []byte("../../video2")},
		"dev/v4l/by-id/usb-C270-video-index1": {Mode: fs.ModeSymlink, Data: []byte("../../video3")},
	}
	for node, is := range map[string][3]string{
		"video0":  {"unicam-image", "0", "platform"},
		"video1":  {"unicam-embedded", "1", "platform"},
		"video2":  {"C270", "0", "usb"},
		"video3":  {"C270", "1", "usb"},
		"video4":  {"its twin", "0", "usb"},
		"video10": {"bcm2835-codec-decode", "0", "platform"},
	} {
		folder := "sys/class/video4linux/" + node
		computer[folder+"/name"] = &fstest.MapFile{Data: []byte(is[0] + "\n")}
		computer[folder+"/index"] = &fstest.MapFile{Data: []byte(is[1] + "\n")}
		computer[folder+"/device/subsystem"] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte("../../../bus/" + is[2])}
	}
	want := []Found{{"C270", "/dev/v4l/by-id/usb-C270-video-index0"}, {"its twin", "/dev/video4"}, {"the Pi's own camera", "rpicam"}}
	if got := Find(computer); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
