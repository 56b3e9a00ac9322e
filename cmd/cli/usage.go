package cli

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"hanoibot/configs"
)

var unexpectedArgument = regexp.MustCompile(`^unexpected argument ([^\s,]+)`)

// usageRemedy guesses what was meant by a command line that did not parse.
func usageRemedy(parseErr error, args []string) string {
	const help = "see hanoi --help"
	match := unexpectedArgument.FindStringSubmatch(parseErr.Error())
	if match == nil || match[1] == args[0] {
		return help
	}
	word := match[1]
	switch _, err := os.Stat(word); {
	case err == nil || strings.HasSuffix(word, ".toml") || slices.Contains(configs.Presets(), word):
		return "to choose a rig, write -c " + word
	case strings.Contains(word, ":"):
		return `put a position in quotes, as in --from "A:3 B:2,1"`
	case strings.Trim(word, "0123456789") == "":
		return "for the number of discs, write -n " + word
	}
	return help
}
