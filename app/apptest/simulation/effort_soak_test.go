//go:build soak

package simulation_test

const (
	effort = 30
	seed   = "0" // a new one each time; a failure prints it
)
