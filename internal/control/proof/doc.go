// Package proof holds only tests. They run the real controller, drivers and
// journal against chosen faults, and faults that are drawn from a seed, on the virtual clock.
//
// A seed makes a story: a rig, a run of up to seven moves, and an operator who
// sees it through. Each start of the program in it is a life.
package proof
