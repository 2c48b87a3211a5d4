package reminder_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

func TestASummaryThatWasMissedWaitsForTheFirstReads(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		box, anna := w.Mailbox(), w.Admin("anna").WithEmail("en")
		var letters []string
		for range 2 { // after a start, sources are read one after the other
			dir := t.TempDir()
			letters = append(letters, filepath.Join(dir, "a.pdf"))
			w.Check(os.WriteFile(letters[len(letters)-1], []byte("a"), 0o600))
			anna.Do("POST ich/quellen", fmt.Sprintf(`{"art":"ordner","pfad":%q}`, dir)).Want(201)
		}
		phone := anna.Phone(`"uebersicht":"06:00"`)
		anna.Do("PUT ich/tagesmail", `{"zeit":"6:00"}`).Want(200)
		w.Stop()
		for _, letter := range letters {
			w.Check(os.Remove(letter))
		}
		w.Sleep(24 * time.Hour)
		w.Start()
		phone.Says()
		box.Want(0)
	})
}
