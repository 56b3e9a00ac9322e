// Hanoi makes a robot solve the Tower of Hanoi.
package main

import "hanoibot/cmd/cli"

func main() { cli.Main() }
