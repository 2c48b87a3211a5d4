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
			{2, "woche", "2026-12-24 2027-01-07 2027-01-21"},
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
