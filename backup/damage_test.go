package backup_test

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/backup"
)

const (
	sectorSize = 512
	pageSize   = 4096
	upkeepPage = "/werkbank/wartung"
)

// useForAWhile gives the household 30 letters and some history, and lets a night pass.
func (h household) useForAWhile() {
	h.anna.Browser()
	for i := range 30 {
		h.anna.Do("POST ich/eintraege", fmt.Sprintf(`{"art":"post","titel":"Brief Nummer %d vom Amt"}`, i)).
			Want(http.StatusCreated)
		h.Sleep(20 * time.Second)
	}
	h.passNights(1)
	h.receiver.Take()
}

func (h household) databasePath() string { return filepath.Join(h.Flags.Data, "zaehlwerk.db") }

// lastSectorOf is where the first rows of a small table lie.
func (h household) lastSectorOf(table string) int64 {
	root := must(db.Value[int64](h.App.DB, `SELECT rootpage FROM sqlite_schema WHERE name = ?`, table))
	return root*pageSize/sectorSize - 1
}

func (h household) overwrite(sector int64, with []byte) {
	file := must(os.OpenFile(h.databasePath(), os.O_WRONLY, 0))
	must(file.WriteAt(with, sector*sectorSize))
	h.Check(file.Close())
}

func (h household) restartWithBlank(sector int64) {
	h.Stop()
	h.overwrite(sector, make([]byte, sectorSize))
	h.Start()
}

func (h household) storedFiles() map[string]string {
	files := h.DataFiles()
	maps.DeleteFunc(files, func(name, _ string) bool { return !strings.HasPrefix(name, "backups/") })
	return files
}

func (h household) wantDamageReported() {
	h.T.Helper()
	h.Anonymous().Do("GET /api/gesundheit", "").Want(503).Has("zustand", "datenbank_beschaedigt")
	wantIn(h.T, "the log", h.Log(), "the database is damaged")
}

// restoreAsOffered takes the way that the damage leaves open, with the backup that the page preselects.
func (h household) restoreAsOffered() {
	h.T.Helper()
	b := h.Browser()
	var page Response
	if link := h.App.Accounts.RescueLink(); link != "" {
		wantIn(h.T, "the log", h.Log(), link)
		page = b.Get(link)
	} else {
		page = b.Post("/anmelden", "name", "anna", "passwort", Password)
	}
	page.Want(http.StatusOK, "The database is damaged")
	newest := regexp.MustCompile(`<option value="([^"]+)"`).FindStringSubmatch(page.Body)[1]
	preview := b.Post(strings.TrimPrefix(page.URL, h.Base)+"/wiederherstellen/auswahl", "sicherung", newest).
		Want(http.StatusOK, "Restore this backup?")
	b.Post(strings.TrimPrefix(preview.URL, h.Base), "passwort", Password).
		Want(http.StatusOK, "The backup is restored", "The damaged database now lies here")
	h.Sleep(0)
	h.Anonymous().Do("GET /api/gesundheit", "").Want(http.StatusOK)
	Equal(h.T, "neuePost after the restore", h.anna.Counters().NewMail, 30)
}

func TestADamagedDatabaseIsReportedSendsNothingAndIsRestored(t *testing.T) {
	for _, table := range []string{"entries", "items"} {
		inHousehold(t, func(t *testing.T, h household) {
			box := h.Mailbox()
			h.anna.WithEmail("en")
			h.useForAWhile()
			good := h.storedFiles()
			h.restartWithBlank(h.lastSectorOf(table))
			damaged := h.DataFiles()["zaehlwerk.db"]

			h.wantDamageReported()
			wantIn(t, "the mail", box.One().Text, "Restore the newest backup")
			counters := h.anna.Do("GET ich/zaehler", "").Want(http.StatusOK).Has("neuePost", "30")
			Equal(t, "marked as stale", counters.Header.Get("X-DMS-Veraltet") != "", true)
			h.anna.Do("GET ich/zustand", "").Want(503)
			h.anna.Do("GET werkbank/zustand", "").Want(503).Has("sicherung", "1")
			h.anna.Do("PUT ich/zahlen/skript", `{"neuePost":1}`).Want(503, "database is damaged")
			Equal(t, "a link in the log", h.App.Accounts.RescueLink(), "")

			h.passNights(8)
			h.receiver.Want(0)
			box.Want(0)
			Equal(t, "the backups are as they were", maps.Equal(h.storedFiles(), good), true)

			h.restoreAsOffered()
			kept := must(filepath.Glob(filepath.Join(h.Flags.Data, backup.SafetyFolder, "*", "zaehlwerk.db")))
			Equal(t, "the damaged file is kept", string(must(os.ReadFile(kept[0]))) == damaged, true)
			h.wantDelivery()
		})
	}
}

func TestADamagedDatabaseGivesNoCalendar(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		h.useForAWhile()
		calendar := "/kalender/" + must(h.App.Accounts.CreateKey("anna", h.anna.User, "", "kalender")) + ".ics"
		h.Browser().Get(calendar).Want(200)
		h.restartWithBlank(h.lastSectorOf("entries"))
		h.Browser().Get(calendar).Want(503) // a reader would erase each event that is missing
	})
}

func TestWithoutReadableAccountsALinkInTheLogRestores(t *testing.T) {
	for _, what := range []string{"users", "the header"} {
		inHousehold(t, func(t *testing.T, h household) {
			h.useForAWhile()
			var sector int64
			if what == "users" {
				sector = h.lastSectorOf(what)
			}
			h.restartWithBlank(sector)
			h.wantDamageReported()
			link := h.App.Accounts.RescueLink()
			Equal(t, "there is a link", link != "", true)
			Equal(t, "a guess works", h.Browser().Get("/einrichten/GUESSED").Status == http.StatusOK, false)
			h.restoreAsOffered()
			h.Browser().Get(link).Want(http.StatusNotFound)
			h.Restart()
			h.wantDelivery()
		})
	}
}

func TestDamageWhileTheServerRunsIsFoundThatNight(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.useForAWhile()
		sector := h.lastSectorOf("entries")
		h.Restart() // so that the log holds no newer copy of the page
		h.Sleep(time.Hour)
		good := h.storedFiles()
		h.overwrite(sector, make([]byte, sectorSize))
		h.Sleep(24 * time.Hour)
		h.wantDamageReported()
		Equal(t, "the backups are as they were", maps.Equal(h.storedFiles(), good), true)
		h.restoreAsOffered()
	})
}

func TestNoBackupIsMadeOfADamagedDatabase(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.useForAWhile()
		sector := h.lastSectorOf("items")
		h.Restart()
		h.overwrite(sector, make([]byte, sectorSize))
		var file bytes.Buffer
		wantFault(t, h.App.Backups.Create(context.Background(), "anna", &file, sheet.Recipient()),
			"error.database_damaged")
		Equal(t, "bytes written", file.Len(), 0)
	})
}

func TestABackupThatWouldNotRestoreFailsAndPrunesNothing(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.useForAWhile()
		good := h.storedFiles()
		h.Check(h.App.DB.Write(func(tx *db.Tx) error { return tx.Exec(`CREATE TABLE added_by_hand (n INTEGER)`) }))
		h.passNights(9)
		h.anna.Do("GET werkbank/zustand", "").Want(503).Has("sicherung", "1")
		Equal(t, "the backups are as they were", maps.Equal(h.storedFiles(), good), true)
	})
}

// Most sectors of a small database are unused, so the seeds choose among those that hold something.
func TestAfterARandomBadSectorTheNumbersAreRightOrTheDamageIsReported(t *testing.T) {
	const seeds = 40
	inHousehold(t, func(t *testing.T, h household) {
		h.useForAWhile()
		good := h.storedFiles()
		h.Stop()
		sound, file := h.Flags.Data, must(os.ReadFile(h.databasePath()))
		var used []int64
		for at := 0; at < len(file); at += sectorSize {
			if !bytes.Equal(file[at:at+sectorSize], make([]byte, sectorSize)) {
				used = append(used, int64(at/sectorSize))
			}
		}
		for seed := range byte(seeds) {
			random := rand.NewChaCha8([32]byte{seed})
			sector, content := used[rand.New(random).IntN(len(used))], make([]byte, sectorSize)
			if seed%2 == 1 {
				must(random.Read(content))
			}
			t.Logf("seed %d damages sector %d", seed, sector)
			h.Flags.Data = t.TempDir()
			h.Check(os.CopyFS(h.Flags.Data, os.DirFS(sound)))
			h.overwrite(sector, content)
			h.Start()
			h.Sleep(2 * time.Minute)
			h.wantRightOrReported()
			for name, content := range good {
				Equal(t, name+" is kept", h.DataFiles()[name] == content, true)
			}
			h.Stop()
		}
	})
}

func (h household) wantRightOrReported() {
	h.T.Helper()
	if h.App.DB.Damage() != nil {
		h.wantDamageReported()
		h.receiver.Want(0)
		h.restoreAsOffered()
		h.receiver.Take()
		return
	}
	h.anna.Push(1) // which has everything counted again
	h.Sleep(time.Minute)
	Equal(h.T, "neuePost", h.receiver.One().Counters.NewMail, 31)
	Equal(h.T, "letters", strings.Count(h.titles(), "vom Amt"), 30)
}

func TestAStoredBackupThatIsNotWholeIsNotDownloaded(t *testing.T) {
	spoil := map[string]func([]byte) []byte{
		"empty":   func([]byte) []byte { return nil },
		"cut":     func(file []byte) []byte { return file[:len(file)-pageSize-100] },
		"altered": func(file []byte) []byte { file[len(file)/2]++; return file },
	}
	inHousehold(t, func(t *testing.T, h household) {
		b := h.anna.Browser()
		for _, kind := range []backup.Kind{backup.Automatic, backup.Daily} {
			if kind == backup.Daily {
				h.SetUpDailyBackup("anna", sheet, "3")
				h.Sleep(time.Second)
			}
			for how, change := range spoil {
				file := must(h.App.Backups.BackUpNow(t.Context(), "anna"))
				h.Check(h.App.Backups.CheckFile(t.Context(), file))
				h.Check(os.WriteFile(filepath.Join(h.App.Backups.Folder(), file.Name), change(h.read(file)), 0o600))
				t.Log(kind, how)
				b.Post(upkeepPage+"/abgelegt/"+file.Name+"/herunterladen",
					"passwort", Password, "passphrase", Password, "wiederholung", Password).
					Want(http.StatusUnprocessableEntity, "incomplete, damaged or altered")
			}
		}
		h.anna.Do("GET werkbank/protokoll", "").Want(http.StatusOK).Lacks("heruntergeladen")
	})
}

func TestAnotherInstancesBackupIsCheckedByItsLength(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		const name = "zaehlwerk-daily-2027-01-01T020000Z.tar.age"
		whole := h.backUp()
		check := func(content []byte) error {
			h.Check(os.MkdirAll(h.App.Backups.Folder(), 0o700))
			h.Check(os.WriteFile(filepath.Join(h.App.Backups.Folder(), name), content, 0o600))
			return h.App.Backups.CheckFile(t.Context(), must(h.App.Backups.File(name)))
		}
		h.Check(check(whole))
		wantFault(t, check(whole[:3*pageSize]), "backup.damaged")
	})
}

func TestAnAdminsPhoneHearsOfDamageOnceItsQuietHoursEnd(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		phone := h.anna.Phone(`"zahlen":[],"ruhezeit":{"von":"22:00","bis":"09:00"}`)
		h.useForAWhile() // until a quarter to eight
		phone.Take()
		h.restartWithBlank(h.lastSectorOf("entries"))
		h.Sleep(time.Hour)
		phone.Want(0)
		h.Sleep(24 * time.Hour)
		wantIn(t, "the message", phone.One().Body, "restore a backup")
	})
}

func TestANightWithoutChangesReplacesABackupThatHasRotted(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.Sleep(day)
		rotten := h.newest()
		h.Sleep(day)
		Equal(t, "the newest backup while it is whole", h.newest().Name, rotten.Name)
		h.Check(os.Truncate(filepath.Join(h.App.Backups.Folder(), rotten.Name), pageSize))
		h.Sleep(day)
		h.Check(h.App.Backups.CheckFile(t.Context(), h.newest()))
	})
}
