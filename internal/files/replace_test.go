//go:build unix

package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, path, content string, mode fs.FileMode) {
	t.Helper()
	got, err := os.ReadFile(path)
	must(t, err)
	info, err := os.Lstat(path)
	must(t, err)
	if string(got) != content || info.Mode() != mode {
		t.Errorf("%s holds %q with mode %v, want %q with %v", path, got, info.Mode(), content, mode)
	}
}

func TestReplaceKeepsTheModeAndFollowsNoLink(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	must(t, Replace(file, []byte("first"), 0o600))
	expect(t, file, "first", 0o600)
	must(t, os.Chmod(file, 0o640))
	must(t, Replace(file, []byte("second"), 0o600))
	must(t, os.Symlink(file, link))
	must(t, Replace(link, []byte("third"), 0o600))
	expect(t, file, "second", 0o640)
	expect(t, link, "third", 0o600)
}

func TestFailedReplaceLeavesNothingBehind(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "taken"), 0o700))
	if Replace(filepath.Join(dir, "taken"), []byte("text"), 0o600) == nil {
		t.Error("a folder was replaced")
	}
	if left, _ := os.ReadDir(dir); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}
}
