package web_test

import (
	"bytes"
	"html"
	"io"
	"mime/multipart"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"filippo.io/age"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/backup"
)

const (
	upkeepPage  = "/werkbank/wartung"
	restoreForm = upkeepPage + "/wiederherstellen"
)

// backupUpload is the restore form as a browser sends it.
func backupUpload(t *testing.T, secret, fileName, file string) (contentType, body string) {
	var buffer bytes.Buffer
	form := multipart.NewWriter(&buffer)
	Equal(t, "field", form.WriteField("passphrase", secret), nil)
	part, err := form.CreateFormFile("datei", fileName)
	Equal(t, "file", err, nil)
	_, _ = io.WriteString(part, file) // a buffer takes everything
	Equal(t, "end", form.Close(), nil)
	return form.FormDataContentType(), buffer.String()
}

func uploadBackup(t *testing.T, b *Browser, path, secret, file string) Response {
	t.Helper()
	contentType, body := backupUpload(t, secret, "a.tar.age", file)
	return b.Send(http.MethodPost, path, contentType, body)
}

func onlyFile(w *World, folder string) string {
	files, err := filepath.Glob(filepath.Join(w.Flags.Data, folder, "*"))
	if err != nil || len(files) != 1 {
		w.T.Fatalf("%s holds %v (%v), want one file", folder, files, err)
	}
	return files[0]
}

func backupToNewKey(w *World) (secret, file string) {
	identity, err := age.GenerateX25519Identity()
	w.Check(err)
	var buffer bytes.Buffer
	w.Check(w.App.Backups.Create(w.T.Context(), "anna", &buffer, identity.Recipient()))
	return identity.String(), buffer.String()
}

func TestAnAdminDownloadsABackupAndRestoresIt(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		const passphrase = "grüne Gießkanne"
		anna := w.Admin("anna")
		b := anna.Browser()
		download := func(repeated, password string) Response {
			return b.Post(upkeepPage+"/sicherung", "passphrase", passphrase, "wiederholung", repeated, "passwort",
				password)
		}
		download("grüne Kanne", Password).Want(http.StatusUnprocessableEntity, "not the same").Lacks(passphrase)
		refused := download(passphrase, "wrong").Want(http.StatusUnprocessableEntity)
		Equal(t, "download without the password", refused.Header.Get("Content-Disposition"), "")
		file := download(passphrase, Password).Want(http.StatusOK)
		Equal(t, "name", file.Header.Get("Content-Disposition"),
			"attachment; filename=zaehlwerk-2027-01-12T063000Z.tar.age")

		anna.Push(5)
		uploadBackup(t, b, restoreForm, "rote Gießkanne", file.Body).
			Want(http.StatusUnprocessableEntity, "passphrase is wrong", `aria-invalid="true"`).Lacks("rote")
		preview := uploadBackup(t, b, restoreForm, passphrase, file.Body).
			Want(http.StatusOK, "anna: werkbank", `value="1" checked`)
		confirm := strings.TrimPrefix(preview.URL, w.Base)
		b.Post(confirm, "passwort", "wrong").Want(http.StatusUnprocessableEntity, "anna: werkbank")
		Equal(t, "neuePost before the yes", anna.Counters().NewMail, 5)
		b.Post(confirm, "passwort", Password).Want(http.StatusOK, "The backup is restored").Lacks("Signed in as")
		Equal(t, "neuePost", anna.Counters().NewMail, 0)
		b.Get(upkeepPage).Lacks("Signed in as")

		b = anna.Browser()
		b.Post(upkeepPage+"/abgelegt/..%2Fkey.txt/herunterladen", "passwort", Password).Want(http.StatusNotFound)
		safetyCopy := upkeepPage + "/abgelegt/" + filepath.Base(onlyFile(w, "before-restore"))
		undo := b.Post(safetyCopy+"/wiederherstellen", "passphrase", passphrase).Want(http.StatusOK)
		b.Post(strings.TrimPrefix(undo.URL, w.Base), "passwort", Password).Want(http.StatusOK)
		Equal(t, "neuePost after undoing", anna.Counters().NewMail, 5)
	})
}

func TestTheFirstRunPageRestoresOnlyWithItsLinkAndOnlyOnce(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.Admin("anna")
		secret, file := backupToNewKey(w)
		w.Stop()
		w.Flags.Data = t.TempDir()
		w.Start()
		b, link := w.Browser(), w.App.Accounts.NewSetupLink()
		uploadBackup(t, b, "/einrichten/GUESSED/wiederherstellen", secret, "").Want(http.StatusNotFound)
		uploadBackup(t, b, link+"/wiederherstellen", secret[:40], file).
			Want(http.StatusUnprocessableEntity, "typing error", secret[:40])

		stage := func() string {
			return strings.TrimPrefix(uploadBackup(t, b, link+"/wiederherstellen", secret,
				file).Want(http.StatusOK).URL, w.Base)
		}
		confirm := stage()
		b.Post(confirm+"/abbrechen").Want(http.StatusOK, "Or restore a backup")
		b.Post(confirm).Want(http.StatusNotFound, "Upload it again")
		confirm = stage()
		b.Post(strings.Replace(confirm, link, "/einrichten/GUESSED", 1)).Want(http.StatusNotFound)
		b.Post(confirm, "zweck", "ersatz").Want(http.StatusOK, "The backup is restored")
		anna.Do("GET ich", "").Want(http.StatusOK)
		uploadBackup(t, b, link+"/wiederherstellen", secret, "").Want(http.StatusNotFound)
	})
}

// trickle is a line that takes 800 µs a byte.
type trickle struct{ io.Reader }

func (s trickle) Read(p []byte) (int, error) {
	n, err := s.Reader.Read(p[:min(len(p), 1000)])
	time.Sleep(time.Duration(n) * 800 * time.Microsecond)
	return n, err
}

func TestTransfersHaveNoTimeLimitWhileTheyMove(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		client := http.Client{Jar: w.Admin("anna").Browser().Jar, Transport: w.Net.Transport()}
		start := w.Now()
		download, err := client.PostForm(w.Base+upkeepPage+"/sicherung", map[string][]string{
			"passphrase": {"grüne Gießkanne"}, "wiederholung": {"grüne Gießkanne"}, "passwort": {Password},
		})
		w.Check(err)
		file, err := io.ReadAll(trickle{download.Body})
		w.Check(err)
		w.Check(download.Body.Close())
		if took := w.Now().Sub(start); took < 150*time.Second {
			t.Errorf("at %s, the download did not outlast the server's limits", took)
		}

		contentType, body := backupUpload(t, "grüne Gießkanne", "a.tar.age", string(file))
		preview, err := client.Post(w.Base+restoreForm, contentType, trickle{strings.NewReader(body)})
		w.Check(err)
		w.Check(preview.Body.Close())
		Equal(t, "status of the upload", preview.StatusCode, http.StatusOK)
	})
}

func TestAnUploadThatCannotWorkIsRefusedWithItsCause(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		b := w.Admin("anna").Browser()
		secret, file := backupToNewKey(w)
		contentType, body := backupUpload(t, secret, "", "")
		b.Send(http.MethodPost, restoreForm, contentType, body).Want(http.StatusUnprocessableEntity, "Choose the file").
			Lacks(secret)
		b.Post(restoreForm, "passphrase", secret).Want(http.StatusBadRequest)
		uploadBackup(t, b, restoreForm, "", file).Want(http.StatusUnprocessableEntity, "instance key does not open")
		uploadBackup(t, b, restoreForm, secret, file[:len(file)/2]).Want(http.StatusUnprocessableEntity, "incomplete").
			Lacks(secret)
		uploadBackup(t, b, restoreForm, secret, strings.Repeat("a film ", 1<<20)).
			Want(http.StatusUnprocessableEntity, "not a Zählwerk backup")

		huge, err := http.NewRequest(http.MethodPost, w.Base+restoreForm, iotest.ErrReader(io.ErrUnexpectedEOF))
		w.Check(err)
		huge.ContentLength = backup.MaxUpload + 1
		huge.Header.Set("Expect", "100-continue")
		transport := w.Net.Transport()
		transport.ExpectContinueTimeout = time.Minute
		refusal, err := (&http.Client{Jar: b.Jar, Transport: transport}).Do(huge)
		w.Check(err)
		w.Check(refusal.Body.Close())
		Equal(t, "status past the limit", refusal.StatusCode, http.StatusRequestEntityTooLarge)
	})
}

func TestTheRecoverySheetTakesOverOnceItIsHeldAndIsStoredNowhere(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		b := w.Admin("anna").Browser()
		const form = upkeepPage + "/taeglich"
		b.Post(form, "anzahl", "7", "passwort", "wrong").Want(http.StatusUnprocessableEntity, `value="7"`)
		b.Post(form, "anzahl", "0", "passwort", Password).Want(http.StatusUnprocessableEntity, "from 1 to 365")
		Equal(t, "backups so far", len(w.App.Backups.Files()), 0)

		sheet := b.Post(form, "anzahl", "7", "passwort", Password).Want(http.StatusOK, "Print this page")
		text := html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(sheet.Body, ""))
		secret := regexp.MustCompile(`AGE-SECRET-KEY-1\w{58}`).FindString(text)
		const proof = upkeepPage + "/notfallblatt/pruefen"
		Equal(t, "the reloaded sheet", b.Get(upkeepPage+"/notfallblatt").Body == sheet.Body, true)
		w.Admin("ben").Browser().Get(upkeepPage + "/notfallblatt").Want(http.StatusNotFound).Lacks("AGE-SECRET")
		b.Get(proof).Want(http.StatusOK).Lacks(secret[len(secret)-3:] + "<")
		for _, wrong := range []string{"", secret[len(secret)-3:], secret[20:40]} {
			b.Post(proof, "schluessel", wrong).Want(http.StatusUnprocessableEntity, "not the last 13")
		}
		b.Get(upkeepPage).Want(http.StatusOK, "Not set up", "not in force yet")
		end := strings.ToLower(strings.ReplaceAll(secret[len(secret)-13:], "0", "O"))
		b.Post(proof, "schluessel", end[:5]+" "+end[5:10]+" "+end[10:]).Want(http.StatusOK, "is in force")
		b.Get(upkeepPage + "/notfallblatt").Want(http.StatusNotFound).Lacks("AGE-SECRET")
		w.Sleep(time.Second)
		b.Get(upkeepPage).Want(http.StatusOK, "Last backed up", "same disk", "The backups of 7 days")
		b.Post(newestStored(w)+"/wiederherstellen", "passphrase", secret).Want(http.StatusOK, "Restore this backup?")
		file := b.Post(newestStored(w)+"/herunterladen", "passwort", Password).Want(http.StatusOK).Body
		uploadBackup(t, b, restoreForm, secret, file).Want(http.StatusOK, "Restore this backup?")
		Equal(t, "a file holds the key", w.DataHolds(secret), false)
		Equal(t, "times that the log holds the key", strings.Count(w.Log(), secret), 0)

		b.Post(form+"/anzahl", "anzahl", "1").Want(http.StatusOK, "The backups of one day")
		w.Sleep(time.Minute)
		w.SetClock(w.Now().Add(24 * time.Hour))
		w.Sleep(time.Minute)
		Equal(t, "backups kept", len(w.App.Backups.Files()), 1)
		b.Post(form+"/aus").Want(http.StatusOK, "Set up the daily backup")
	})
}

func TestAnOwnKeyTakesOverOnceItIsHeldAndIsStoredNowhere(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		const form, proof = upkeepPage + "/taeglich", upkeepPage + "/notfallblatt/pruefen"
		b := w.Admin("anna").Browser()
		own, err := age.GenerateX25519Identity()
		w.Check(err)
		secret, public := own.String(), own.Recipient().String()
		other, _ := backupToNewKey(w)
		for _, misplaced := range []string{secret, secret[:70]} {
			b.Post(form, "anzahl", "7", "empfaenger", misplaced, "passwort", Password).
				Want(http.StatusUnprocessableEntity, "That is the secret key").Lacks(secret[20:60])
		}

		b.Post(form, "anzahl", "7", "empfaenger", public, "passwort", Password).
			Want(http.StatusOK, "Check your own key", public)
		for wrong, cause := range map[string]string{
			"": "not a secret age key", public: "not a secret age key", secret[:70]: "typing error",
			other: "does not belong to the public key",
		} {
			b.Post(proof, "schluessel", wrong).Want(http.StatusUnprocessableEntity, cause).Lacks(secret, other)
		}
		w.Sleep(time.Second)
		b.Get(upkeepPage).Want(http.StatusOK, "Not set up", "not in force yet")

		b.Post(proof, "schluessel", "# public key: "+public+secret).Want(http.StatusOK, "is in force", public)
		w.Sleep(time.Second)
		b.Post(newestStored(w)+"/wiederherstellen", "passphrase", secret).Want(http.StatusOK, "Restore this backup?")
		Equal(t, "a file holds the key", w.DataHolds(secret), false)
		Equal(t, "times that the log holds the key", strings.Count(w.Log(), secret), 0)
	})
}

func TestTheMaintenancePagesButtons(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben := w.Admin("anna").WithEmail("en"), w.User("ben").Browser()
		b := anna.Browser()
		b.Get(upkeepPage).Want(http.StatusOK, "No mail server")
		box := w.Mailbox()
		b.Post(upkeepPage+"/testmail").Want(http.StatusOK, "anna@example.org")
		box.One()

		b.Post(upkeepPage+"/modus", "aktiv", "1").Want(http.StatusOK, "End maintenance")
		b.Get(upkeepPage).Want(http.StatusOK, "pushes meanwhile are refused")
		ben.Get("/").Want(http.StatusServiceUnavailable, "goes away by itself")
		b.Post(upkeepPage+"/modus").Want(http.StatusOK, "Begin maintenance")

		old := w.DataFiles()["key.txt"]
		b.Post(upkeepPage+"/schluessel").Want(http.StatusOK, "Older backups still open")
		if key := w.DataFiles()["key.txt"]; key == old {
			t.Errorf("the key file still holds %q", key)
		}

		b.Post(upkeepPage+"/export", "passwort", Password).Want(http.StatusOK, "protokoll.csv")
		ben.Post(upkeepPage + "/export").Want(http.StatusForbidden)
		ben.Post("/profil/export").Want(http.StatusOK, "eintraege.csv").Lacks("protokoll.csv")
	})
}
