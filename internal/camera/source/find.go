package source

import (
	"io/fs"
	"path"
	"strings"

	"hanoibot/configs"
)

// Found is a camera that is plugged in.
type Found struct {
	// Name is what its maker calls it, and Source what a rig does.
	Name, Source string
}

// Find lists the cameras in a Linux computer's file system, given from its root. It opens none.
func Find(computer fs.FS) []Found {
	// The numbers of devices change from one start to the next, and these names do not.
	lasting := map[string]string{}
	links, _ := fs.Glob(computer, "dev/v4l/by-id/*")
	for _, link := range links {
		target, _ := fs.ReadLink(computer, link)
		lasting[path.Base(target)] = link
	}
	var found []Found
	hasPiCamera := false
	nodes, _ := fs.Glob(computer, "sys/class/video4linux/video*")
	for _, node := range nodes {
		read := func(file string) string {
			text, _ := fs.ReadFile(computer, path.Join(node, file))
			return strings.TrimSpace(string(text))
		}
		bus, _ := fs.ReadLink(computer, path.Join(node, "device/subsystem"))
		switch name, device := read("name"), path.Base(node); {
		case strings.HasPrefix(name, "unicam") || strings.HasPrefix(name, "rp1-cfe"):
			hasPiCamera = true // These receivers appear only once a sensor has answered.
		case read("index") != "0": // A webcam's later nodes carry metadata.
		case lasting[device] != "":
			found = append(found, Found{name, "/" + lasting[device]})
		case path.Base(bus) == "usb": // A Pi's codecs are on no such bus.
			found = append(found, Found{name, "/dev/" + device})
		}
	}
	if hasPiCamera {
		found = append(found, Found{"the Pi's own camera", configs.PiCamera})
	}
	return found
}
