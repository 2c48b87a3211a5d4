package reminder_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

func TestJoiningAGroupAndAPartnersUndoAreNoNews(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben").WithEmail("en")
		group := w.Group("Haushalt", anna)
		phone := ben.Phone(Suggested)
		ben.Do("POST ich/alarme", `{"name":"viel","zaehler":"neuePost","schwelle":6}`).Want(201)
		group.Push(5)
		putLetter(group, "a", false)
		anna.Do("PATCH werkbank/gruppen/"+group.User.ID.String(), `{"mitglieder":["anna","ben"]}`).Want(200)
		phone.Says()
		anna.Do("PATCH ich/posten/e1", `{"erledigt":true}`).Want(200)
		phone.Says()
		anna.Do("PATCH ich/posten/e1", `{"rueckgaengig":true}`).Want(200)
		phone.Says()
		anna.Browser().Post("/eintraege", "art", "post", "titel", "Amt", "gruppe", group.User.ID.String()).Want(200)
		phone.Says("1 new document – in all, you have 7 documents in your inbox.")
	})
}

func TestOnlyAFileThatWasNotThereRings(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, dir := w.Admin("anna").WithEmail("en"), t.TempDir()
		write := func(name, text string) { w.Check(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600)) }
		phone := anna.Phone(`"zahlen":["neuePost"]`)
		write("a.pdf", "a")
		write("b.pdf", "bb")
		anna.Do("POST ich/quellen", fmt.Sprintf(`{"art":"ordner","pfad":%q}`, dir)).Want(201)
		w.Check(os.Rename(filepath.Join(dir, "a.pdf"), filepath.Join(dir, "Steuer.pdf")))
		write("b.pdf", "with text")
		w.Sleep(10 * time.Minute)
		phone.Says()
		write("c.pdf", "ccc")
		w.Check(os.Remove(filepath.Join(dir, "b.pdf")))
		w.Sleep(10 * time.Minute)
		phone.Says("1 new document – in all, you have 2 documents in your inbox.")
	})
}

func TestTheEndOfARestIsToldThatMorningWhateverRings(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		box, ben := w.Mailbox(), w.User("ben").WithEmail("en")
		putLetter(ben, "a", false)
		ben.Do("POST ich/eintraege", `{"art":"frist","titel":"Pass","faellig":"2031-01-01"}`).Want(201)
		summary, bare := ben.Phone(`"zahlen":[],"uebersicht":"07:30"`), ben.Phone("")
		goTo(w, "2027-01-12 12:00")
		for _, id := range []string{"e1", "e2"} {
			ben.Do("PATCH ich/posten/"+id, `{"erinnern":"2027-01-14"}`).Want(200)
		}
		ben.Do("PUT ich/tagesmail", `{"zeit":"7:30"}`).Want(200)
		summary.Take()
		goTo(w, "2027-01-14 07:26")
		summary.Says()
		bare.Says()
		w.Crash()
		w.Start()
		w.Sleep(5 * time.Minute)
		summary.Says("2 reminders are set for today and 1 document is waiting.")
		bare.Says("2 reminders are set for today.")
		Equal(t, "the mail names them", strings.Contains(bodyOf(box.Want(1)[0]), "2 reminders are set for today"), true)
		w.Sleep(24 * time.Hour)
		summary.Says("1 document is waiting.")
		bare.Says()
	})
}
