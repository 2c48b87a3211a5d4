package backup_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"zaehlwerk/app"
	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/backup"
)

// stage returns the backup as the page's preview has it.
func (h household) stage(file []byte) *backup.Unpacked {
	return must(h.App.Backups.Staged(must(h.App.Backups.Stage(h.T.Context(), bytes.NewReader(file), sheetSecret()))))
}

func spell(lists []backup.List) string {
	var lines []string
	for _, list := range lists {
		title := list.Title.Key[strings.LastIndex(list.Title.Key, ".")+1:]
		lines = append(lines, title+": "+strings.Join(list.Items, ", "))
	}
	return strings.Join(lines, "\n")
}

func slowlyAnswer(letters int, after time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(after)
		_, _ = fmt.Fprintf(w, `{"neuePost":%d}`, letters)
	}
}

func TestSourcesAreReadBeforeRestoredNumbersGoOut(t *testing.T) {
	ways := map[string]func(household, []byte){
		"on the page": func(h household, file []byte) { h.restore(file, true) },
		"by a command, and then killed": func(h household, file []byte) {
			h.Stop()
			h.restoreStoppedWith(file, backup.Choices{Resend: true})
			h.Start()
			h.Sleep(time.Second)
			h.Crash()
			h.Start()
		},
		"during maintenance": func(h household, file []byte) {
			h.Check(h.App.Maintenance.Set("anna", true))
			h.restore(file, true)
			h.Sleep(time.Hour)
			h.Check(h.App.Maintenance.Set("anna", false))
		},
	}
	for name, restore := range ways {
		for want, now := range map[int64]http.HandlerFunc{0: slowlyAnswer(0, 4*time.Second), 7: Hang} {
			t.Run(fmt.Sprint(name, "/", want), func(t *testing.T) {
				inHousehold(t, func(t *testing.T, h household) {
					dms := h.Receiver("http://dms.lan")
					dms.Answer(slowlyAnswer(7, 0))
					h.anna.Do("POST ich/quellen", `{"art":"dms","url":"http://dms.lan","token":"dms_x"}`).Want(201)
					h.Sleep(2 * time.Minute)
					file := h.backUp()
					h.receiver.Take()
					dms.Answer(now)
					restore(h, file)
					h.Sleep(5 * time.Minute)
					Equal(t, "neuePost", h.receiver.One().Counters.NewMail, want)
				})
			})
		}
	}
}

func TestADrillSendsNothing(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.failOnce()
		file := h.backUp()
		Equal(t, "foreign where it was made", h.stage(file).Foreign, false)
		h.Check(h.App.Backups.ChangeKey("anna"))
		Equal(t, "foreign after a key change", h.stage(file).Foreign, false)
		h.onNewMachine()
		h.Start()
		Equal(t, "foreign on another machine", h.stage(file).Foreign, true)

		h.restoreWith(file, sheetSecret(), backup.Choices{Resend: true, Drill: true})
		h.Sleep(time.Hour)
		h.Restart()
		h.Sleep(time.Hour)
		h.receiver.Want(0)
		h.Anonymous().Do("GET /api/gesundheit", "").Has("zustand", "wartung")
		browser := h.anna.Browser()
		browser.Get("/werkbank/wartung").Want(http.StatusOK, "This is a copy for a drill")
		browser.Post("/werkbank/wartung/modus").Want(http.StatusOK).Lacks("drill")
		h.wantDelivery()
	})
}

// revokeKeysOf revokes all of a client's keys.
func (h household) revokeKeysOf(c *Client) {
	for _, key := range must(h.App.Accounts.Keys(c.User.ID)) {
		h.Check(h.App.Accounts.RevokeKey(c.User.Acting(), key.ID))
	}
}

func TestARevokedKeyStaysRevoked(t *testing.T) {
	for name, restore := range map[string]func(household, []byte){
		"on the page": func(h household, file []byte) { h.restore(file, false) },
		"twice": func(h household, file []byte) {
			h.restore(file, false)
			h.restore(file, false)
		},
		"by a command, without the instance key": func(h household, file []byte) {
			h.Stop()
			h.Check(os.Remove(filepath.Join(h.Flags.Data, "key.txt")))
			h.restoreStopped(file)
			h.Start()
		},
	} {
		t.Run(name, func(t *testing.T) {
			inHousehold(t, func(t *testing.T, h household) {
				ben, oma := h.User("ben"), h.User("oma")
				file := h.backUp()
				h.revokeKeysOf(ben)
				h.Check(h.App.Accounts.Delete("anna", oma.User.ID))
				Equal(t, "preview", spell(h.stage(file).Lists), "returning: oma\nadmins: anna\n"+
					"keys: anna: werkbank (werkbank), oma: schreiben (schreiben)\n"+
					"revoked: ben: schreiben (schreiben)\ntargets: http://nodered.lan:1880")
				restore(h, file)
				ben.Do("GET ich", "").Want(http.StatusUnauthorized)
				oma.Do("GET ich", "").Want(http.StatusOK)
				h.anna.Do("GET ich", "").Want(http.StatusOK)
			})
		})
	}
}

func TestAKeyThatOnlyARestoreDroppedReturnsWithTheSafetyCopy(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		file := h.backUp()
		later := h.anna.WithLevel("lesen")
		h.restore(must(os.ReadFile(h.restore(file, false))), false)
		later.Do("GET ich", "").Want(http.StatusOK)
	})
}

func TestAKeyThatTheFirstReleaseRevokedStaysRevoked(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		w.Stop()
		w.Flags.Data = t.TempDir()
		w.Check(os.CopyFS(w.Flags.Data, os.DirFS("testdata/first/data")))
		alter(filepath.Join(w.Flags.Data, "zaehlwerk.db"), `
			INSERT INTO audit_log (at, actor, action, subject)
			SELECT created_at + 1, 'anna', 'schluessel.widerrufen', 'anna: ' || name FROM api_keys;
			DELETE FROM api_keys`)
		meetNeighbours(w)
		w.Start()
		file := must(os.ReadFile("testdata/first/backup.tar.age"))
		for range 2 {
			household{World: w}.restoreWith(file, must(backup.Passphrase(releasePassphrase)), backup.Choices{})
			Equal(t, "keys", must(db.Value[int](w.App.DB, `SELECT count(*) FROM api_keys`)), 0)
		}
	})
}

func TestWhatStillPointsAtTheOldMachineIsListed(t *testing.T) {
	const (
		old     = "http://pi.lan:8420"
		callers = "pokes: anna: Akten\nkeys: anna: werkbank (werkbank)\n"
	)
	inHousehold(t, func(t *testing.T, h household) {
		h.Flags.URL = old
		h.Restart()
		h.Receiver("http://dms.lan").Answer(slowlyAnswer(0, 0))
		h.anna.Do("POST ich/quellen", `{"art":"dms","name":"Akten","url":"http://dms.lan","token":"dms_x"}`).Want(201)
		h.anna.WebhookFrom(`{"name":"daneben","url":"http://pi.lan:1880/z","aktiv":false}`)
		h.anna.WebhookFrom(`{"name":"lokal","url":"http://127.0.0.1:1880/z","aktiv":false}`)
		file := h.backUp()
		Equal(t, "on the same machine", spell(h.stage(file).LeftBehind(old)), "")

		h.onNewMachine()
		h.Start()
		Equal(t, "under the same address", spell(h.stage(file).LeftBehind(old)), "places: http://127.0.0.1:1880")
		const places = "places: http://127.0.0.1:1880, http://pi.lan:1880"
		Equal(t, "with the old setting", spell(h.stage(file).LeftBehind("http://nas.lan:8420")),
			"setting: "+old+"\n"+callers+places)
		h.Flags.URL = "http://nas.lan:8420"
		h.Restart()
		Equal(t, "under another address", spell(h.stage(file).LeftBehind("")), callers+places)
	})
}

func TestRestoredPushedNumbersAreStaleUntilPushedOrConfirmed(t *testing.T) {
	for name, end := range map[string]func(household){
		"pushed": func(h household) { h.anna.Push(0) },
		"confirmed": func(h household) {
			h.anna.Do("PATCH ich/quellen/1", `{"bestaetigt":true}`).Want(http.StatusOK).Has("veraltet", "null")
		},
		"confirmed on the card": func(h household) {
			b := h.anna.Browser()
			b.Get("/profil/quellen").Want(http.StatusOK, "come from a backup", "/profil/quellen/1/bestaetigen")
			b.Post("/profil/quellen/1/bestaetigen").Want(http.StatusOK).Lacks("from a backup")
		},
	} {
		t.Run(name, func(t *testing.T) {
			inHousehold(t, func(t *testing.T, h household) {
				h.anna.Push(0)
				file := h.backUp()
				h.anna.Push(3)
				h.Sleep(time.Minute)
				h.receiver.Take()
				h.restore(file, true)
				h.Sleep(time.Minute)
				Equal(t, "the message is marked", h.receiver.One().Header.Get("X-DMS-Veraltet") != "", true)
				h.Restart()
				h.anna.Do("GET ich/zustand", "").Want(503).Has("quellen", "1")
				end(h)
				h.anna.Do("GET ich/zustand", "").Want(http.StatusOK)
			})
		})
	}
}

func TestACommandThatWritesAndARestoreWaitForEachOther(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		file := h.backUp()
		unpacked := h.stage(file)
		command := must(app.Attach(h.App.Config, h.Options()))
		safetyCopy := make(chan string, 1)
		go func() { safetyCopy <- must(h.App.Backups.Restore(t.Context(), "anna", unpacked, backup.Choices{})) }()
		h.Sleep(time.Minute)
		must(command.Accounts.Invite(audit.CommandLine, account.Draft{Name: "ben"}))
		h.Check(command.Close())
		Equal(t, "users in the safety copy", h.stage(must(os.ReadFile(<-safetyCopy))).Users, 2)

		h.Check(backup.AsRestore(t.Context(), h.Flags.Data, func() {
			_, err := app.Attach(h.App.Config, h.Options())
			wantFault(t, err, "backup.busy")
		}))
	})
}
