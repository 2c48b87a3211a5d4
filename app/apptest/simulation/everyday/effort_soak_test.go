//go:build soak

package everyday_test

import "math/rand/v2"

const (
	histories = 100
	episodes  = 200
)

func firstSeed() uint64 { return rand.Uint64N(1_000_000_000) }
