package source_test

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/mount/mounttest"
	"zaehlwerk/app/config"
)

const (
	diskSize  = 8 << 20
	unmounted = "no longer on the same disk"
	attention = `class="mark"`
)

func TestAnUnmountedDiskKeepsItsNumberUntilItIsBackOrConfirmed(t *testing.T) {
	mounttest.Run(t, func(t *testing.T) {
		system, disk := mounttest.NewDisk(t, diskSize), mounttest.NewDisk(t, diskSize)
		at := filepath.Join(system.Path, "disk")
		disk.Mount(at)
		touch(t, at, "a.pdf", "b.pdf")
		Run(t, func(t *testing.T, w *World) {
			anna := w.Admin("anna")
			s := add(anna, folderAt(at))
			mounttest.Unmount(t, at)
			w.Sleep(time.Minute)
			anna.Browser().Get("/profil/quellen").Want(200, unmounted, ":ro,rslave").Lacks("/bestaetigen")
			touch(t, at, "stray.pdf")
			w.Sleep(8 * time.Minute)
			s.get().Want(200, unmounted).Has("zahlen.neuePost", "2")

			s.patch(`{"name":"Keller"}`).Want(200, unmounted)
			s.patch("{}").Want(422, unmounted)
			s.patch(`{"endungen":["pdf"]}`).Want(422, unmounted)
			b := anna.Browser()
			b.Post("/profil/quellen/1", "name", "Flur", "pfad", at).Want(200, "Flur", unmounted)
			w.Restart()
			w.Sleep(time.Hour)
			s.get().Want(200, unmounted).Has("zahlen.neuePost", "2")

			touch(t, disk.Path, "c.pdf")
			disk.Mount(at)
			w.Sleep(8 * time.Minute)
			s.get().Has("zahlen.neuePost", "3", "fehler", "null")

			mounttest.Unmount(t, at)
			w.Sleep(time.Minute)
			b.Get("/profil/quellen").Want(200, "/profil/quellen/1/bestaetigen")
			b.Post("/profil/quellen/1/bestaetigen").Want(200).Lacks(unmounted)
			w.Sleep(time.Hour)
			s.get().Has("zahlen.neuePost", "1", "fehler", "null")
		})
	})
}

func TestAShareBelowJoinsThePinAndIsMissed(t *testing.T) {
	mounttest.Run(t, func(t *testing.T) {
		share := mounttest.NewDisk(t, diskSize)
		touch(t, share.Path, "a.pdf")
		inHousehold(t, "ordner", func(t *testing.T, h household) {
			s, at := add(h.anna, h.fields), filepath.Join(h.place, "nas")
			share.Mount(at)
			h.Sleep(time.Minute)
			s.get().Has("zahlen.neuePost", "3", "fehler", "null")
			mounttest.Unmount(t, at)
			h.Sleep(time.Minute)
			s.get().Want(200, at+" is "+unmounted).Has("zahlen.neuePost", "3")
			s.patch(`{"bestaetigt":true}`).Want(200).Has("zahlen.neuePost", "2", "fehler", "null")
		})
	})
}

func TestAFullDiskMakesTheNumbersStaleOnEveryPage(t *testing.T) {
	mounttest.Run(t, func(t *testing.T) {
		disk := mounttest.NewDisk(t, diskSize)
		inHousehold(t, "ordner", func(t *testing.T, h household) {
			s, b := add(h.anna, h.fields), h.anna.Browser()
			h.Sleep(time.Hour)
			filler := filepath.Join(disk.Path, "filler")
			err := os.WriteFile(filler, make([]byte, diskSize), 0o600)
			Equal(t, "filling the disk", fmt.Sprint(err), fmt.Sprintf("write %s: %v", filler, syscall.ENOSPC))
			h.setMail(6)
			h.Sleep(time.Minute)
			s.get().Has("zahlen.neuePost", "2")
			if staleMark(h.anna) == "" {
				t.Error("the counter endpoint looks fresh")
			}
			for _, page := range []string{"/", "/profil", "/profil/quellen", "/werkbank/webhooks"} {
				b.Get(page).Want(200, attention, "disk is full")
			}

			h.Check(os.Remove(filler))
			h.Sleep(time.Minute)
			s.get().Has("zahlen.neuePost", "6")
			Equal(t, "the mark once there is room", staleMark(h.anna), "")
			b.Get("/").Want(200).Lacks(attention, "disk is full")
		}, func(flags *config.Flags) { flags.Data = filepath.Join(disk.Path, "data") })
	})
}
