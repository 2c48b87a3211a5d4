package durable

import (
	"math"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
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

// Writable reports whether this process may change a file, or make files in a folder.
func Writable(path string) bool { return unix.Access(path, unix.W_OK) == nil }

// Scratch makes a private temporary folder. The usual place for those may lie on
// the very disk that has turned read-only, so memory is the second choice.
func Scratch() (string, error) {
	if folder, err := os.MkdirTemp("", "zaehlwerk-"); err == nil {
		return folder, nil
	}
	return os.MkdirTemp("/dev/shm", "zaehlwerk-")
}
