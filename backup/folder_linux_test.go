package backup_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/mount/mounttest"
	"zaehlwerk/app/config"
	"zaehlwerk/backup"
)

// backupStep stays on an admin's checklist until a daily backup goes to another disk.
const backupStep = "Back up to another disk"

func TestAStickThatIsAwayFailsTheBackup(t *testing.T) {
	mounttest.Run(t, func(t *testing.T) {
		stick, other := mounttest.NewDisk(t, 8<<20), t.TempDir()
		at := filepath.Join(t.TempDir(), "stick")
		stick.Mount(at)
		inHousehold(t, func(t *testing.T, h household) {
			browser := h.anna.Browser()
			browser.Get("/").Want(http.StatusOK, backupStep)
			h.User("ben").Browser().Get("/").Want(http.StatusOK).Lacks(backupStep)
			h.setDaily("9")
			browser.Get("/").Want(http.StatusOK).Lacks(backupStep)

			mounttest.Unmount(t, at)
			browser.Get("/werkbank/wartung").Want(http.StatusOK, "no longer on the same disk")
			h.passNights(1)
			Equal(t, "cause", h.status().Cause.Key, "backup.folder_moved")
			Equal(t, "files in the bare mount point", len(must(os.ReadDir(at))), 0)

			stick.Mount(at)
			h.Sleep(time.Hour)
			Equal(t, "cause once it is back", h.status().Cause.Key, "")
			Equal(t, "files on the stick", len(must(os.ReadDir(stick.Path))), 2)

			mounttest.Bind(t, other, at)
			browser.Post("/werkbank/wartung/taeglich/jetzt").Want(http.StatusConflict, "Accept the new disk")
			browser.Post("/werkbank/wartung/taeglich/ordner").Want(http.StatusOK, "Backed up: zaehlwerk-daily-")
			Equal(t, "files on the accepted disk", len(must(os.ReadDir(other))), 1)
		}, func(f *config.Flags) { f.BackupDir = at })
	})
}

func TestAFolderThatVanishesIsNotMadeAgain(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "stick", "backups")
	inHousehold(t, func(t *testing.T, h household) {
		h.setDaily("9")
		h.anna.Browser().Get("/").Want(http.StatusOK, backupStep)
		h.Check(os.RemoveAll(folder))
		h.passNights(2)
		Equal(t, "cause", h.status().Cause.Key, "backup.folder_gone")
		Equal(t, "folders", len(must(os.ReadDir(filepath.Dir(folder)))), 0)
		trouble := must(h.App.Backups.Trouble(h.App.DB))
		Equal(t, "failing since", trouble.Since.In(h.App.Config.Zone).Format("2.1. 15:04"), "13.1. 03:00")

		h.Flags.BackupDir = filepath.Join(t.TempDir(), "chosen")
		h.Restart()
		h.Sleep(time.Hour)
		Equal(t, "backups in a folder that the admin has chosen since", h.count(backup.Daily), 1)
	}, func(f *config.Flags) { f.BackupDir = folder })
}

func TestAnAutomaticBackupNeverTakesTheLastRoom(t *testing.T) {
	mounttest.Run(t, func(t *testing.T) {
		card := mounttest.NewDisk(t, 64<<20)
		ballast := filepath.Join(card.Path, "ballast")
		inHousehold(t, func(t *testing.T, h household) {
			h.Check(os.WriteFile(ballast, make([]byte, 40<<20), 0o600))
			h.passNights(1)
			Equal(t, "cause", h.status().Cause.Key, "backup.last_room")
			Equal(t, "backups", h.made(), "")
			h.wantDelivery()
			h.Check(os.Remove(ballast))
			h.Sleep(time.Hour)
			Equal(t, "backups once there is room", h.count(backup.Automatic), 1)
		}, func(f *config.Flags) { f.Data = filepath.Join(card.Path, "data") })
	})
}
