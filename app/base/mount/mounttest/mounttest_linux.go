// Package mounttest gives tests real mounts, without root and without touching the machine's own.
package mounttest

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

// insideVariable marks the process that has mounts of its own.
const insideVariable = "ZAEHLWERK_TEST_NAMESPACE"

// Run runs a top-level test again in a process with its own user and mount
// namespaces, and calls test there. Its mounts are gone however it ends.
// Where the system forbids that, it skips: make test says so, and .ci/run fails.
func Run(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	if os.Getenv(insideVariable) != "" {
		test(t)
		return
	}
	if said, err := exec.CommandContext(t.Context(), "unshare", "-rm", "true").CombinedOutput(); err != nil {
		t.Skipf("no user namespaces here, so only the seam's tests cover this: %v %s", err, said)
	}
	only := "-test.run=^" + regexp.QuoteMeta(t.Name()) + "$"
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.timeout=10m", only)
	cmd.Env = append(os.Environ(), insideVariable+"=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:   syscall.CLONE_NEWUSER,
		Unshareflags: syscall.CLONE_NEWNS,
		UidMappings:  []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings:  []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	output, err := cmd.CombinedOutput()
	t.Logf("%s", output)
	if err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()+" ") {
		t.Fatalf("in a namespace of its own: %v", err)
	}
}

// Disk is a file system in memory. It keeps its files while it is unmounted.
type Disk struct {
	t *testing.T
	// Path always leads to the disk's files, wherever else it is mounted.
	Path string
}

// NewDisk makes an empty disk of size bytes. It works only inside [Run].
func NewDisk(t *testing.T, size int) Disk {
	t.Helper()
	disk := Disk{t: t, Path: t.TempDir()}
	mount(t, "tmpfs", disk.Path, 0, fmt.Sprint("size=", size))
	return disk
}

// Mount mounts the disk at a folder, which it makes if need be.
func (d Disk) Mount(at string) {
	d.t.Helper()
	Bind(d.t, d.Path, at)
}

// Bind shows the folder from at another, as a container's volume does.
func Bind(t *testing.T, from, at string) {
	t.Helper()
	if err := os.MkdirAll(at, 0o700); err != nil {
		t.Fatal(err)
	}
	mount(t, from, at, syscall.MS_BIND, "")
}

// Unmount leaves the bare mount point behind.
func Unmount(t *testing.T, at string) {
	t.Helper()
	if err := syscall.Unmount(at, syscall.MNT_DETACH); err != nil {
		t.Fatalf("unmount %s: %v", at, err)
	}
}

func mount(t *testing.T, from, at string, flags uintptr, options string) {
	t.Helper()
	if os.Getenv(insideVariable) == "" {
		t.Fatal("mounts are made only inside mounttest.Run")
	}
	if err := syscall.Mount(from, at, "tmpfs", flags, options); err != nil {
		t.Fatalf("mount %s: %v", at, err)
	}
	t.Cleanup(func() {
		err := syscall.Unmount(at, syscall.MNT_DETACH)
		alreadyGone := errors.Is(err, syscall.EINVAL) || errors.Is(err, syscall.ENOENT)
		if err != nil && !alreadyGone {
			t.Errorf("unmount %s: %v", at, err)
		}
	})
}

// AsServiceSees returns two views of one empty folder: the machine's, and that of a
// systemd service, which follows the machine's mounts and passes none back.
func AsServiceSees(t *testing.T) (machine, service string) {
	t.Helper()
	machine, service = NewDisk(t, 1<<20).Path, t.TempDir()
	mount(t, "", machine, syscall.MS_SHARED, "")
	Bind(t, machine, service)
	mount(t, "", service, syscall.MS_SLAVE, "")
	return machine, service
}

// MakeReadOnly does to a mount what the kernel does when its disk fails.
func MakeReadOnly(t *testing.T, at string) {
	t.Helper()
	mount(t, "", at, syscall.MS_REMOUNT|syscall.MS_BIND|syscall.MS_RDONLY, "")
}
