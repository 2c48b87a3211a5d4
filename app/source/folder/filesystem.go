package folder

import (
	"fmt"
	"os"
	"syscall"
)

func fileSystemOf(folder *os.File) (string, error) {
	var stat syscall.Statfs_t
	if err := syscall.Fstatfs(int(folder.Fd()), &stat); err != nil {
		return "", &os.PathError{Op: "statfs", Path: folder.Name(), Err: err}
	}
	return fmt.Sprintf("%x", uint32(stat.Type)), nil //nolint:gosec // the type is 32 bits, whatever holds it
}
