package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hanoibot/internal/rigtest"
)

var root = rigtest.Must(filepath.Abs("../.."))

type page struct{ name, text string }

func pages() []page {
	var all []page
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md", "cmd/cli/testdata/stored/*.md"} {
		for _, path := range rigtest.Must(filepath.Glob(filepath.Join(root, pattern))) {
			text := strings.ReplaceAll(string(rigtest.Must(os.ReadFile(path))), "\r\n", "\n")
			all = append(all, page{filepath.ToSlash(rigtest.Must(filepath.Rel(root, path))), text})
		}
	}
	return all
}

var (
	block   = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")
	link    = regexp.MustCompile(`(?:\]\(|src=")([^)"\s]+)`)
	heading = regexp.MustCompile(`(?m)^#+ (.+)$`)
	// GitHub leaves these out of a heading's anchor.
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

func (p page) prose() string { return block.ReplaceAllString(p.text, "") }

func (p page) hasAnchor(anchor string) bool {
	return slices.ContainsFunc(heading.FindAllStringSubmatch(p.prose(), -1), func(match []string) bool {
		return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-") == anchor
	})
}

func TestLinksLeadSomewhere(t *testing.T) {
	all := pages()
	for _, p := range all {
		for _, match := range link.FindAllStringSubmatch(p.prose(), -1) {
			if strings.Contains(match[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(match[1], "#")
			target := p.name
			if file != "" {
				target = filepath.ToSlash(filepath.Join(filepath.Dir(p.name), file))
			}
			if _, err := os.Stat(filepath.Join(root, target)); err != nil {
				t.Errorf("%s: %v", p.name, err)
			} else if anchor != "" && !slices.ContainsFunc(all, func(q page) bool { return q.name == target && q.hasAnchor(anchor) }) {
				t.Errorf("%s: %s has no heading for #%s", p.name, target, anchor)
			}
		}
	}
}

func TestTheReadmeLeadsToEveryPage(t *testing.T) {
	readme := string(rigtest.Must(os.ReadFile(filepath.Join(root, "README.md"))))
	for _, p := range pages() {
		if strings.HasPrefix(p.name, "docs/") && !strings.Contains(readme, "("+p.name+")") {
			t.Errorf("the README has no link to %s", p.name)
		}
	}
}

// A reader types each command on reaching it, and -n 3 sends the tool down to the top of three
// discs, whatever stands on the peg.
func TestGuideLaysOutThreeDiscsBeforeItRunsThem(t *testing.T) {
	guide := rigtest.Must(os.ReadFile(filepath.Join(root, "docs/first-solve.md")))
	before, _, found := strings.Cut(string(guide), "hanoi run -c rig.toml -n 3")
	if !found {
		t.Fatal("the guide has no run of three discs")
	}
	if !strings.Contains(before, "three smallest discs") {
		t.Error("the guide runs three discs before it says to take the others off")
	}
}
