package counter_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
)

const (
	rent = `{"art":"frist","titel":"Miete","faellig":"2027-01-03","wiederholung":{"alle":1,"einheit":"monat"}}`
	tick = `{"erledigt":true}`
	undo = `{"rueckgaengig":true}`
)

func TestEveryKindOfDeedIsUndoneAfterARestartAndADay(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		group := w.Group("Haushalt", anna, ben).User.ID.String()
		const path = "ich/eintraege/a"
		ben.Do("PUT "+path, `{"art":"post","titel":"Amt","faellig":"2027-01-02","gruppe":"`+group+`"}`).Want(201)
		var states []string
		for _, deed := range [][2]string{
			{"ich/posten/e1", `{"gelesen":true}`}, {"ich/posten/e1", `{"faellig":"15.1.2027"}`},
			{path, `{"faellig":"16.1.2027"}`}, {path, `{"gruppe":null}`}, {path, tick},
		} {
			states = append(states, ben.Do("GET "+path, "").Body)
			ben.Do("PATCH "+deed[0], deed[1]).Want(200)
		}
		ben.Do("GET ich/verlauf", "").Has("#", "5", "0.aktion", "erledigt", "0.wer", "ben", "0.posten", "e1",
			"1.aktion", "genommen", "2.faellig", "2027-01-16", "2.vorher", "2027-01-15", "4.aktion", "gelesen")
		anna.Do("GET ich/verlauf", "").Has("#", "4", "0.aktion", "genommen", "0.titel", "Amt")
		anna.Do("PATCH ich/posten/e1", undo).Want(404)

		w.Crash()
		w.Start()
		w.Sleep(24 * time.Hour)
		for _, state := range slices.Backward(states) {
			ben.Do("PATCH ich/posten/e1", undo).Want(200)
			Equal(t, "undone", ben.Do("GET "+path, "").Body, state)
		}
		ben.Do("PATCH ich/posten/e1", undo).Want(409, "nothing left to undo")
		ben.Do("GET ich/verlauf?limit=2", "").Has("0.aktion", "rueckgaengig", "1.faellig", "2027-01-02")
	})
}

func TestEachStepOfARepeatIsOnRecord(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		const january, february = "PATCH ich/posten/e1-2027-01-03", "PATCH ich/posten/e1-2027-02-03"
		ben.Do("PUT ich/eintraege/a", rent).Want(201)
		for _, step := range []string{january, january, february} {
			ben.Do(step, tick).Want(200)
		}
		ben.Do("GET ich/verlauf", "").Has("#", "2", "1.posten", "e1-2027-01-03", "1.faellig", "2027-01-03")
		ben.Do(january, undo).Want(409, "another date")
		ben.Do("PATCH ich/posten/e1-2027-03-03", undo).Want(200) // the id that the list shows by now
		ben.Do("PATCH ich/posten/e1-2027-03-03", undo).Want(409, "nothing left")
		ben.Do(february, undo).Want(409, "nothing left")
		ben.Do(january, `{"erledigt":false}`).Want(200).Has("ueberfaellig", "1")
	})
}

func TestASecondTapChangesNothing(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		deadline(ben, "2027-01-02")
		const item = "PATCH ich/posten/e1"
		ben.Do(item, tick).Want(200).Has("ueberfaellig", "0", "stand", "2")
		ben.Do(item, tick).Want(200).Has("stand", "2")
		w.Sleep(11 * time.Minute)
		ben.Do(item, tick).Want(404, "no longer open")
		ben.Do("GET ich/verlauf", "").Has("#", "1")
	})
}

func TestAGroupsRecordOutlastsEntryAndPerson(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		group := w.Group("Haushalt", anna, ben)
		anna.CountIn(group, true)
		shared := `{"art":"aufgabe","titel":"Steuer","gruppe":"` + group.User.ID.String() + `"}`
		anna.Do("PUT ich/eintraege/bens", shared).Want(201)
		anna.Do("PUT ich/eintraege/annas", shared).Want(201)
		anna.Do("POST ich/eintraege", `{"art":"post","titel":"Privat","erledigt":true}`).Want(201)
		ben.Do("PATCH ich/posten/e1", tick).Want(200)
		anna.Do("PATCH ich/posten/e2", tick).Want(200)

		anna.Browser().Post("/eintraege/aufraeumen").Want(200)
		w.Check(w.App.Accounts.Delete("anna", ben.User.ID))
		anna.Do("GET ich/eintraege/annas", "").Want(404)
		anna.Do("GET ich/eintraege/bens", "").Has("erledigtVon", "ben")
		anna.Do("GET ich/verlauf", "").Has("#", "3", "1.wer", "ben", "2.titel", "Privat")
		anna.For(group).Do("GET ich/verlauf", "").Has("#", "2").Lacks("Privat")
		anna.For(group).Do("PATCH ich/posten/e3", undo).Want(404)
		anna.WithLevel("zaehler").Do("GET ich/verlauf", "").Want(403)
	})
}

func TestDeedsAreKeptForTwoYearsAndUpToALimit(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		for _, c := range []*Client{anna, ben} {
			c.Do("POST ich/eintraege", `{"art":"post","titel":"x","erledigt":true}`).Want(201)
		}
		const columns = `user_id, source, address, item, step, action, at, who, title, due, previous, reversal`
		w.Check(w.App.DB.Write(func(tx *db.Tx) error {
			return tx.Exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 10005)
				INSERT INTO deeds (` + columns + `) SELECT ` + columns + ` FROM n, deeds WHERE id = 2`)
		}))
		left := func(now time.Time) string {
			w.Check(w.App.Counters.PruneDeeds(context.Background(), now))
			counts, err := db.All(w.App.DB, db.Column[string], `SELECT count(*) FROM deeds GROUP BY user_id`)
			w.Check(err)
			return strings.Join(counts, " ")
		}
		Equal(t, "within two years", left(w.Now().AddDate(2, 0, -1)), "1 10000")
		Equal(t, "after them", left(w.Now().AddDate(2, 0, 1)), "")
	})
}
