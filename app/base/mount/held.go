package mount

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/moby/sys/mountinfo"
)

// Hold is a disk that this process keeps mounted, whatever the machine does with it.
//
// systemd makes a folder writable for a service by mounting it onto itself. A
// disk with such a mount on it no longer follows when the admin unmounts it.
type Hold struct {
	// Disk is the disk's mount point. It is empty if nothing is held.
	Disk string
	// Left says that the machine has unmounted the disk, and only this process still sees it.
	Left bool
}

// HoldOn returns the hold that an open folder lies under.
func HoldOn(folder *os.File) Hold {
	mounts := readTable()
	own := mounts.mountOf(folder)
	disk := mounts.parentOf(own)
	above := mounts.parentOf(disk)
	if above == nil || disk.Mountpoint == "/" || own.Major != disk.Major || own.Minor != disk.Minor {
		return Hold{}
	}
	rest, _ := inside(disk.Mountpoint, own.Mountpoint)
	if rest == "." || own.Root != filepath.Join(disk.Root, rest) {
		return Hold{}
	}
	return Hold{Disk: disk.Mountpoint, Left: followsMachine(above) && !followsMachine(disk)}
}

func (t table) parentOf(mount *mountinfo.Info) *mountinfo.Info {
	i := slices.IndexFunc(t, func(m *mountinfo.Info) bool { return mount != nil && m.ID == mount.Parent })
	if i < 0 {
		return nil
	}
	return t[i]
}

// followsMachine reports whether a mount is still tied to the one that it was copied from.
func followsMachine(mount *mountinfo.Info) bool { return strings.Contains(mount.Optional, "master:") }
