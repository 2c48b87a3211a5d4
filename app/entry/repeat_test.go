package entry_test

import (
	"fmt"
	"strings"
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/counter"
)

const rent = "ich/eintraege/miete"

func repeating(due string, every int, unit string) string {
	return fmt.Sprintf(`{"art":"aufgabe","titel":"Miete","faellig":%q,"wiederholung":{"alle":%d,"einheit":%q}}`,
		due, every, unit)
}

func TestStepsCountFromTheFirstDate(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		for _, c := range []struct {
			every       int
			unit, dates string
		}{
			{1, "monat", "2027-01-31 2027-02-28 2027-03-31 2027-04-30 2027-05-31"},
			{3, "Monat", "2027-11-30 2028-02-29 2028-05-30"},
			{1, "jahr", "2028-02-29 2029-02-28 2030-02-28 2031-02-28 2032-02-29"},
			{2, "woche", "2026-12-31 2027-01-14 2027-01-28"},
			{10, "tag", "2027-03-25 2027-04-04"},
		} {
			dates := strings.Fields(c.dates)
			ben.Do("PUT "+rent, repeating(dates[0], c.every, c.unit))
			for _, date := range dates[1:] {
				ben.Do("PATCH "+rent, `{"erledigt":true}`).Has("faellig", date, "erledigt", "false")
			}
		}
		ben.Do("PUT "+rent, repeating("9999-12-01", 1, "monat"))
		ben.Do("PATCH "+rent, `{"erledigt":true}`).Has("faellig", "9999-12-01", "erledigt", "true")
	})
}

func TestTwoPeopleWhoTickOneStepMoveItOnce(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		group := w.Group("Haushalt", anna, ben)
		group.Do("PUT "+rent, repeating("2026-12-31", 1, "monat")).Want(201)
		step := "PATCH ich/posten/" + ben.Do("GET ich/posten", "").Has("0.id", "e1-2026-12-31").Get("0.id")
		anna.Do(step, `{"erledigt":true}`).Want(200)
		ben.Do(step, `{"erledigt":true}`).Want(200)
		Equal(t, "beyond its lead time", ben.Counters().Numbers, counter.Numbers{})
		ben.Do("GET ich/posten", "").Has("0.id", "e1-2027-01-31", "0.zaehlt", "[]")
		ben.Do(step, `{"faellig":"2027-03-03"}`).Want(404)
		ben.Do(step, `{"erledigt":false}`).Want(200).Has("zuErledigen", "1", "ueberfaellig", "1")

		anna.Do(step, `{"erledigt":true}`).Want(200)
		w.Restart()
		ben.Do(step, `{"erledigt":true}`).Want(200)
		ben.Do("GET "+rent, "").Has("faellig", "2027-01-31")
	})
}

func TestPostponingMovesOneDateOnly(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		const step = "PATCH ich/posten/e1-2027-01-31"
		ben.Do("PUT "+rent, repeating("2027-01-31", 1, "monat")).Want(201)
		ben.Do(step, `{"faellig":"2027-02-05"}`).Want(200)
		ben.Do("PATCH "+rent, `{"titel":"Kaltmiete"}`).Has("faellig", "2027-02-05")
		ben.Do(step, `{"erledigt":true}`).Want(200)
		ben.Do("GET "+rent, "").Has("faellig", "2027-02-28")
		ben.Do(step, `{"erledigt":false}`).Want(200)
		ben.Do("GET "+rent, "").Has("faellig", "2027-02-05")

		ben.Do(step, `{"erledigt":true}`).Want(200)
		ben.Do("PATCH "+rent, `{"faellig":"2027-03-15"}`).Want(200)
		ben.Do(step, `{"erledigt":false}`).Want(409, "another date")
		ben.Do("PATCH "+rent, `{"erledigt":true}`).Has("faellig", "2027-04-15")
	})
}

func TestALeadTimeAndARepeatAreChecked(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		ben.Do("PUT "+rent, repeating("2027-04-12", 1, "jahr")).Want(201).Has("vorlauf", "7")
		ben.Do("PATCH "+rent, `{"vorlauf":89}`).Want(200)
		Equal(t, "90 days before", ben.Counters().Numbers, counter.Numbers{})
		ben.Do("PATCH "+rent, `{"vorlauf":"90"}`).Want(200)
		Equal(t, "within its lead time", ben.Counters().Numbers, counter.Numbers{ToDo: 1, Upcoming: 1})
		for body, cause := range map[string]string{
			`{"vorlauf":366}`:  "vorlauf: Give a whole number",
			`{"vorlauf":-1}`:   "vorlauf",
			`{"vorlauf":1.5}`:  "vorlauf",
			`{"faellig":null}`: "A repeat needs a date",
			`{"wiederholung":{"alle":0,"einheit":"tag"}}`:     "wiederholung.alle",
			`{"wiederholung":{"alle":1,"einheit":"quartal"}}`: "wiederholung.einheit: Use one of",
		} {
			ben.Do("PATCH "+rent, body).Want(422, cause)
		}
		ben.Do("PATCH "+rent, `{"wiederholung":null}`).Has("wiederholung", "null", "vorlauf", "90")
	})
}

func TestATitleMayComeFromAMailsSubject(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		for _, title := range []string{`Ihre\tRechnung`, `Ihre \t Rechnung\t`, `Ihre\r\n Rechnung`} {
			ben.Do("POST ich/eintraege", `{"art":"post","titel":"`+title+`"}`).Want(201).Has("titel", "Ihre Rechnung")
		}
	})
}

const tick = `{"erledigt":true}`

// The world begins on Tuesday, 12 January.
func TestAMissedChoreIsNotOwedButTheRentIs(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		ben.Do("PUT "+rent, repeating("2026-12-21", 1, "woche")).Want(201)
		ben.Do("PATCH "+rent, tick).Has("faellig", "2027-01-18")
		Equal(t, "after one tick", ben.Counters().Numbers, counter.Numbers{})

		ben.Do("PUT "+rent, repeating("2026-12-03", 1, "monat")).Want(200)
		for _, c := range []struct {
			step        string
			anotherOpen bool
		}{{"2026-12-03", true}, {"2027-01-03", false}} {
			row, err := w.App.Counters.Row(ben.User, "e1-"+c.step)
			w.Check(err)
			Equal(t, "another is open after "+c.step, row.AnotherOpen, c.anotherOpen)
			ben.Do("PATCH "+rent, tick).Want(200)
		}
		ben.Do("GET "+rent, "").Has("faellig", "2027-02-03")
	})
}

func TestATickOnItsDayLowersTheNumbersWhateverTheLeadTime(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		for _, c := range []struct {
			every           int
			unit, usualLead string
		}{
			{1, "tag", "0"}, {10, "tag", "2"}, {1, "woche", "1"}, {2, "woche", "3"},
			{1, "monat", "7"}, {1, "jahr", "7"},
		} {
			for _, lead := range []string{"", "365"} {
				ben.Do("PUT "+rent, repeating("2027-01-12", c.every, c.unit)).Want(201).Has("vorlauf", c.usualLead)
				if lead != "" {
					ben.Do("PATCH "+rent, `{"vorlauf":`+lead+`}`).Has("vorlauf", lead)
				}
				Equal(t, "on its day", ben.Counters().Numbers, counter.Numbers{ToDo: 1, Upcoming: 1})
				ben.Do("PATCH "+rent, tick).Want(200)
				Equal(t, "ticked", ben.Counters().Numbers, counter.Numbers{})
				ben.Do("DELETE "+rent, "").Want(204)
			}
		}
		ben.Do("PUT "+rent, `{"art":"frist","titel":"Müll","faellig":"2027-01-12"}`).Has("vorlauf", "7")
		ben.Do("PATCH "+rent, `{"wiederholung":{"alle":1,"einheit":"woche"}}`).Has("vorlauf", "1")
	})
}

func TestPostponingPastTheNextStep(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		const step = "PATCH ich/posten/e1-2027-01-14"
		ben.Do("PUT "+rent, repeating("2027-01-14", 1, "woche")).Want(201)
		ben.Do(step, `{"faellig":"2027-01-30"}`).Want(200)
		ben.Do(step, tick).Want(200)
		ben.Do("GET "+rent, "").Has("faellig", "2027-02-04")

		ben.Do("PUT "+rent, repeating("2027-01-15", 1, "monat")).Want(200)
		ben.Do("PATCH ich/posten/e1-2027-01-15", `{"faellig":"2027-02-16"}`).
			Want(422, "15.2.2027", "in the entry itself")
	})
}

func TestAnotherIntervalCountsFromTheStepReached(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		for _, change := range []struct{ method, body string }{
			{"PATCH ", `{"wiederholung":{"alle":3,"einheit":"monat"}}`}, {"PUT ", repeating("2027-01-31", 3, "monat")},
		} {
			ben.Do("PUT "+rent, repeating("2027-01-31", 1, "monat")).Want(201)
			ben.Do("PATCH "+rent, tick).Has("faellig", "2027-02-28")
			ben.Do(change.method+rent, change.body).Has("faellig", "2027-02-28")
			ben.Do("PATCH "+rent, tick).Has("faellig", "2027-05-31")
			ben.Do("DELETE "+rent, "").Want(204)
		}
	})
}

func TestADoneEntryThatGetsADateOrARepeatIsOpenAgain(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		for body, done := range map[string]string{
			`{"faellig":"2028-01-31"}`:                     "false",
			`{"wiederholung":{"alle":1,"einheit":"jahr"}}`: "false",
			`{"faellig":"2028-01-31","erledigt":true}`:     "true",
			`{"faellig":"31.1.2027","titel":"Kfz-Steuer"}`: "true",
		} {
			ben.Do("PUT "+tax, `{"art":"frist","titel":"Steuer","faellig":"2027-01-31","erledigt":true}`).Want(201)
			ben.Do("PATCH "+tax, body).Has("erledigt", done)
			ben.Do("DELETE "+tax, "").Want(204)
		}
	})
}

func TestAPutThatIsSentAgainTakesNothingBack(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		monthly := repeating("2027-01-31", 1, "monat")
		ben.Do("PUT "+rent, monthly).Want(201)
		ben.Do("PATCH "+rent, tick).Want(200)
		ben.Do("PATCH ich/posten/e1-2027-02-28", `{"faellig":"2027-03-02"}`).Want(200)
		w.Restart()
		ben.Do("PUT "+rent, strings.Replace(monthly, "Miete", "Pacht", 1)).
			Has("faellig", "2027-03-02", "titel", "Pacht")
		ben.Do("PUT "+rent, strings.Replace(monthly, "{", `{"erledigt":true,`, 1)).Has("faellig", "2027-03-02")
		ben.Do("PUT "+rent, strings.Replace(monthly, "{", `{"erledigt":false,`, 1)).Has("faellig", "2027-01-31")

		const once = `{"art":"post","titel":"Steuer","faellig":"2027-01-31"}`
		ben.Do("PUT "+tax, once).Want(201)
		ben.Do("PATCH ich/posten/e2", `{"gelesen":true}`).Want(200)
		ben.Do("PATCH ich/posten/e2", `{"faellig":"2027-02-10"}`).Want(200)
		ben.Do("PUT "+tax, once).Has("faellig", "2027-02-10", "art", "frist")
		ben.Do("PATCH "+tax, tick).Want(200)
		ben.Do("PUT "+tax, once).Has("erledigt", "true")
		ben.Do("PUT "+tax, strings.Replace(once, "2027", "2028", 1)).Has("erledigt", "false", "faellig", "2028-01-31")
	})
}

func TestTwoPartnersWhoTickAnEntryByItsIDSkipNoMonth(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		w.Group("Haushalt", anna, ben).Do("PUT "+rent, repeating("2027-01-31", 1, "monat")).Want(201)
		anna.Do("PATCH "+rent, tick).Has("faellig", "2027-02-28")
		w.Restart()
		ben.Do("PATCH "+rent, tick).Has("faellig", "2027-02-28")
		w.Sleep(counter.JustNow)
		ben.Do("PATCH "+rent, tick).Has("faellig", "2027-03-31")
	})
}
