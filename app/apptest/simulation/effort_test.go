//go:build !soak

package simulation_test

const (
	effort = 1
	seed   = "1"
)
