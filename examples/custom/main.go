// Custom is the whole hanoi command with one more back end. Try it with
//
//	go run ./examples/custom run --sim -c examples/custom/rig.toml
package main

import (
	"hanoibot/cmd/cli"
	"hanoibot/cmd/hanoi/builtin"
	"hanoibot/configs"
)

func backends() []configs.Backend {
	return append(builtin.Backends(), builtin.Pair(closedLoop, emulator))
}

func main() { cli.Main(backends()...) }
