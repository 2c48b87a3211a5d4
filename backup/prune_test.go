package backup_test

import (
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/backup"
)

func TestKeepingCountsDays(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.setDaily("3")
		h.passNights(3)
		h.SetClock(h.Now().Add(17 * time.Hour)) // after midnight, and before the next night's backup
		for range 3 {
			must(h.App.Backups.BackUpNow(t.Context(), "anna"))
			h.Sleep(time.Minute)
		}
		Equal(t, "backups", h.made(), "16.1. 00:33, 16.1. 00:32, 16.1. 00:31, 15.1. 03:00, 14.1. 03:00, 13.1. 03:00")
		h.Sleep(3 * time.Hour)
		h.passNights(2)
		Equal(t, "backups later", h.made(), "18.1. 03:00, 17.1. 03:00, 16.1. 03:00")
	})
}

func TestARestoreDeletesNoBackup(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.Flags.BackupDir = t.TempDir()
		h.onNewMachineWith(h.backUp())
		h.setDaily("3")
		keepingThree := h.backUp()
		h.setDaily("14")
		h.passNights(14)
		Equal(t, "daily backups", h.count(backup.Daily), 14)

		h.restore(keepingThree, false)
		h.Sleep(time.Hour)
		Equal(t, "after a restore here", h.count(backup.Daily), 14)

		h.onNewMachineWith(keepingThree)
		Equal(t, "after a restore on a new machine", h.count(backup.Daily), 15)
		h.passNights(5)
		Equal(t, "once that keeps three of its own", h.count(backup.Daily), 17)
	})
}

func TestAnInstancePrunesOnlyWhatItWrote(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		shared := t.TempDir()
		first, second := household{World: w}, household{World: New(t, NewNetwork(), w.Base)}
		for h, keep := range map[*World]string{first.World: "9", second.World: "1"} {
			h.Flags.BackupDir = shared
			h.Restart()
			h.Admin("anna")
			household{World: h}.setDaily(keep)
		}
		w.Sleep(day) // both write in the same second
		for h, want := range map[*World]int{first.World: 2, second.World: 1} {
			own := 0
			for _, file := range h.App.Backups.Files() {
				if file.Own {
					own++
				}
			}
			Equal(t, "own backups", own, want)
			Equal(t, "listed backups", len(h.App.Backups.Files()), 3)
		}
	})
}

func TestAnInstanceOfTheFirstReleaseKnowsItsBackupsAndTheirFolder(t *testing.T) {
	const others, own = "zaehlwerk-daily-2027-01-01T020000Z.tar.age", "zaehlwerk-daily-2027-01-02T020000Z.tar.age"
	synctest.Test(t, func(t *testing.T) {
		h := household{World: New(t, NewNetwork(), "http://zaehlwerk.lan:8420")}
		h.Flags.BackupDir = filepath.Join(t.TempDir(), "stick")
		h.Check(os.CopyFS(h.Flags.Data, os.DirFS("testdata/first/data")))
		alter(h.databasePath(), `INSERT INTO audit_log (at, actor, action, subject) VALUES
			(1, '', 'sicherung.erstellt', '`+others+`'), (2, '', 'sicherung.eingespielt', 'then'),
			(3, '', 'sicherung.erstellt', '`+own+`')`)
		meetNeighbours(h.World)
		h.Start()
		wantFault(t, h.App.Backups.CheckFolder(), "backup.folder_gone")

		h.Check(os.Mkdir(h.Flags.BackupDir, 0o700))
		for _, name := range []string{others, own} {
			h.Check(os.WriteFile(filepath.Join(h.Flags.BackupDir, name), nil, 0o600))
		}
		h.setDaily("1")
		Equal(t, "backups", h.made(), "12.1. 07:30, 1.1. 03:00")
	})
}

func TestSafetyCopiesMakeWayOnlyAfterAWeek(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		file := h.backUp()
		for range 5 {
			h.restore(file, false)
		}
		h.SetClock(h.Now().Add(6 * day))
		h.Sleep(time.Hour)
		Equal(t, "safety copies", h.count(backup.Safety), 5)
		h.SetClock(h.Now().Add(day))
		h.Sleep(time.Hour)
		Equal(t, "safety copies after a week", h.count(backup.Safety), 3)
	})
}
