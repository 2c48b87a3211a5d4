package durable

import (
	"math"
	"syscall"
)

// Room returns the free bytes and the size of a folder's disk. One that does
// not tell counts as endless, so that a write gets its try.
func Room(folder string) (free, size int64) {
	var disk syscall.Statfs_t
	if err := syscall.Statfs(folder, &disk); err != nil || disk.Blocks == 0 {
		return math.MaxInt64, math.MaxInt64
	}
	bytes := func(blocks uint64) int64 { return int64(min(float64(blocks)*float64(disk.Bsize), 1<<62)) }
	return bytes(disk.Bavail), bytes(disk.Blocks)
}
