package reminder_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/source/paperless/paperlesstest"
	"zaehlwerk/views"
)

func TestAScanRingsThoughAnotherWasFiledButANewFolderDoesNot(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, folder := w.Admin("anna").WithEmail("en"), t.TempDir()
		scan := func(name string) { w.Check(os.WriteFile(filepath.Join(folder, name), []byte(name), 0o600)) }
		scan("a.pdf")
		scan("b.pdf")
		phone := anna.Phone(Suggested)
		anna.Browser().Post("/profil/quellen/neu", "art", "ordner", "pfad", folder).Want(200)
		anna.Do("GET ich/zaehler", "").Has("neuePost", "2")
		phone.Says()

		scan("third.pdf")
		w.Check(os.Remove(filepath.Join(folder, "a.pdf")))
		w.Sleep(time.Minute)
		phone.Says("1 new document – in all, you have 2 documents in your inbox.")

		w.Check(os.Rename(filepath.Join(folder, "b.pdf"), filepath.Join(folder, "Finanzamt.pdf")))
		w.Sleep(time.Minute)
		phone.Says()
	})
}

func TestAFolderThatAwaitedApprovalRingsOnlyForLaterFiles(t *testing.T) {
	for _, shared := range []bool{false, true} {
		Run(t, func(t *testing.T, w *World) {
			anna, ben, folder := w.Admin("anna"), w.User("ben"), t.TempDir()
			home := ben.User.Home()
			if shared {
				home = w.Group("Haushalt", anna, ben).User.Home()
			}
			w.Check(os.WriteFile(filepath.Join(folder, "a.pdf"), nil, 0o600))
			annas, bens := anna.Phone(`"hinweise":false`), ben.Phone(`"hinweise":false`)
			ben.Browser().Post(home+"/quellen/neu", "art", "ordner", "pfad", folder, views.AskField, "1").Want(200)
			w.Restart()
			w.Check(w.App.Places.Answer("anna", 1, folder, true))
			bens.Says()
			annas.Says()
			ben.Do("GET ich/zaehler", "").Has("neuePost", "1")

			w.Check(os.WriteFile(filepath.Join(folder, "second.pdf"), []byte("%PDF"), 0o600))
			w.Sleep(2 * time.Minute)
			bens.Want(1)
		})
	}
}

func TestALetterInPaperlessRingsThoughAnotherWasFiled(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, server := w.Admin("anna"), w.Receiver("http://paperless.lan:8000")
		archive := paperlesstest.NewServer(paperlesstest.V3)
		server.Answer(archive.ServeHTTP)
		source := fmt.Sprintf(`{"art":"paperless","url":%q,"token":%q}`, server.URL, paperlesstest.Token("anna"))
		anna.Do("POST ich/quellen", source).Has("zahlen.neuePost", "5")
		phone := anna.Phone(Suggested)
		archive.Change(func(d *paperlesstest.Data) {
			d.Edit(3).Tags = nil
			d.Edit(13).Tags = []int{paperlesstest.Inbox}
		})
		w.Sleep(8 * time.Minute)
		phone.Says("1 neues Dokument – insgesamt hast du 5 Dokumente im Eingang.")
	})
}
