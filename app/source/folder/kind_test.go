package folder

import (
	"strings"
	"testing"

	"zaehlwerk/app/base/mount"
	"zaehlwerk/app/source"
)

// These are the mount cases with pins handed in, for ext4 and SMB, and for systems that allow no namespace.
func TestAFolderFailsUnderAnotherPinUntilThatIsConfirmed(t *testing.T) {
	disk := mount.Place{Type: "ef53", Path: "/in", Disk: "1:2"}
	withShare := mount.Pin{Place: disk, Below: map[string]mount.Place{"nas": {Type: "fe534d42", Path: "/"}}}
	s := Settings{Path: "/mnt/disk/in"}
	memo, err := s.followPin(source.Job{}, withShare)
	must(t, err)
	for name, c := range map[string]struct {
		now   mount.Place
		named string
	}{
		"the disk has left a system of its own kind": {mount.Place{Type: "ef53", Path: s.Path, Disk: "3:4"}, s.Path},
		"another disk has taken its place":           {mount.Place{Type: "ef53", Path: "/in", Disk: "5:6"}, s.Path},
		"the share below has left":                   {disk, s.Path + "/nas"},
	} {
		t.Run(name, func(t *testing.T) {
			now := mount.Pin{Place: c.now}
			_, err := s.followPin(source.Job{Memo: memo, Saving: true}, now)
			wantFault(t, err, moved)
			if !strings.Contains(err.Error(), c.named+" ") {
				t.Errorf("%q does not name %s", err, c.named)
			}
			confirmed, err := s.followPin(source.Job{Memo: memo, Confirmed: true}, now)
			must(t, err)
			_, err = s.followPin(source.Job{Memo: confirmed}, now)
			must(t, err)
		})
	}
}
