package cli

import (
	"runtime/debug"
	"testing"
)

func TestTheCommitThatGoRecorded(t *testing.T) {
	for want, settings := range map[string][]debug.BuildSetting{
		"":                 {{Key: "vcs.modified", Value: "true"}},
		"abc123":           {{Key: "vcs.revision", Value: "abc123"}, {Key: "vcs.modified", Value: "false"}},
		"abc123, modified": {{Key: "vcs.modified", Value: "true"}, {Key: "vcs.revision", Value: "abc123"}},
	} {
		if got := recordedCommit(settings); got != want {
			t.Errorf("%v gives %q, want %q", settings, got, want)
		}
	}
}
