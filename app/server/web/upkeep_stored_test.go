package web_test

import (
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/backup"
)

// newestStored is the path below which the newest stored backup has its pages.
func newestStored(w *World) string { return upkeepPage + "/abgelegt/" + w.App.Backups.Files()[0].Name }

func TestAnAutomaticBackupIsListedRestoredAndDownloaded(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		const passphrase = "grüne Gießkanne"
		anna := w.Admin("anna")
		b := anna.Browser()
		b.Get(upkeepPage).Want(http.StatusOK, "Not set up", "No backup yet")
		b.Post(upkeepPage+"/taeglich/jetzt").
			Want(http.StatusOK, "Backed up: zaehlwerk-auto-", "automatic · ", "\u00a0kB")
		stored := newestStored(w)
		b.Get(upkeepPage).Want(http.StatusOK, stored+"/herunterladen", stored+"/wiederherstellen")
		w.User("ben").Browser().Get(stored + "/herunterladen").Want(http.StatusForbidden)

		b.Get(stored+"/herunterladen").Want(http.StatusOK, "New passphrase")
		download := func(passphrase, password string) Response {
			return b.Post(stored+"/herunterladen", "passphrase", passphrase, "wiederholung", passphrase, "passwort",
				password)
		}
		download("", Password).Want(http.StatusUnprocessableEntity, "required")
		download(passphrase, "wrong").Want(http.StatusUnprocessableEntity).Lacks("age-encryption.org")
		file := download(passphrase, Password).Want(http.StatusOK).Body
		uploadBackup(t, b, restoreForm, passphrase, file).Want(http.StatusOK, "Restore this backup?")

		anna.Push(5)
		b.Get(stored + "/wiederherstellen").Want(http.StatusOK).Lacks("Passphrase or key")
		preview := b.Post(stored+"/wiederherstellen").Want(http.StatusOK, "Restore the backup").Lacks("drill")
		b.Post(strings.TrimPrefix(preview.URL, w.Base), "passwort", Password).Want(http.StatusOK).Lacks("old machine")
		Equal(t, "neuePost", anna.Counters().NewMail, 0)

		w.Check(os.RemoveAll(w.App.Config.BackupDir))
		anna.Browser().Get(upkeepPage).Want(http.StatusOK, "The last backup is missing")
	})
}

func TestADownloadSaysThatItWorkedAndItsFormWorksOnce(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		b := w.Admin("anna").Browser()
		b.Post(upkeepPage + "/export").Want(http.StatusUnprocessableEntity).Lacks("protokoll.csv")
		ticket := regexp.MustCompile(`download-\w+`).FindString(b.Get(upkeepPage).Body)
		export := func() Response { return b.Post(upkeepPage+"/export", "passwort", Password, "ticket", ticket) }
		export().Want(http.StatusOK, "protokoll.csv")
		b.Get(upkeepPage).Want(http.StatusOK, "zaehlwerk-export-2027-01-12.zip is made")
		export().Want(http.StatusConflict, "worked already").Lacks("protokoll.csv")
	})
}

func TestTheClosingPageNamesWhatDoesNotWorkOnANewMachine(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, dms, scans := w.Admin("anna"), w.Receiver("http://dms.lan"), t.TempDir()
		dms.Answer(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"neuePost":1}`) })
		anna.Do("POST ich/quellen", `{"art":"dms","name":"Akten","url":"http://dms.lan","token":"dms_x"}`).Want(201)
		anna.Do("POST ich/quellen", `{"art":"ordner","name":"Scanner","pfad":"`+scans+`"}`).Want(201)
		secret, file := backupToNewKey(w)
		w.Stop()
		w.Check(os.Remove(scans))
		w.Flags.Data = t.TempDir()
		w.Start()
		b := w.Browser()
		preview := uploadBackup(t, b, w.App.Accounts.NewSetupLink()+"/wiederherstellen", secret, file)
		preview.Want(http.StatusOK, "Replacement or drill?")
		b.Post(strings.TrimPrefix(preview.URL, w.Base), "zweck", "ersatz").
			Want(http.StatusOK, "cannot be read here", "<strong>Scanner", "the old machine", "anna: Akten").
			Lacks("<strong>Akten")
		w.Sleep(2 * time.Second)
		Equal(t, "the backup at once", w.App.Backups.Files()[0].Kind, backup.Automatic)
	})
}
