package backup_test

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"zaehlwerk/app"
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

func TestAStickThatSystemdHoldsOnToIsNoticed(t *testing.T) {
	mounttest.Run(t, func(t *testing.T) {
		machine, service := mounttest.AsServiceSees(t)
		first, second := mounttest.NewDisk(t, 8<<20), mounttest.NewDisk(t, 8<<20)
		first.Mount(filepath.Join(machine, "usb"))
		folder := filepath.Join(service, "usb", "zaehlwerk")
		inHousehold(t, func(t *testing.T, h household) {
			h.setDaily("9")
			h.anna.Browser().Get(upkeepPage).Want(http.StatusOK).Lacks("ReadWritePaths")

			mounttest.Bind(t, folder, folder) // as ReadWritePaths does when it names the folder
			h.Restart()
			mended := "ReadWritePaths=-" + filepath.Dir(folder)
			wantIn(t, "the log", h.Log(), mended)
			h.anna.Browser().Get(upkeepPage).Want(http.StatusOK, mended)
			h.passNights(1)
			Equal(t, "cause with the stick in place", h.status().Cause.Key, "")

			h.Check(syscall.Unmount(filepath.Join(machine, "usb"), 0))
			h.passNights(1)
			Equal(t, "cause without a stick", h.status().Cause.Key, "backup.disk_left")
			second.Mount(filepath.Join(machine, "usb"))
			h.passNights(1)
			Equal(t, "cause with another stick", h.status().Cause.Key, "backup.disk_left")
		}, func(f *config.Flags) { f.BackupDir = folder })
	})
}

func TestAReadOnlyBackupFolderNamesTheUnit(t *testing.T) {
	mounttest.Run(t, func(t *testing.T) {
		stick := mounttest.NewDisk(t, 8<<20)
		mounttest.MakeReadOnly(t, stick.Path)
		inHousehold(t, func(_ *testing.T, h household) {
			h.anna.Browser().Post(upkeepPage+"/taeglich/jetzt").Want(503, "systemctl edit", "ReadWritePaths=-")
		}, func(f *config.Flags) { f.BackupDir = filepath.Join(stick.Path, "zaehlwerk") })
	})
}

func TestADataFolderThatHasTurnedReadOnlyIsStillBackedUpAndExported(t *testing.T) {
	mounttest.Run(t, func(t *testing.T) {
		card := mounttest.NewDisk(t, 64<<20)
		inHousehold(t, func(t *testing.T, h household) {
			h.addEntry("only in the log")
			files := h.DataFiles() // as a power cut leaves them
			h.Stop()
			for name, content := range files {
				h.Check(os.WriteFile(filepath.Join(h.Flags.Data, name), []byte(content), 0o600))
			}
			mounttest.MakeReadOnly(t, card.Path)
			t.Setenv("TMPDIR", card.Path)
			cfg := must(h.Flags.Parse())
			_, err := app.Open(cfg, h.Options())
			wantFault(t, err, "start.read_only")

			command := must(app.AttachToRead(cfg, h.Options()))
			var file, export bytes.Buffer
			h.Check(command.Backups.Create(t.Context(), "anna", &file, sheet.Recipient()))
			h.Check(command.Backups.ExportAll(t.Context(), "anna", &export))
			h.Check(command.Close())
			wantIn(t, "the export", export.String(), "eintraege.csv")
			preview := must(backup.Verify(t.Context(), cfg, &file, sheetSecret()))
			Equal(t, "entries", preview.Entries, 1)
			Equal(t, "foreign", preview.Foreign, false)
			_, err = os.Stat(command.Config.Data)
			Equal(t, "the copy is gone", os.IsNotExist(err), true)
		}, func(f *config.Flags) { f.Data = filepath.Join(card.Path, "data") })
	})
}
