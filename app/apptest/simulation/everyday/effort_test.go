//go:build !soak

package everyday_test

const (
	histories = 3
	episodes  = 70
)

func firstSeed() uint64 { return 1 }
