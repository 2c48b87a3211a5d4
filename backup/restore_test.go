package backup_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"zaehlwerk/app"
	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/backup"
)

func TestAWaitingMessageArrivesFromANewMachine(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		failed := h.failOnce()
		file := h.backUp()
		h.onNewMachine()
		h.Start()
		Equal(t, "safety copy of an empty instance", h.restore(file, false), "")
		h.Sleep(time.Hour)
		got := h.receiver.One()
		Equal(t, "id", got.ID, failed.ID)
		Equal(t, "body", got.Body, failed.Body)
		Equal(t, "spacing", got.At.Sub(failed.At), 30*time.Second)
		h.wantSigned(got)
		h.Restart()
		h.wantDelivery()
	})
}

func TestARestoreCanSendTheCurrentNumbersAfterTheWaitingMessage(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		failed := h.failOnce()
		h.restore(h.backUp(), true)
		h.Sleep(time.Hour)
		got := h.receiver.Want(2)
		Equal(t, "the first is the waiting one", got[0].ID, failed.ID)
		if got[1].ID == failed.ID {
			t.Errorf("the second has the old id %s", failed.ID)
		}
		Equal(t, "neuePost", got[1].Counters.NewMail, 1)
	})
}

func TestReceiversWithNewerNumbersAreSetBackOnlyIfAsked(t *testing.T) {
	for resend, messages := range map[bool]int{false: 0, true: 1} {
		inHousehold(t, func(t *testing.T, h household) {
			file := h.backUp()
			h.anna.Push(9)
			h.Sleep(time.Minute)
			h.receiver.One()
			h.restore(file, resend)
			h.Sleep(time.Hour)
			for _, got := range h.receiver.Want(messages) {
				Equal(t, "neuePost", got.Counters.NewMail, 0)
			}
			h.wantDelivery()
		})
	}
}

func TestAnETagFromBeforeARestoreDoesNotMatchOtherNumbers(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		file := h.backUp()
		h.anna.Push(1)
		before := h.anna.Do("GET ich/zaehler", "")
		h.restore(file, false)
		h.anna.Push(2)
		h.anna.Do("GET ich/zaehler", "", "If-None-Match", before.Header.Get("ETag")).Want(http.StatusOK).
			Has("stand", before.Get("stand"))
	})
}

func TestARestoreAfterAKillGivesExactlyTheBackupsContents(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.addEntry("Miete")
		file := h.backUp()
		for i := range 50 {
			h.addEntry(fmt.Sprint("danach ", i))
		}
		h.Crash()
		wantIn(t, "the log that the kill left", h.DataFiles()["zaehlwerk.db-wal"], "danach 49")
		h.restoreStopped(file)
		h.Start()
		Equal(t, "entries", h.titles(), "Miete")
		h.wantDelivery()
	})
}

func TestTheSafetyCopyUndoesARestore(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		file := h.backUp()
		h.addEntry("Miete")
		safetyCopy := h.restore(file, false)
		Equal(t, "entries", h.titles(), "")
		h.restore(must(os.ReadFile(safetyCopy)), false)
		Equal(t, "entries after undoing", h.titles(), "Miete")
	})
}

func TestARestoreEndsSessionsLinksAndMails(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		box := h.Mailbox()
		box.Answer("", "421 not now")
		h.anna.WithEmail("de")
		must(h.App.Accounts.NewLink("anna", h.anna.User.ID))
		session := must(h.App.Accounts.StartSession(h.anna.User, i18n.German))
		h.Sleep(time.Second)
		left := func() int {
			const query = `SELECT (SELECT count(*) FROM outbox) + (SELECT count(*) FROM password_links)`
			return must(db.Value[int](h.App.DB, query))
		}
		Equal(t, "mails and links before", left(), 2)
		h.restore(h.backUp(), false)
		Equal(t, "mails and links after", left(), 0)
		_, err := h.App.Accounts.Session(session)
		wantFault(t, err, "account.signed_out")
		h.anna.Do("GET werkbank/protokoll", "").Want(http.StatusOK).
			Has("0.aktion", "sicherung.eingespielt", "0.benutzer", "anna")
	})
}

func TestMaintenanceModeStaysAsItIsOnTheMachine(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		running := h.backUp()
		h.Check(h.App.Maintenance.Set("anna", true))
		resting := h.backUp()
		h.restore(running, true)
		h.Sleep(time.Hour)
		h.receiver.Want(0)
		h.Check(h.App.Maintenance.Set("anna", false))
		h.restore(resting, false)
		h.wantDelivery()
	})
}

func TestNoIDIsHandedOutAgainAfterARestore(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		file := h.backUp()
		gone := h.anna.Webhook(h.receiver.URL)
		h.restore(file, false)
		if id := h.anna.Webhook(h.receiver.URL).ID; id == gone.ID {
			t.Errorf("the id %v was handed out again", id)
		}
		h.anna.Do("GET "+gone.Path, "").Want(http.StatusNotFound)
	})
}

func TestAResultInFlightDoesNotTouchRestoredData(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		file := h.backUp()
		h.receiver.Answer(Hang)
		h.anna.Push(5)
		h.Sleep(3 * time.Second)
		h.restore(file, false)
		h.Sleep(time.Hour)
		h.receiver.One()
		h.anna.Do("GET "+h.hook.Path, "").Has("fehlschlaege", "0")
	})
}

func TestThePreviewShowsWhatWouldReturn(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.Flags.SMTPPassword, h.Flags.Spacing = "streng-geheim", "45s"
		h.Restart()
		h.User("ben")
		h.addEntry("Miete")
		made, file := h.Now(), h.backUp()
		h.Flags.SMTPPassword, h.Flags.Spacing = "", ""
		got, err := backup.Verify(context.Background(), must(h.Flags.Parse()), bytes.NewReader(file), sheetSecret())
		h.Check(err)
		want := backup.Preview{
			Created: made, Version: "dev", Users: 2, Entries: 1, Webhooks: 1,
			Lists: []backup.List{
				{Title: i18n.M("backup.list.admins"), Items: []string{"anna"}},
				{Title: i18n.M("backup.list.keys"),
					Items: []string{"anna: werkbank (werkbank)", "ben: schreiben (schreiben)"}},
				{Title: i18n.M("backup.list.targets"), Items: []string{"http://nodered.lan:1880"}},
			},
			Settings: []backup.Difference{{Name: "ZAEHLWERK_SPACING", Then: "45s", Here: "30s"}},
		}
		Equal(t, "preview", cmp.Diff(want, got), "")
		wantNotIn(t, "the manifest", string(membersOf(file)[0].content), "streng-geheim")
	})
}

func TestACommandsBackupListsTheServersSettings(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.Flags.Spacing = "45s"
		h.Restart()
		h.Flags.Spacing = ""
		cfg := must(h.Flags.Parse())
		command := must(app.AttachToRead(cfg, h.Options()))
		var file bytes.Buffer
		h.Check(errors.Join(command.Backups.Create(t.Context(), "anna", &file, sheet.Recipient()), command.Close()))
		got := must(backup.Verify(t.Context(), cfg, &file, sheetSecret())).Settings
		Equal(t, "settings", cmp.Diff([]backup.Difference{{Name: "ZAEHLWERK_SPACING", Then: "45s", Here: "30s"}}, got),
			"")
	})
}

func TestAnUploadWaitsOnlyForItsUploaderAndNotForEver(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		file, files := h.backUp(), len(h.DataFiles())
		stage := func() string {
			return must(h.App.Backups.Stage(context.Background(), bytes.NewReader(file), sheetSecret()))
		}
		first, second := stage(), stage()
		for _, token := range []string{first, "", "guessed"} {
			_, err := h.App.Backups.Staged(token)
			wantFault(t, err, "backup.not_staged")
		}
		unpacked := must(h.App.Backups.Staged(second))
		h.Sleep(30 * time.Minute)
		Equal(t, "files", len(h.DataFiles()), files)
		_, err := h.App.Backups.Restore(context.Background(), "anna", unpacked, backup.Choices{})
		wantFault(t, err, "backup.not_staged")

		stage()
		h.Crash()
		h.Start()
		Equal(t, "leftovers of a kill", len(must(filepath.Glob(filepath.Join(h.Flags.Data, ".*")))), 0)
	})
}

func TestARestoreWorksWhereTheInstanceCannotStart(t *testing.T) {
	overwrite := func(name, content string) func(household) {
		return func(h household) { h.Check(os.WriteFile(filepath.Join(h.Flags.Data, name), []byte(content), 0o600)) }
	}
	for name, ruin := range map[string]func(household){
		"a missing key":     func(h household) { h.Check(os.Remove(filepath.Join(h.Flags.Data, "key.txt"))) },
		"a wrong key":       overwrite("key.txt", sheet.String()),
		"an unreadable key": overwrite("key.txt", "\x00\x00"),
		"no database":       overwrite("zaehlwerk.db", "what a dying SD card returns, and plenty of it"),
		"a newer database": func(h household) {
			alter(filepath.Join(h.Flags.Data, "zaehlwerk.db"), `PRAGMA user_version = 999`)
		},
		"a damaged page": func(h household) {
			overwrite("zaehlwerk.db", string(spoilLastPage([]byte(h.DataFiles()["zaehlwerk.db"]))))(h)
		},
	} {
		t.Run(name, func(t *testing.T) {
			inHousehold(t, func(t *testing.T, h household) {
				h.addEntry("Miete")
				file := h.backUp()
				h.addEntry("danach")
				h.Stop()
				ruin(h)
				old := h.DataFiles()["zaehlwerk.db"]
				kept := h.restoreStopped(file)
				Equal(t, "the old database is kept",
					digest(string(must(os.ReadFile(filepath.Join(kept, "zaehlwerk.db"))))), digest(old))
				h.Start()
				Equal(t, "entries", h.titles(), "Miete")
				h.wantDelivery()
			})
		})
	}
}

func digest(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content)))[:12] }

// writerFunc lets a test act in the middle of a backup.
type writerFunc func()

func (f writerFunc) Write(p []byte) (int, error) {
	f()
	return len(p), nil
}

func TestDuringABackupDeliveryGoesOnAndUpkeepWaits(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		file := h.backUp()
		unpacked := h.stage(file)
		h.Check(h.App.Backups.Create(context.Background(), "anna", writerFunc(sync.OnceFunc(func() {
			h.wantDelivery()
			wantFault(t, h.App.Backups.ChangeKey("anna"), "backup.busy")
			wantFault(t, h.App.Backups.Create(context.Background(), "anna", new(bytes.Buffer), sheet.Recipient()),
				"backup.busy")
			_, err := h.App.Backups.Restore(context.Background(), "anna", unpacked, backup.Choices{})
			wantFault(t, err, "backup.busy")
		})), sheet.Recipient()))
		h.Check(h.App.Backups.ChangeKey("anna"))
	})
}

func TestAWriteDuringARestoreIsRefusedOrInTheSafetyCopy(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		restore := func(file []byte) string {
			unpacked := must(backup.Unpack(context.Background(), h.App.Config, bytes.NewReader(file), sheetSecret()))
			return must(h.App.Backups.Restore(context.Background(), "anna", unpacked, backup.Choices{}))
		}
		const entry = `{"art":"post","titel":"Brief"}`
		file := h.backUp()
		h.receiver.Answer(Hang) // so the restore has an attempt to wait for
		h.anna.Push(1)
		h.Sleep(3 * time.Second)
		safetyCopy := make(chan string)
		go func() { safetyCopy <- restore(file) }()
		h.Sleep(time.Second)
		h.anna.Do("PUT ich/eintraege/early", entry).Want(http.StatusCreated)
		kept := must(os.ReadFile(<-safetyCopy))
		h.anna.Do("GET ich/eintraege", "").Has("#", "0")
		h.Sleep(time.Minute) // the backup that follows a restore

		var late Response
		// After one step, the safety copy has its snapshot.
		h.App.Backups.Log = slog.New(&saboteur{Handler: slog.DiscardHandler, stepsLeft: 1, mishap: func() {
			late = h.anna.Do("PUT ich/eintraege/late", entry)
		}})
		restore(kept)
		late.Want(http.StatusServiceUnavailable)
		h.anna.Do("GET ich/eintraege", "").Has("#", "1", "0.id", "early")
	})
}
