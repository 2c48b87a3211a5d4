package mount_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"zaehlwerk/app/base/mount"
	"zaehlwerk/app/base/mount/mounttest"
)

const diskSize = 1 << 20

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// pinOf reads a pin as it comes back from storage.
func pinOf(t *testing.T, dir string) mount.Pin {
	t.Helper()
	root, err := os.OpenRoot(filepath.Dir(dir))
	check(t, err)
	defer root.Close() //nolint:errcheck // it was only read
	pin, err := mount.OfTree(root, filepath.Base(dir), func(name string) bool { return strings.HasPrefix(name, ".") })
	check(t, err)
	text, err := json.Marshal(pin)
	check(t, err)
	var stored mount.Pin
	check(t, json.Unmarshal(text, &stored))
	if !stored.Equal(pin) {
		t.Fatalf("%+v was stored as %+v", pin, stored)
	}
	return stored
}

// follow wants the path that has moved, or "" for none, and returns the pin to keep.
func follow(t *testing.T, pin, now mount.Pin, wantMoved string) mount.Pin {
	t.Helper()
	kept, err := pin.Follow(now)
	got := ""
	if moved, ok := errors.AsType[*mount.MovedError](err); ok {
		got = moved.Path
	}
	if got != wantMoved {
		t.Fatalf("moved: %q, want %q\npinned %+v\nnow    %+v", got, wantMoved, pin, now)
	}
	return kept
}

func TestADiskThatLeavesOneOfItsOwnKindIsNoticed(t *testing.T) {
	mounttest.Run(t, func(t *testing.T) {
		system, disk := mounttest.NewDisk(t, diskSize), mounttest.NewDisk(t, diskSize)
		at := filepath.Join(system.Path, `my disk\040`)
		in, volume := filepath.Join(at, "in"), filepath.Join(system.Path, "volume")
		disk.Mount(at)
		check(t, os.Mkdir(in, 0o700))
		mounttest.Bind(t, in, volume)
		pin := follow(t, mount.Pin{}, pinOf(t, in), "")
		if want := (mount.Place{Type: "1021994", Name: "tmpfs", Path: "/in"}); pin.Place != want {
			t.Fatalf("pinned %+v, want %+v", pin.Place, want)
		}
		follow(t, pin, pinOf(t, volume), "")

		mounttest.Unmount(t, volume)
		mounttest.Unmount(t, at)
		mounttest.Bind(t, at, volume)
		check(t, os.Mkdir(in, 0o700))
		follow(t, pin, pinOf(t, in), ".")
		follow(t, pin, pinOf(t, filepath.Join(volume, "in")), ".")

		disk.Mount(at)
		check(t, errors.Join(os.Remove(in), os.Mkdir(in, 0o700), os.Symlink(in, in+"-link")))
		follow(t, pin, pinOf(t, in), "")
		linked, err := os.Open(in + "-link")
		check(t, err)
		defer linked.Close() //nolint:errcheck // it was only read
		now, err := mount.Of(linked)
		check(t, err)
		follow(t, pin, now, "")
	})
}

func TestMountsBelowJoinThePinAndAreMissed(t *testing.T) {
	mounttest.Run(t, func(t *testing.T) {
		dir, disk := t.TempDir(), mounttest.NewDisk(t, diskSize)
		share, snapshot := filepath.Join(dir, "a", "nas"), filepath.Join(dir, ".zfs", "monday")
		bare := pinOf(t, dir)
		disk.Mount(share)
		disk.Mount(snapshot)
		disk.Mount(dir + "-beside")
		pin := follow(t, bare, pinOf(t, dir), "")
		if len(pin.Below) != 1 || pin.Equal(bare) {
			t.Fatalf("below: %+v, want a/nas alone", pin.Below)
		}
		mounttest.Unmount(t, snapshot)
		follow(t, pin, pinOf(t, dir), "")
		mounttest.Unmount(t, share)
		pin = follow(t, pin, pinOf(t, dir), "a/nas")
		disk.Mount(share)
		follow(t, pin, pinOf(t, dir), "")
		mounttest.NewDisk(t, diskSize).Mount(filepath.Join(dir, "a")) // covers the share
		follow(t, pin, pinOf(t, dir), "a/nas")
	})
}

func TestWithoutProcTheTypeIsCompared(t *testing.T) {
	mounttest.Run(t, func(t *testing.T) {
		disk := mounttest.NewDisk(t, diskSize)
		mounttest.NewDisk(t, diskSize).Mount(filepath.Join(disk.Path, "nas"))
		pin := pinOf(t, disk.Path)
		mounttest.NewDisk(t, diskSize).Mount("/proc")
		now := pinOf(t, disk.Path)
		if want := (mount.Place{Type: pin.Type}); now.Place != want {
			t.Fatalf("read %+v, want %+v", now.Place, want)
		}
		if kept := follow(t, pin, now, ""); !kept.Equal(pin) {
			t.Errorf("kept %+v, want all of %+v", kept, pin)
		}
		follow(t, mount.Pin{Place: mount.Place{Type: "ef53"}}, now, ".")
	})
}

func TestTwoDisksAreToldApartByTheirIDs(t *testing.T) {
	on := func(disk string) mount.Pin {
		return mount.Pin{Place: mount.Place{Type: "ef53", Path: "/in", Disk: disk}}
	}
	follow(t, on("1:2"), on("1:2"), "")
	follow(t, on("1:2"), on("3:4"), ".")
}
