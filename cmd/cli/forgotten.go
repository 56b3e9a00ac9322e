package cli

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// checkValues refuses a flag whose value was forgotten, as with a shell variable that
// is not set. The parser lets a value start with a hyphen, so that a negative number gets
// its flag's own refusal. A bare flag would therefore swallow the next one, which may be
// --sim. This reads the words first, since the parser keeps only a repeated flag's last value.
func checkValues(program *kong.Application, args []string) error {
	command := slices.IndexFunc(program.Children, func(command *kong.Node) bool { return command.Name == args[0] })
	if command < 0 {
		return nil
	}
	for rest := args[1:]; len(rest) > 0 && !slices.Contains([]string{"--", "--help", "-h"}, rest[0]); {
		flag, value, joined := valueFlag(program.Children[command].Flags, rest[0])
		if rest = rest[1:]; flag == nil {
			continue
		}
		if !joined && len(rest) > 0 {
			value, rest = rest[0], rest[1:]
		}
		switch named := pathKinds[flag.PlaceHolder]; {
		case strings.TrimSpace(value) == "" && emptyPassesForAbsent(flag):
			return fmt.Errorf("--%s has no value; write --%[1]s %s, or leave it out", flag.Name, flag.PlaceHolder)
		case named != "" && strings.HasPrefix(value, "-"):
			return fmt.Errorf("--%s needs a %s's name, and got %s; write ./%[3]s if that is the name", flag.Name, named, value)
		case !joined && likeAFlag.MatchString(value):
			return fmt.Errorf("--%s has no value before %s; write --%[1]s %[3]s, or join the two with = if that is the value", flag.Name, value, flag.PlaceHolder)
		}
	}
	return nil
}

var (
	likeAFlag = regexp.MustCompile(`^-[-a-zA-Z]`)
	pathKinds = map[string]string{"FILE": "file", "DIR": "folder"}
)

// valueFlag finds the flag with a value that a word names, as in --discs, --discs=3,
// -n, -n3 or -yn3. It is nil for any other word.
func valueFlag(flags []*kong.Flag, word string) (flag *kong.Flag, value string, joined bool) {
	var switches strings.Builder
	for _, flag := range flags {
		if flag.IsBool() && flag.Short != 0 {
			switches.WriteRune(flag.Short)
		}
	}
	letters, hyphenated := strings.CutPrefix(word, "-")
	letters = strings.TrimLeft(letters, switches.String())
	for _, flag := range flags {
		if flag.IsBool() {
			continue
		}
		if name, value, joined := strings.Cut(word, "="); name == "--"+flag.Name {
			return flag, value, joined
		}
		if value, found := strings.CutPrefix(letters, string(flag.Short)); found && hyphenated {
			return flag, value, value != ""
		}
	}
	return nil, "", false
}

// emptyPassesForAbsent says whether a command cannot tell this flag, left empty, from one that was
// not given. With a pointer, a default or a required flag it can, and refuses with its own remedy.
func emptyPassesForAbsent(flag *kong.Flag) bool {
	return flag.Target.Kind() != reflect.Pointer && !flag.HasDefault && !flag.Required
}
