package hardware

// Loom is the cables from a G-code board to its machine, of which a
// rig says nothing. Each array goes by the board's sockets X, Y and Z.
type Loom struct {
	// Motors and Switches give the axis that each socket's cable leads to.
	Motors, Switches [3]int
	// Inverted says that a switch is wired to its other contact.
	Inverted [3]bool
}

func straightLoom() Loom { return Loom{Motors: [3]int{0, 1, 2}, Switches: [3]int{0, 1, 2}} }
