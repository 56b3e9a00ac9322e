// Package checked holds only tests. They draw rigs at random for every back end,
// and demand that each one which passes "hanoi check" solves on its emulators.
package checked
