package reminder_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/counter"
)

func TestJoiningAGroupAndAPartnersUndoAreNoNews(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben").WithEmail("en")
		group := w.Group("Haushalt", anna)
		phone := ben.Phone("")
		ben.Do("POST ich/alarme", `{"name":"viel","zaehler":"neuePost","schwelle":6}`).Want(201)
		group.Push(5)
		putLetter(group, "a", false)
		anna.Do("PATCH werkbank/gruppen/"+group.User.ID.String(), `{"mitglieder":["anna","ben"]}`).Want(200)
		phone.Says()
		anna.Do("PATCH ich/posten/e1", `{"erledigt":true}`).Want(200)
		phone.Says()
		anna.Do("PATCH ich/posten/e1", `{"rueckgaengig":true}`).Want(200)
		phone.Says()
		anna.Browser().Post("/eintraege", "titel", "Amt", "gruppe", group.User.ID.String()).Want(200)
		phone.Says("1 new to-do – in all, you have 6 documents in your inbox and 1 open to-do.")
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

func TestARestThatEndedWhileTheAppWasOffIsStillTold(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben").WithEmail("en")
		putLetter(ben, "a", false)
		phone := ben.Phone("")
		ben.Do("PATCH ich/posten/e1", `{"erinnern":"2027-01-13"}`).Want(200)
		w.Stop()
		w.Sleep(3*24*time.Hour + time.Hour)
		w.Start()
		phone.Says("1 reminder is set for today.")
	})
}

func TestAGroupHearsOfItsRestThoughAMemberCountsTheLetterToo(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna := w.Admin("anna")
		group := w.Group("Haushalt", anna)
		anna.CountIn(group, true)
		for source, owner := range map[string]*Client{"101": anna, "102": group} {
			w.Check(w.App.DB.Write(func(tx *db.Tx) error {
				return w.App.Counters.Set(tx, counter.Report{
					UserID: owner.User.ID, Source: source, Address: "http://paperless.lan",
					Items: []counter.Item{{ID: 1, Mail: true}},
				})
			}))
		}
		phone := group.Phone("")
		group.Do("PATCH ich/posten/q102-1", `{"erinnern":"2027-01-13"}`).Want(200)
		goTo(w, "2027-01-13 07:30")
		phone.Says("1 Erinnerung steht für heute an.")
	})
}

func TestAFileRingsThatTheFolderAroundItDoesNotSelect(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, outer := w.Admin("anna").WithEmail("en"), t.TempDir()
		inner := filepath.Join(outer, "anna")
		w.Check(os.Mkdir(inner, 0o700))
		w.Check(os.WriteFile(filepath.Join(inner, "a.jpg"), []byte("a"), 0o600))
		anna.Do("POST ich/quellen", fmt.Sprintf(`{"art":"ordner","pfad":%q}`, inner)).Want(201)
		anna.Do("PUT werkbank/quellen", fmt.Sprintf(`[%q]`, outer)).Want(200)
		w.Group("Haushalt", anna).
			Do("POST ich/quellen", fmt.Sprintf(`{"art":"ordner","pfad":%q,"endungen":["pdf"]}`, outer)).Want(201)
		phone := anna.Phone(`"zahlen":["neuePost"]`)
		w.Check(os.WriteFile(filepath.Join(inner, "b.jpg"), []byte("bb"), 0o600))
		w.Check(os.Remove(filepath.Join(inner, "a.jpg")))
		w.Sleep(10 * time.Minute)
		phone.Says("1 new document.")
	})
}

func TestWhatWasOverdueBeforeJoiningIsNoNewsAtTheNextMidnight(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben").WithEmail("en")
		group := w.Group("Haushalt", anna)
		group.Do("POST ich/eintraege", `{"art":"frist","titel":"Miete","faellig":"2027-01-12"}`).Want(201)
		ben.Do("POST ich/eintraege", `{"art":"frist","titel":"Steuer","faellig":"2027-01-13"}`).Want(201)
		phone := ben.Phone("")
		goTo(w, "2027-01-13 12:00")
		anna.Do("PATCH werkbank/gruppen/"+group.User.ID.String(), `{"mitglieder":["anna","ben"]}`).Want(200)
		goTo(w, "2027-01-14 00:00")
		phone.Says("1 newly overdue deadline – in all, you have 2 overdue deadlines.")
	})
}
