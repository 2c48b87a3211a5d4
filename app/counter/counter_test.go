package counter_test

import (
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/counter"
)

func TestTheNumbersAreTheSumOfAUsersSources(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		w.Sleep(time.Second)
		ben.Do("PUT ich/zahlen/a", `{"neuePost":2,"anstehend":1000000000}`).
			Has("stand", "1", "geaendert", "2027-01-12T06:30:01.000Z")
		ben.Do("PUT ich/zahlen/b", `{"neuePost":3.0,"anstehend":1e9}`).
			Has("neuePost", "5", "anstehend", "2000000000", "stand", "2")
		ben.Do("POST ich/eintraege", `{"art":"post","titel":"Brief"}`).Want(201)
		ben.Do("PATCH ich/zahlen/A", `{"zuErledigen":4}`).Has("neuePost", "6", "zuErledigen", "4", "stand", "4")
		w.Sleep(time.Second)
		ben.Do("PATCH ich/zahlen/a", `{"zuErledigen":4}`).Has("stand", "4", "geaendert", "2027-01-12T06:30:01.000Z")
		ben.Do("PUT ich/zahlen/a", `{"zuErledigen":4}`).Has("neuePost", "4", "stand", "5")
		ben.Do("DELETE ich/zahlen/b", "").Want(204)
		ben.Do("DELETE ich/zahlen/b", "").Want(404)
		w.Crash()
		w.Start()
		Equal(t, "ben", ben.Counters(), counter.Counters{
			Numbers: counter.Numbers{NewMail: 1, ToDo: 4}, Stand: 6, Changed: "2027-01-12T06:30:02.000Z",
		})
		Equal(t, "anna, since her account's creation", anna.Counters(),
			counter.Counters{Changed: "2027-01-12T06:30:00.000Z"})
	})
}

func TestTheETagRestsOnMoreThanStand(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		ben.Push(1)
		tag := ben.Do("GET ich/zaehler", "").Header.Get("ETag")
		w.Restart()
		for _, known := range []string{tag, "W/" + tag, `"other", ` + tag, "*"} {
			got := ben.Do("GET ich/zaehler", "", "If-None-Match", known).Want(304)
			Equal(t, "ETag and body", got.Header.Get("ETag")+got.Body, tag)
		}
		Equal(t, "the ETag of HEAD", ben.Do("HEAD ich/zaehler", "").Want(200).Header.Get("ETag"), tag)

		// As a restore can: the same stand with other numbers.
		w.Check(w.App.DB.Write(func(tx *db.Tx) error { return tx.Exec(`UPDATE counters SET new_mail = 2`) }))
		ben.Do("GET ich/zaehler", "", "If-None-Match", tag).Want(200).Has("stand", "1", "neuePost", "2")
	})
}

func TestEachDayOfTheHistoryHasTheNumbersThatItEndedOn(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		for _, change := range []struct{ day, newMail int }{{-60, 9}, {-50, 1}, {-10, 7}, {-10, 2}, {0, 3}} {
			w.SetClock(Epoch.AddDate(0, 0, change.day))
			ben.Push(change.newMail)
		}
		w.Sleep(time.Hour)
		days, err := w.App.Counters.History(ben.User)
		w.Check(err)
		var digits []rune
		for _, day := range days {
			digits = append(digits, rune('0'+day.NewMail))
		}
		Equal(t, "neuePost", string(digits), "111111111111111111122222222223")
		Equal(t, "span", days[0].Day+" "+days[29].Day, "2026-12-14 2027-01-12")
		stored, err := db.Value[int](w.App.DB, `SELECT count(*) FROM counter_days`)
		w.Check(err)
		Equal(t, "days stored after pruning", stored, 3)
	})
}
