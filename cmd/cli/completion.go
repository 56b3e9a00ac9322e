package cli

import (
	"github.com/alecthomas/kong"

	"hanoibot/cmd/cli/completion"
	"hanoibot/configs"
	"hanoibot/internal/setup/starter"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"One of ${enum}."`
}

func (c *completionCommand) Run(con *console, parsed *kong.Context) error {
	presets, pegs := configs.Presets(), []string{"A", "B", "C"}
	return completion.Write(con.out, c.Shell, parsed.Model, map[string]completion.Values{
		"RIG":          {Words: presets, Files: true},
		"FILE":         {Files: true},
		"DIR":          {Folders: true},
		"WHERE":        {Words: pegs},
		"rigs name":    {Words: presets},
		"init file":    {Files: true},
		"init machine": {Words: presets},
		"init tool":    {Words: starter.Tools},
		"init set":     {Words: starter.Sets},
	})
}
