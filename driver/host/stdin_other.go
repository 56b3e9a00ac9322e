//go:build !linux

package host

// Only on Linux does periph open anything as it starts.
func keepingStdin(start func() error) error { return start() }
