package hardware

// Cables lead from a G-code board to its machine, and a rig says
// nothing of them. Each array goes by the board's sockets X, Y and Z.
type Cables struct {
	// Motors and Switches give the axis that each socket's cable leads to.
	Motors, Switches [3]int
	// Inverted says that a switch is wired to its other contact.
	Inverted [3]bool
}
