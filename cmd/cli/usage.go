package cli

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"hanoibot/configs"
)

// requireValues makes every flag that takes a value refuse a forgotten one, as
// with a shell variable that is not set.
func requireValues(parser *kong.Kong) error {
	return kong.Visit(parser.Model, func(node kong.Visitable, next kong.Next) error {
		if flag, ok := node.(*kong.Flag); ok && !flag.IsBool() {
			flag.Mapper = valueMapper{flag.Mapper}
		}
		return next(nil)
	})
}

// valueMapper looks at a value before the flag's own mapper takes it. A value may
// start with a hyphen, so that a negative number gets its flag's own refusal. A bare
// flag would therefore swallow the next one, which may be --sim.
type valueMapper struct{ kong.Mapper }

var (
	likeAFlag = regexp.MustCompile(`^-[-a-zA-Z]`)
	pathKinds = map[string]string{"FILE": "file", "DIR": "folder"}
)

func (m valueMapper) Decode(ctx *kong.DecodeContext, target reflect.Value) error {
	flag, token := ctx.Value.Flag, ctx.Scan.Peek()
	value, _ := token.Value.(string)
	switch named := pathKinds[flag.PlaceHolder]; {
	case strings.TrimSpace(value) == "" && flag.Required:
		return refuse(fmt.Errorf("--%s has no value; write --%[1]s %s", flag.Name, flag.PlaceHolder))
	case strings.TrimSpace(value) == "":
		return refuse(fmt.Errorf("--%s has no value; write --%[1]s %s, or leave it out", flag.Name, flag.PlaceHolder))
	case named != "" && strings.HasPrefix(value, "-"):
		return refuse(fmt.Errorf("--%s needs a %s's name, and got %s; write ./%[3]s if that is the name", flag.Name, named, value))
	case token.Type == kong.UntypedToken && likeAFlag.MatchString(value):
		return refuse(fmt.Errorf("--%s has no value before %s; write --%[1]s %[3]s, or join the two with = if that is the value", flag.Name, value, flag.PlaceHolder))
	}
	return m.Mapper.Decode(ctx, target)
}

// refuseUsage answers a command line that did not parse.
func refuseUsage(err *kong.ParseError) error {
	if slices.ContainsFunc(err.Context.Path, func(step *kong.Path) bool { return step.Flag != nil && step.Flag.Name == "help" }) {
		return err.Context.PrintUsage(false)
	}
	if refusal, ok := errors.AsType[badInputError](err); ok {
		return refusal // It has its remedy.
	}
	return refuse(fmt.Errorf("%w; %s", err, usageRemedy(err.Context)))
}

// usageRemedy guesses what was meant by the word at which the parser stopped.
func usageRemedy(parsed *kong.Context) string {
	const help = "see hanoi --help"
	rest := parsed.Path[len(parsed.Path)-1].Remainder()
	if parsed.Error == nil || parsed.Selected() == nil || len(rest) == 0 || strings.HasPrefix(rest[0], "-") {
		return help
	}
	word := rest[0]
	switch _, err := os.Stat(word); {
	case err == nil || strings.HasSuffix(word, ".toml") || slices.Contains(configs.Presets(), word):
		return "to choose a rig, write -c " + word
	case strings.Contains(word, ":"):
		return `put a position in quotes, as in --from "A:3 B:2,1"`
	case word != "" && strings.Trim(word, "0123456789") == "":
		return "for the number of discs, write -n " + word
	}
	return help
}
