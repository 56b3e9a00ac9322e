// Package completion writes shell completions from a command line's grammar.
// The scripts stand alone, and never run the program.
package completion

import (
	"embed"
	"io"
	"strings"
	"text/template"

	"github.com/alecthomas/kong"
)

// Values is what to offer for a flag or an argument. Words are free of spaces and quotes.
type Values struct {
	Words          []string
	Files, Folders bool
}

type command struct {
	Name, Help string
	Flags      []flag
	// Argument is nil for a command without one.
	Argument *Values
}

type flag struct {
	Long, Short, Help string
	Repeats           bool
	// Values is nil for a flag that takes no value.
	Values *Values
}

//go:embed *.tmpl
var templates embed.FS

// Write writes the script for bash, zsh or fish. An enum offers its own values.
// Others offer what is listed for their command and name, such as "init file",
// or else for their placeholder, such as "DIR".
func Write(w io.Writer, shell string, grammar *kong.Application, offers map[string]Values) error {
	values := func(node *kong.Node, value *kong.Value) *Values {
		if value.Enum != "" {
			return &Values{Words: value.EnumSlice()}
		}
		if offer, ok := offers[node.Name+" "+value.Name]; ok {
			return &offer
		}
		return new(offers[value.Tag.PlaceHolder])
	}
	describe := func(node *kong.Node) command {
		c := command{Name: node.Name, Help: firstSentence(node.Help)}
		for _, group := range node.AllFlags(true) {
			for _, from := range group {
				f := flag{Long: from.Name, Help: firstSentence(from.Help), Repeats: from.IsSlice()}
				if from.Short != 0 {
					f.Short = string(from.Short)
				}
				if !from.IsBool() {
					f.Values = values(node, from.Value)
				}
				c.Flags = append(c.Flags, f)
			}
		}
		if len(node.Positional) > 0 {
			c.Argument = values(node, node.Positional[0])
		}
		return c
	}
	var commands []command
	for _, node := range grammar.Leaves(true) {
		commands = append(commands, describe(node))
	}
	scripts := template.Must(template.New("").Funcs(template.FuncMap{
		"words": func(words []string) string { return strings.Join(words, " ") },
		// These two make text safe between single quotes.
		"zsh":  strings.NewReplacer(`'`, `'\''`, `\`, `\\`, `[`, `\[`, `]`, `\]`, `:`, `\:`).Replace,
		"fish": strings.NewReplacer(`'`, `\'`, `\`, `\\`).Replace,
	}).ParseFS(templates, "*.tmpl"))
	return scripts.ExecuteTemplate(w, shell+".tmpl", struct {
		Program  command
		Commands []command
	}{describe(grammar.Node), commands})
}

func firstSentence(help string) string {
	sentence, _, _ := strings.Cut(help, ". ")
	return strings.TrimSuffix(sentence, ".")
}
