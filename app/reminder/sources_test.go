package reminder_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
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
