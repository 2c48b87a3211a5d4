package entry_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/counter"
)

func TestWhatAnEntryCountsAs(t *testing.T) {
	Run(t, func(t *testing.T, w *World) { // on 12 January
		ben := w.User("ben")
		for fields, want := range map[string]counter.Numbers{
			`"art":"post"`:                                         {NewMail: 1},
			`"art":"aufgabe"`:                                      {ToDo: 1},
			`"art":"aufgabe","faellig":"2027-01-11"`:               {ToDo: 1, Overdue: 1},
			`"art":"frist","faellig":"2027-01-11"`:                 {Overdue: 1},
			`"art":"frist","faellig":"2027-01-12"`:                 {Upcoming: 1},
			`"art":"frist","faellig":"2027-01-19"`:                 {Upcoming: 1},
			`"art":"frist","faellig":"2027-01-20"`:                 {},
			`"art":"frist","faellig":"2027-01-11","erledigt":true`: {},
		} {
			ben.Do("PUT ich/eintraege/a", `{"titel":"x",`+fields+`}`)
			Equal(t, fields, ben.Counters().Numbers, want)
		}
	})
}

func TestPutReplacesAndPatchKeeps(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		const path, body = "ich/eintraege/doc%2F7%20%C3%A4", `{"art":"aufgabe","titel":"<b>=1+1","faellig":"31.1.2027"}`
		ben.Do("PUT "+path, body).Want(201).
			Has("id", "doc/7 ä", "titel", "<b>=1+1", "faellig", "2027-01-31", "erledigt", "false")
		ben.Do("PUT "+path, body).Want(200)
		Equal(t, "stand", ben.Counters().Stand, 1)
		for _, method := range []string{"GET ", "PATCH ", "DELETE "} {
			anna.Do(method+path, `{}`).Want(404)
		}
		anna.Do("PUT "+path, `{"art":"post","titel":"Annas"}`).Want(201)

		ben.Do("PATCH "+path, `{"erledigt":true}`).Has("faellig", "2027-01-31", "titel", "<b>=1+1")
		ben.Do("PATCH "+path, `{"art":"frist","faellig":null}`).Want(422, "faellig: A deadline needs a date")
		ben.Do("PATCH "+path, `{"titel":"`+strings.Repeat("ä", 201)+`"}`).Want(422, "titel: This is too long")
		ben.Do("PUT "+path, `{"titel":"x"}`).Want(422, "art: Use one of: post, aufgabe, frist")
		ben.Do("PUT "+path, `{"art":"post","titel":"x"}`).Has("faellig", "null", "erledigt", "false")
		ben.Do("DELETE "+path, "").Want(204)
		Equal(t, "numbers", ben.Counters().Numbers, counter.Numbers{})
	})
}

func TestTheListIsPagedByItsLinkHeader(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		for _, id := range "edcb" {
			ben.Do("PUT ich/eintraege/"+string(id), `{"art":"post","titel":"x"}`).Want(201)
		}
		first := ben.Do("GET ich/eintraege?limit=2", "").Has("#", "2", "0.id", "e", "1.id", "d")
		ben.Do("DELETE ich/eintraege/d", "").Want(204)
		next, _, _ := strings.Cut(strings.TrimPrefix(first.Header.Get("Link"), "<"+w.Base), `>; rel="next"`)
		last := ben.Do("GET "+next, "").Has("#", "2", "0.id", "c", "1.id", "b")
		Equal(t, "Link on the last page", last.Header.Get("Link"), "")
		ben.Do("GET ich/eintraege?limit=501", "").Want(422, "limit")
		ben.Do("GET ich/eintraege?nach=x", "").Want(422, "nach")
	})
}

func TestAFullListTakesChangesButNoMoreEntries(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		const body = `{"art":"post","titel":"x"}`
		ben.Do("PUT ich/eintraege/a", body).Want(201)
		w.Check(w.App.DB.Write(func(tx *db.Tx) error { return tx.Exec(`UPDATE entry_lists SET size = 49999`) }))
		ben.Do("PUT ich/eintraege/b", body).Want(201)
		ben.Do("PUT ich/eintraege/c", body).Want(409, "50,000")
		ben.Do("PATCH ich/eintraege/a", `{"erledigt":true}`).Want(200)
		w.Check(w.App.Entries.DeleteDone(ben.User))
		ben.Do("PUT ich/eintraege/c", body).Want(201)
	})
}

// The numbers move by differences, so one slip would stay for ever.
func TestTheRunningNumbersEqualAFreshCount(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben, random := w.User("ben"), rand.New(rand.NewPCG(1, 2))
		berlin := w.App.Config.Zone
		for range 200 {
			w.SetClock(w.Now().Add(time.Duration(random.IntN(5)) * time.Hour)) // midnight may pass unnoticed
			today := calendar.DayOf(w.Now(), berlin)
			method := []string{"PUT", "PUT", "PATCH", "DELETE"}[random.IntN(4)]
			kind := []string{"post", "aufgabe", "frist"}[random.IntN(3)]
			due, done := today.Add(random.IntN(12)-2), random.IntN(4) == 0
			ben.Do(fmt.Sprintf("%s ich/eintraege/%d", method, random.IntN(8)),
				fmt.Sprintf(`{"titel":"x","art":%q,"faellig":%q,"erledigt":%t}`, kind, due, done))
			w.Sleep(time.Minute)

			entries, err := w.App.Entries.After(ben.User, "", 0, 100)
			w.Check(err)
			var want counter.Numbers
			for _, e := range entries {
				want = want.Plus(e.Counts(calendar.DayOf(w.Now(), berlin)))
			}
			Equal(t, "numbers", ben.Counters().Numbers, want)
		}
	})
}
