package backup_test

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"zaehlwerk/app"
	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/vault"
	"zaehlwerk/backup"
)

// verify opens a stored backup, and returns how many entries it holds.
func (h household) verify(file backup.File, secret backup.Secret) (entries int, err error) {
	preview, err := backup.Verify(h.T.Context(), h.App.Config, bytes.NewReader(h.read(file)), secret)
	return preview.Entries, err
}

func (h household) instanceKey() backup.Secret { return must(backup.InstanceKey(h.App.Config.KeyFile)) }

func TestADefaultInstallBacksUpEachNightOnWhichSomethingChanged(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.anna.Do("POST ich/quellen", `{"art":"ordner","pfad":"`+t.TempDir()+`"}`).Want(http.StatusCreated)
		h.addEntry("Miete")
		h.Sleep(20 * time.Hour) // a jump of the clock would be a change
		Equal(t, "backups after the first night", h.made(), "13.1. 03:00")
		Equal(t, "entries in it", must(h.verify(h.newest(), h.instanceKey())), 1)
		h.anna.Do("GET /metrics", "").Want(http.StatusOK, "zaehlwerk_backup_enabled 0\n")

		h.Sleep(time.Hour) // the key's last use is saved
		before := h.DataFiles()["zaehlwerk.db-wal"]
		h.Sleep(day + 3*time.Hour)
		Equal(t, "growth of the log in an idle night", len(h.DataFiles()["zaehlwerk.db-wal"])-len(before), 0)
		h.Restart()
		Equal(t, "backups after an idle night and a restart", h.made(), "13.1. 03:00")

		for range 8 {
			h.addEntry("Brief")
			h.passNights(1)
		}
		Equal(t, "backups", h.made(),
			"22.1. 03:00, 21.1. 03:00, 20.1. 03:00, 19.1. 03:00, 18.1. 03:00, 17.1. 03:00, 16.1. 03:00")
	})
}

func TestAStartMakesUpForAFirstOrMissedAutomaticBackup(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.Restart()
		Equal(t, "the first", h.made(), "12.1. 07:31")
		h.addEntry("Miete")
		h.Restart()
		Equal(t, "no night was missed", h.made(), "12.1. 07:31")
		h.Stop()
		h.Sleep(2 * day)
		h.Start()
		Equal(t, "a night was missed", h.made(), "14.1. 07:31, 12.1. 07:31")

		h.Check(os.RemoveAll(h.App.Config.BackupDir))
		h.passNights(1)
		Equal(t, "nothing has changed, but the files were deleted", h.made(), "15.1. 03:00")
	})
}

func TestAnInstanceWithoutAccountsHasNothingToBackUp(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		household{World: w}.passNights(2)
		w.Restart()
		Equal(t, "backups", len(w.App.Backups.Files()), 0)
	})
}

func TestSwitchingTheDailyBackupOffReturnsToAutomaticOnes(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.setDaily("30")
		h.passNights(8)
		h.Check(h.App.Backups.StopDaily("anna"))
		h.passNights(1)
		Equal(t, "the newest", h.newest().Kind, backup.Automatic)
		Equal(t, "daily backups, which stay", h.count(backup.Daily), 9)
		h.setDaily("30")
		h.setDaily("30")
		Equal(t, "daily backups after setting it up twice more", h.count(backup.Daily), 11)
	})
}

func TestAKeyChangeEncryptsTheAutomaticBackupsAnew(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.addEntry("Miete")
		h.Restart()
		h.restoreWith(h.read(h.newest()), h.instanceKey(), backup.Choices{}) // its safety copy has that key too
		h.Flags.BackupDir = t.TempDir()                                      // the first stays in the data folder
		h.Restart()
		h.passNights(1)
		old := h.instanceKey()
		h.Check(h.App.Backups.ChangeKey("anna"))
		Equal(t, "keys in the file", len(must(vault.ReadKey(h.App.Config.KeyFile))), 1)
		Equal(t, "stored backups", len(h.App.Backups.Files()), 3)
		for _, file := range h.App.Backups.Files() {
			Equal(t, "entries in "+file.Name, must(h.verify(file, h.instanceKey())), 1)
			_, err := h.verify(file, old)
			wantFault(t, err, "backup.not_instance_key")
		}
	})
}

func TestAKeyChangeWaitsForAutomaticBackupsThatAreAway(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.Flags.BackupDir = filepath.Join(t.TempDir(), "stick")
		h.Restart()
		key := h.DataFiles()["key.txt"]
		h.Check(os.Rename(h.Flags.BackupDir, h.Flags.BackupDir+".away"))
		wantFault(t, h.App.Backups.ChangeKey("anna"), "backup.folder_gone")
		Equal(t, "the key file", h.DataFiles()["key.txt"], key)
	})
}

func TestADamagedAutomaticBackupDoesNotStopAKeyChange(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.Restart()
		h.Check(os.Truncate(filepath.Join(h.App.Config.BackupDir, h.newest().Name), 5000))
		h.Check(h.App.Backups.ChangeKey("anna"))
		Equal(t, "warnings", strings.Count(h.Log(), "a damaged backup"), 1)
	})
}

func TestACommandWaitsForTheNightlyBackup(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		command := must(app.AttachToRead(h.App.Config, h.Options()))
		result := make(chan error, 1)
		h.Check(backup.AsNightlyBackup(h.Flags.Data, func() {
			go func() { result <- command.Backups.Create(t.Context(), "anna", io.Discard, sheet.Recipient()) }()
			h.Sleep(time.Minute)
			Equal(t, "results meanwhile", len(result), 0)
		}))
		h.Check(<-result)
		h.Check(command.Close())
	})
}
