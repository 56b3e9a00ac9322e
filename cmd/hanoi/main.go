// Hanoi makes a robot solve the Tower of Hanoi.
package main

import (
	"hanoibot/cmd/cli"
	"hanoibot/cmd/hanoi/builtin"
)

func main() { cli.Main(builtin.Backends()...) }
