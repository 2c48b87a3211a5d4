package mount

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/moby/sys/mountinfo"
	"golang.org/x/sys/unix"
)

// The file systems whose f_fsid outlasts a reboot. On XFS it is the device number.
const (
	ext4  = "ef53"
	btrfs = "9123683e"
)

// Of pins an open folder alone, without the mounts below it.
func Of(folder *os.File) (Pin, error) {
	found, err := readTable().locate(folder)
	return Pin{Place: found.Place}, err
}

// OfTree pins the folder dir of root with the mounts below it. It leaves out
// mounts in or below a folder whose name is ignored: snapshots mount and unmount themselves.
//
// Call it after reading the tree. Reading wakes the shares that mount on demand,
// and a disk that left meanwhile is noticed.
func OfTree(root *os.Root, dir string, ignored func(name string) bool) (Pin, error) {
	mounts := readTable()
	top, err := mounts.locateIn(root, dir)
	if err != nil || top.mount == nil {
		return Pin{Place: top.Place}, err
	}
	pin := Pin{Place: top.Place, Below: map[string]Place{}}
	for _, mount := range mounts {
		path, isInside := inside(top.path, mount.Mountpoint)
		if !isInside || path == "." || slices.ContainsFunc(strings.Split(path, "/"), ignored) {
			continue
		}
		below, err := mounts.locateIn(root, filepath.Join(dir, path))
		switch {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
			// Another mount covers it, or it is a single file.
		case err != nil:
			return Pin{}, err
		case below.mount == mount:
			pin.Below[path] = below.Place
		}
	}
	return pin, nil
}

// table lists the mounts that this process sees.
type table []*mountinfo.Info

// readTable returns no mounts without /proc. A pin then holds the type alone.
func readTable() table {
	mounts, _ := mountinfo.GetMounts(nil)
	return mounts
}

// location is a place with what only holds until the next reboot.
type location struct {
	Place
	path  string          // without links
	mount *mountinfo.Info // nil if it is not in the table
}

func (t table) locateIn(root *os.Root, dir string) (location, error) {
	folder, err := root.Open(dir + "/.") // so that a pipe fails instead of blocking
	if err != nil {
		return location{}, err
	}
	defer folder.Close() //nolint:errcheck // it was only read
	return t.locate(folder)
}

func (t table) locate(folder *os.File) (location, error) {
	var stat unix.Statfs_t
	if err := unix.Fstatfs(int(folder.Fd()), &stat); err != nil {
		return location{}, &os.PathError{Op: "statfs", Path: folder.Name(), Err: err}
	}
	var found location
	found.Type = fmt.Sprintf("%x", uint32(stat.Type)) //nolint:gosec // the type is 32 bits, whatever holds it
	if found.Type == ext4 || found.Type == btrfs {
		found.Disk = fmt.Sprintf("%x:%x", stat.Fsid.Val[0], stat.Fsid.Val[1])
	}
	mount := t.mountOf(folder)
	path, err := os.Readlink(fmt.Sprint("/proc/self/fd/", folder.Fd()))
	if mount == nil || err != nil {
		return found, nil
	}
	if rest, isInside := inside(mount.Mountpoint, path); isInside {
		found.path, found.mount = path, mount
		found.Name, found.Path = mount.FSType, filepath.Join(mount.Root, rest)
	}
	return found, nil
}

// mountOf goes by the mount's id, because several mounts can share one mount point.
func (t table) mountOf(folder *os.File) *mountinfo.Info {
	info, err := os.ReadFile(fmt.Sprint("/proc/self/fdinfo/", folder.Fd()))
	if err != nil {
		return nil
	}
	for _, mount := range t {
		if strings.Contains(string(info), fmt.Sprintf("\nmnt_id:\t%d\n", mount.ID)) {
			return mount
		}
	}
	return nil
}

// inside returns the way from folder to path, if path is folder or lies below it.
func inside(folder, path string) (string, bool) {
	rest, err := filepath.Rel(folder, path)
	return rest, err == nil && filepath.IsLocal(rest)
}
