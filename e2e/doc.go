// Package e2e tests the real binary beside real programs. The build tags e2e,
// soak and bench turn its tests on; see the Makefile.
package e2e
