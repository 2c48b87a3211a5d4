package backup_test

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"filippo.io/age"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/backup"
)

const day = 24 * time.Hour

func (h household) setDaily(keep string) {
	h.T.Helper()
	h.SetUpDailyBackup("anna", sheet, keep)
	h.Sleep(0)
}

// passNights moves on to the same time of day, n days later. It skips the hours
// in between, which would take far longer than the backups.
func (h household) passNights(n int) {
	for range n {
		start := h.Now()
		local := start.In(h.App.Config.Zone)
		night := time.Date(local.Year(), local.Month(), local.Day()+1, 3, 0, 0, 0, local.Location())
		for _, stop := range []time.Time{night.Add(time.Second), start.Add(day)} {
			h.SetClock(stop.Add(-time.Minute))
			h.Sleep(time.Minute)
		}
	}
}

func (h household) status() backup.Status { return must(h.App.Backups.Status()) }

// made lists when the backups on the server were made, in Berlin, newest first.
func (h household) made() string {
	var times []string
	for _, file := range h.App.Backups.Files() {
		times = append(times, file.Made.In(h.App.Config.Zone).Format("2.1. 15:04"))
	}
	return strings.Join(times, ", ")
}

func TestTheDailyBackupRunsAtOnceAndThenEachNight(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.SetClock(time.Date(2027, 3, 27, 1, 0, 0, 0, time.UTC)) // summer time begins on the 28th
		h.setDaily(" 2 ")
		Equal(t, "backups", h.made(), "27.3. 02:00")
		Equal(t, "last success", h.status().LastSuccess.UTC(), h.Now())
		own := filepath.Join(h.App.Config.BackupDir, backup.FileName(Epoch))
		h.Check(os.WriteFile(own, nil, 0o600))
		h.Sleep(day + time.Hour)
		Equal(t, "backups", h.made(), "28.3. 03:00, 27.3. 03:00")
		Equal(t, "whole ones", h.verifyFiles(backup.Daily), 2)
		_, err := os.Stat(own)
		Equal(t, "the admin's own file", err, nil)
	})
}

func TestAMissedNightIsMadeUpForOnce(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.setDaily("9")
		h.Restart()
		h.Stop()
		h.Sleep(3 * day)
		h.Start()
		Equal(t, "backups", h.made(), "15.1. 07:31, 12.1. 07:31")
		h.Check(h.App.Maintenance.Set("anna", true))
		h.Sleep(day)
		h.Check(h.App.Maintenance.Set("anna", false))
		h.Sleep(time.Hour)
		Equal(t, "backups after maintenance", h.made(), "16.1. 07:31, 15.1. 07:31, 12.1. 07:31")
	})
}

func TestAWrongClockNeitherStopsBackupsNorCostsTheNewest(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.SetClock(Epoch.AddDate(5, 1, 0))
		h.setDaily("1")
		h.SetClock(time.Unix(0, 0))
		h.Sleep(time.Hour)
		Equal(t, "backups while the clock is unset", h.made(), "12.2. 07:30")
		h.SetClock(Epoch)
		h.Sleep(time.Minute)
		Equal(t, "backups", h.made()[:5], "12.1.")
	})
}

func TestAFailedBackupIsReportedOnceAndTriedEveryHour(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		stick := filepath.Join(t.TempDir(), "stick")
		h.Check(os.WriteFile(stick, nil, 0o600))
		h.Flags.BackupDir = filepath.Join(stick, "backups")
		browser := h.anna.WithEmail("en").Browser()
		box := h.Mailbox()
		h.setDaily("3")
		h.Sleep(5 * time.Hour)
		wantIn(t, "the mail", box.One().Text, stick)
		browser.Get("/").Want(http.StatusOK, `class="mark"`)
		browser.Get("/werkbank/wartung").Want(http.StatusOK, "not a directory")

		h.Check(os.Remove(stick))
		h.Sleep(time.Hour)
		Equal(t, "whole backups", h.verifyFiles(backup.Daily), 1)
		browser.Get("/").Want(http.StatusOK).Lacks(`class="mark"`)
		box.Want(0)
	})
}

func TestTheDailyBackupWaitsForAnother(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.Check(h.App.Backups.Create(context.Background(), "anna", writerFunc(sync.OnceFunc(func() {
			h.setDaily("3")
			h.Sleep(5 * time.Second)
			Equal(t, "failing", h.status().Failing, false)
			Equal(t, "backups", h.made(), "")
		})), sheet.Recipient()))
		h.Sleep(2 * time.Second)
		Equal(t, "whole backups", h.verifyFiles(backup.Daily), 1)
	})
}

func TestARestoreKeepsTheRecipientThatIsSetHere(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.setDaily("3")
		file := h.read(h.newest())
		h.SetUpDailyBackup("anna", must(age.GenerateX25519Identity()), "3")
		h.Sleep(0)
		current := h.status().Recipient
		h.restore(file, false)
		Equal(t, "recipient", h.status().Recipient, current)
		h.Check(h.App.Backups.StopDaily("anna"))
		h.restore(file, false)
		Equal(t, "recipient once it was switched off", h.status().Recipient, "")

		h.onNewMachine()
		h.Start()
		h.restore(file, false)
		h.Sleep(2 * time.Second)
		Equal(t, "recipient on a new machine", h.status().Recipient, sheet.Recipient().String())
		Equal(t, "whole backups there", h.verifyFiles(backup.Daily), 1)
	})
}

func TestARestoreOnAFirstStartMakesTheBackupThatItReports(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.passNights(1)
		file := h.backUp()
		h.onNewMachine()
		h.Start()
		h.restoreWith(file, sheetSecret(), backup.Choices{Drill: true})
		Equal(t, "last success of a copy that rests", h.status().LastSuccess, time.Time{})
		h.onNewMachineWith(file)
		Equal(t, "backups", h.made(), "13.1. 07:31")
		Equal(t, "the reported file", h.status().LastFile, h.newest().Name)
	})
}

func TestTheWarningTellsTheDatabasesDiskFromAnother(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		Equal(t, "in the data folder", h.App.Backups.SharesDisk(), true)
		h.Flags.BackupDir = "/dev/not/made/yet" // only looked at
		h.Restart()
		Equal(t, "on another file system", h.App.Backups.SharesDisk(), false)
	})
}

func TestKeepingFewerMakesRoomBeforeTheNextBackup(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.setDaily("9")
		h.passNights(3)
		h.Check(h.App.Backups.SetKeep("anna", "2"))
		h.Check(h.App.DB.Write(func(tx *db.Tx) error { return tx.Exec(`ALTER TABLE secrets RENAME TO gone`) }))
		h.passNights(1)
		Equal(t, "cause", h.status().Cause.Key, "error.internal")
		Equal(t, "backups", h.made(), "15.1. 03:00, 14.1. 03:00")
	})
}

func TestAKeyThatARestoreBringsIsNotGreenUntilItIsShown(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		daily := must(age.GenerateX25519Identity())
		h.SetUpDailyBackup("anna", daily, "3")
		h.Sleep(0)
		toDailyKey, toAnotherKey := h.read(h.newest()), h.backUp()
		h.restore(toAnotherKey, false)
		Equal(t, "unproven where it was shown", h.status().Unproven, false)

		h.onNewMachine()
		h.Start()
		h.restoreWith(toDailyKey, must(backup.Identity(daily.String())), backup.Choices{})
		Equal(t, "unproven once it has opened the backup", h.status().Unproven, false)

		h.onNewMachine()
		h.restoreStopped(toAnotherKey)
		h.Start()
		h.Sleep(2 * time.Second)
		Equal(t, "daily backups meanwhile", h.count(backup.Daily), 1)
		b := h.anna.Browser()
		b.Get(upkeepPage).Want(200, "Key not checked", `value="`+daily.Recipient().String())
		h.SetUpDailyBackup("anna", daily, "3")
		h.Sleep(2 * time.Second)
		b.Get(upkeepPage).Want(200).Lacks("Key not checked", "Do you still have")
	})
}
