// Package mount notices when a folder is no longer on the disk or share where
// it was. Device numbers and mount ids change with a reboot. What stays is the
// type of the file system and the folder's path inside it: /in while the disk
// is mounted, /mnt/disk/in while it is not. That holds in a container too.
package mount

import (
	"fmt"
	"maps"
	"slices"
)

// Place is where a folder lies.
type Place struct {
	// Type is the file system's magic number in hex.
	Type string `json:"type"`
	// Name is the type as people know it, such as ext4. It is only for showing, and empty without /proc.
	Name string `json:"name,omitempty"`
	// Path is the folder's path inside its file system. It is empty without /proc.
	Path string `json:"path,omitempty"`
	// Disk tells two disks apart, on the file systems whose id outlasts a reboot.
	Disk string `json:"disk,omitempty"`
}

// matches compares what is known of both places.
func (p Place) matches(other Place) bool {
	agree := func(a, b string) bool { return a == b || a == "" || b == "" }
	return p.Type == other.Type && agree(p.Path, other.Path) && agree(p.Disk, other.Disk)
}

// Pin is where a folder and the mounts below it lie. It is stored as JSON. The zero Pin pins nothing yet.
type Pin struct {
	Place
	// Below holds the mounts by their path from the folder.
	Below map[string]Place `json:"below,omitempty"`
}

// IsZero reports whether nothing is pinned.
func (p Pin) IsZero() bool { return p.Type == "" }

// Equal reports whether storing other in place of p would change nothing.
func (p Pin) Equal(other Pin) bool {
	return p.Place == other.Place && maps.Equal(p.Below, other.Below)
}

// MovedError says that a folder or a mount below it is not where it was pinned.
type MovedError struct {
	// Path leads from the folder to the mount. It is "." for the folder itself.
	Path string
}

func (e *MovedError) Error() string {
	return fmt.Sprintf("%q is no longer on the disk or share where it was", e.Path)
}

// Follow compares the pin with the one that was read now, and returns the pin
// to keep: a new mount below joins it. If anything pinned lies elsewhere or is
// gone, Follow returns p and a [*MovedError].
func (p Pin) Follow(now Pin) (Pin, error) {
	switch {
	case p.IsZero():
		return now, nil
	case !p.matches(now.Place):
		return p, &MovedError{Path: "."}
	case now.Path == "":
		return p, nil // without /proc, no mount below can be seen
	}
	for _, path := range slices.Sorted(maps.Keys(p.Below)) {
		if !p.Below[path].matches(now.Below[path]) {
			return p, &MovedError{Path: path}
		}
	}
	return now, nil
}
