package cli

import (
	"bytes"
	"encoding/base64"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"hanoibot/cmd/hanoi/builtin"
	"hanoibot/configs"
	"hanoibot/internal/control/journal"
	"hanoibot/internal/rigtest"
)

func saveFile(t *testing.T, name string, text []byte) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAHandoverKeepsANamelessRigsIdentityAndItsStateFolder(t *testing.T) {
	con := &console{backends: builtin.Backends(), out: io.Discard, errs: io.Discard}
	text := regexp.MustCompile(`(?m)^name = .*$`).ReplaceAll(rigtest.Must(configs.PresetText("grbl")), nil)
	flags := machineFlags{rigFlag: rigFlag{saveFile(t, "mine.toml", text)}, State: t.TempDir()}
	running := rigtest.Must(loadRig(con, flags.Rig))
	c := releaseCommand{Handover: filepath.Join(t.TempDir(), "handover")}
	for range 2 { // The second replaces the first.
		if err := writeHandover(&console{backends: builtin.Backends()}, c.Handover, flags, running); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Remove(flags.Rig); err != nil {
		t.Fatal(err)
	}
	got, want := journal.Identify(rigtest.Must(c.rig(con)), false), journal.Identify(running, false)
	if got != want || got.Name != "mine.toml" || c.State != flags.State || c.Sim {
		t.Errorf("release has %v and %+v, want %v and %+v", got, c.machineFlags, want, flags)
	}
}

func TestAHandoverRefusesAnotherRigAndSparesAnotherFile(t *testing.T) {
	text := rigtest.Must(configs.PresetText("grbl"))
	flags := machineFlags{rigFlag: rigFlag{saveFile(t, "mine.toml", text)}}
	running := rigtest.Preset(flags.Rig)
	rigtest.WantError(t, writeHandover(&console{backends: builtin.Backends()}, flags.Rig, flags, running), "is not a handover", "choose another name")
	if !bytes.Equal(rigtest.Must(os.ReadFile(flags.Rig)), text) {
		t.Error("the rig's file was overwritten")
	}
	rigtest.WantError(t, writeHandover(&console{backends: builtin.Backends()}, t.TempDir(), flags, running), "is not a handover")
	for _, path := range []string{os.DevNull, saveFile(t, "empty", nil)} {
		if err := writeHandover(&console{backends: builtin.Backends()}, path, flags, running); err != nil {
			t.Error(err)
		}
	}
	rigtest.WantError(t, writeHandover(&console{backends: builtin.Backends()}, filepath.Join(t.TempDir(), "no", "folder"), flags, running), "can be written")
	running.Driver.Port = "before the edit"
	rigtest.WantError(t, writeHandover(&console{backends: builtin.Backends()}, filepath.Join(t.TempDir(), "handover"), flags, running), "does not read the same twice")
}

// An upgrade leaves the show running, so a later release meets version 1.0's handover.
func TestReleaseTakesAHandoverOfVersion1(t *testing.T) {
	text := regexp.MustCompile(`(?m)^port = .*$`).ReplaceAll(
		rigtest.Must(os.ReadFile("testdata/stored/1.0/rigs/grbl.toml")), []byte(`port = "/no/such/port"`))
	path := saveFile(t, "handover", []byte(`{"source":"mine.toml","text":"`+base64.StdEncoding.EncodeToString(text)+`","sim":true,"state":"/state"}`))
	if state := rigtest.Must(readHandover(path)).State; state != "/state" {
		t.Errorf("the state folder is %q", state)
	}
	for _, c := range []struct {
		args   []string
		status int
		want   string
	}{
		{[]string{path}, exitDone, "simulated: the tool and the motors are off"},
		{[]string{path, "-c", "desk"}, exitBadInput, "leave out --rig"},
		{[]string{path, "--sim"}, exitBadInput, "leave out"},
		{[]string{path, "--sim-rig", "desk"}, exitBadInput, "leave out --sim-rig"},
		{nil, exitBadInput, "--handover has no value"},
		{[]string{path + ".missing"}, exitBadInput, "give -c instead"},
	} {
		var said strings.Builder
		status := execute(append([]string{"release", "--handover"}, c.args...), &console{backends: builtin.Backends(), out: &said, errs: &said})
		if status != c.status || !strings.Contains(said.String(), c.want) {
			t.Errorf("%q: status %d and %q, want %d and %q", c.args, status, &said, c.status, c.want)
		}
	}
}
