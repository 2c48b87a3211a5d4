//go:build soak

package soak

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"zaehlwerk/e2e/harness"
)

const (
	diskSize = 16 << 20
	// insideVariable marks the process that has mounts of its own.
	insideVariable = "ZAEHLWERK_SOAK_NAMESPACE"
)

// disk is a small file system in memory.
type disk struct {
	t    *testing.T
	path string
}

// onSmallDisk runs the test again in a process with its own user and mount
// namespaces. So it needs no root, and its mount is gone however it ends.
func onSmallDisk(t *testing.T, test func(disk)) {
	if os.Getenv(insideVariable) == "" {
		cmd := exec.Command(os.Args[0], "-test.v", "-test.timeout=10m", "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), insideVariable+"=1")
		cmd.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags: syscall.CLONE_NEWUSER, Unshareflags: syscall.CLONE_NEWNS,
			UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
		}
		said, err := cmd.CombinedOutput()
		t.Logf("%s", said)
		if err != nil {
			t.Fatalf("in a namespace of its own, which the system must allow (try unshare -rm true): %v", err)
		}
		return
	}
	d := disk{t, t.TempDir()}
	harness.Check(t, syscall.Mount("tmpfs", d.path, "tmpfs", 0, fmt.Sprint("size=", diskSize)))
	t.Cleanup(func() { harness.Check(t, syscall.Unmount(d.path, syscall.MNT_DETACH)) })
	test(d)
}

func (d disk) data() string { return filepath.Join(d.path, "data") }

func (d disk) ballast() string { return filepath.Join(d.path, "ballast") }

// fill takes all the room that is left.
func (d disk) fill() {
	d.t.Helper()
	if err := os.WriteFile(d.ballast(), make([]byte, diskSize+1), 0o600); !errors.Is(err, syscall.ENOSPC) {
		d.t.Fatalf("the disk did not fill up: %v", err)
	}
}

func (d disk) free() { harness.Check(d.t, os.Remove(d.ballast())) }
