// Package soak kills the real binary under load, and fills its disk.
//
//	go test -tags soak -timeout 0 -v ./e2e/soak
//
// The flags -kills and -seed set the number and the moments of the kills.
package soak
