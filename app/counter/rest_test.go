package counter_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/counter"
)

func restUntil(day string) string { return `{"erinnern":"` + day + `"}` }

func TestARestLowersTheNumbersAndLeavesTheDate(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) { // on 12 January
		ben := w.User("ben")
		const item = "PATCH ich/posten/e1"
		ben.Do("PUT ich/eintraege/a", `{"art":"aufgabe","titel":"Steuer","faellig":"2027-01-16"}`).Want(201)
		ben.Do(item, restUntil("2027-01-17")).Want(422, "after the deadline")
		ben.Do(item, restUntil("2027-01-12")).Want(422, "after today")
		ben.Do(item, restUntil("14.1.2027")).Want(200).Has("zuErledigen", "0", "anstehend", "0")
		ben.Do(item, restUntil("14.1.2027")).Want(200)
		ben.Do(item, restUntil("15.1.2027")).Want(200)
		ben.Do("GET ich/verlauf", "").
			Has("#", "2", "0.aktion", "erinnern", "0.titel", "Steuer",
				"0.faellig", "2027-01-15", "0.vorher", "2027-01-14")
		ben.Do(item, `{"erinnern":null}`).Want(200).Has("zuErledigen", "1")
		ben.Do(item, undo).Want(200).Has("zuErledigen", "0")
		ben.Do(item, undo).Want(200)

		b := ben.Browser()
		b.Post("/posten/e1/abhaken").Want(200)
		ben.Do(item, undo).Want(200).Has("zuErledigen", "0")
		ben.Do("PATCH ich/eintraege/a", `{"faellig":"2027-01-14"}`).Want(200)
		w.Sleep(24 * time.Hour)
		ben.Do("GET ich/posten", "").Has("0.zaehlt", "[]", "0.erinnern", "2027-01-14")
		w.Sleep(24 * time.Hour)
		ben.Do("GET ich/posten", "").
			Has("0.zaehlt", `["zuErledigen","anstehend"]`, "0.aktionen", `["erledigt","faellig"]`)
		ben.Do(item, restUntil("2027-01-15")).Want(422, "due already")
	})
}

func TestARestHoldsForTheCallersSourcesAndNoOthers(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben, cem := w.Admin("anna"), w.User("ben"), w.User("cem")
		group := w.Group("Haushalt", anna, ben, cem)
		read := func() {
			set(w, letters(anna, "101", 1))
			set(w, letters(group, "102", 1))
			set(w, letters(ben, "103", 1))
		}
		mail := func() string {
			return fmt.Sprint(anna.Counters().NewMail, group.Counters().NewMail,
				ben.Counters().NewMail, cem.Counters().NewMail)
		}
		read()
		anna.Do("PATCH ich/posten/q101-1", restUntil("2027-01-13")).Want(200)
		read()
		Equal(t, "resting", mail(), "0 0 1 0")
		w.Crash()
		w.Start()
		w.Sleep(24 * time.Hour)
		Equal(t, "the next day", mail(), "1 1 1 1")
	})
}

// rest lets one of a person's items rest, or ends its rest. Many such tries are refused.
func (m *model) rest(c *Client, today calendar.Day) {
	if items := allItems(c, ""); len(items) > 0 {
		day := []calendar.Day{today.Add(m.random.IntN(6)), ""}[m.random.IntN(6)/5]
		c.Do("PATCH ich/posten/"+items[m.random.IntN(len(items))].ID, restUntil(string(day)))
	}
}

func TestARestNeverHidesADeadlineAndItemsStillAddUp(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		m := newModel(w, rand.New(rand.NewPCG(1, 25)))
		hidden := 0
		for step := range 150 {
			m.step()
			for _, c := range []*Client{m.anna, m.ben, m.group} {
				zone, err := w.App.Accounts.ZoneOf(w.App.DB, c.User.ID)
				w.Check(err)
				today, what := calendar.DayOf(w.Now(), zone), fmt.Sprintf("step %d, %s", step, c.User.Name)
				m.rest(c, today)
				items, got, awake := allItems(c, ""), c.Counters().Numbers, m.numbersOf(c)
				Equal(t, what+": items", sumOf(t, items), got)
				Equal(t, what+": overdue", got.Overdue, awake.Overdue)
				Equal(t, what+": more than without rests", got.Over(awake), counter.Numbers{})
				for _, item := range items {
					if item.Due != nil && *item.Due == today && !slices.Contains(item.Counts, counter.Upcoming) {
						t.Fatalf("%s: %s is due today and counts in %v", what, item.ID, item.Counts)
					}
				}
				if got != awake {
					hidden++
				}
			}
		}
		if hidden < 100 {
			t.Errorf("a rest lowered the numbers only %d times", hidden)
		}
	})
}

func TestAnUndoBringsBackTheRestThatItsDeedEnded(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		const item = "PATCH ich/posten/e1"
		ben.Do("PUT ich/eintraege/a", `{"art":"post","titel":"Steuer","faellig":"2027-01-16"}`).Want(201)
		ben.Do(item, restUntil("2027-01-15")).Want(200)
		for _, deed := range [][2]string{
			{item, `{"erledigt":true}`}, {item, `{"faellig":"2027-01-13"}`},
			{"PATCH ich/eintraege/a", `{"erledigt":true}`},
		} {
			ben.Do(deed[0], deed[1]).Want(200)
			ben.Do(item, undo).Want(200)
			ben.Do("GET ich/posten", "").Has("0.erinnern", "2027-01-15")
		}

		ben.Do(item, `{"gelesen":true}`).Want(200)
		ben.Do(item, `{"erinnern":null}`).Want(200)
		ben.Do(item, `{"gelesen":false}`).Want(200).Has("neuePost", "1")
	})
}

func TestTheUndoOfARestLeavesEachSourceAsItWas(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna := w.Admin("anna")
		group := w.Group("Haushalt", anna)
		set(w, letters(anna, "101", 1))
		set(w, letters(group, "102", 1))
		group.Do("PATCH ich/posten/q102-1", restUntil("2027-01-13")).Want(200)
		anna.Do("PATCH ich/posten/q101-1", restUntil("2027-01-15")).Want(200)
		anna.Do("PATCH ich/posten/q101-1", undo).Want(200).Has("neuePost", "1")
		group.Do("GET ich/posten", "").Has("0.erinnern", "2027-01-13")
	})
}
