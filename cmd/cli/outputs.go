package cli

import (
	"regexp"

	"hanoibot/configs/rigedit"
	"hanoibot/internal/files"
)

// The kinds of file that the commands write. Each replaces only its own kind.
var (
	traceKind    = files.Kind{Name: "a trace", Matches: regexp.MustCompile(`^t_s,x_mm,y_mm,z_mm,`).Match}
	filmKind     = files.Kind{Name: "a GIF film", Matches: regexp.MustCompile(`^GIF89a`).Match}
	svgKind      = files.Kind{Name: "an SVG picture", Matches: regexp.MustCompile(`^(\s|<[?!][^>]*>)*<svg\b`).Match}
	rigKind      = files.Kind{Name: "a rig", Matches: rigedit.IsRig}
	handoverKind = files.Kind{Name: "a handover", Matches: func(text []byte) bool {
		_, ok := parseHandover(text)
		return ok
	}}
)

// AfterApply is called by kong, before any question is asked.
func (c *initCommand) AfterApply() error {
	if err := files.CheckOutput(c.File, rigKind, ""); err != nil {
		return refuse(err)
	}
	return nil
}
