package web_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

var rowTitle = regexp.MustCompile(`class="title[^>]*>([^<]+)`)

func titlesOn(page Response) string {
	var titles []string
	for _, match := range rowTitle.FindAllStringSubmatch(page.Body, -1) {
		titles = append(titles, match[1])
	}
	return strings.Join(titles, ", ")
}

func hiddenValue(page Response, name string) string {
	return regexp.MustCompile(`name="` + name + `" value="([^"]*)"`).FindStringSubmatch(page.Body)[1]
}

func TestATileNarrowsTheListAndATickedRowKeepsItsPlace(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		b := ben.Browser()
		ben.Do("POST ich/eintraege", `{"art":"post","titel":"Brief"}`).Want(201)
		ben.Do("POST ich/eintraege", `{"zeile":"Strom 11.1.2027"}`).Want(201)
		ben.Do("POST ich/eintraege", `{"zeile":"Steuer 9.1.2027"}`).Want(201)
		b.Post("/eintraege", "titel", "TÜV", "faellig", "1.6.2027").Want(200, "is under “Later” now")
		Equal(t, "all", titlesOn(b.Get("/")), "Steuer, Strom, Brief, TÜV")

		const overdue = "/?zahl=ueberfaellig"
		Equal(t, "overdue", titlesOn(b.Get(overdue).Want(200, "3 days overdue")), "Steuer, Strom")
		ticked := b.Post("/posten/e3/abhaken", "weiter", overdue).Want(200, "Undo", `data-counter="ueberfaellig">1<`)
		Equal(t, "after the tick", titlesOn(ticked), "Steuer, Strom")
		b.Post("/posten/e3/zurueck", "aktion", "erledigt", "weiter", overdue).
			Want(200, `data-counter="ueberfaellig">2<`).Lacks("Undo")

		b.Post("/posten/e3/abhaken")
		b.Post("/eintraege/aufraeumen").Want(200).Lacks("Steuer")
		w.Sleep(11 * time.Minute)
		Equal(t, "later on", titlesOn(b.Get(overdue)), "Strom")
	})
}

func TestATickedRepeatSaysWhenItIsDueAgain(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		ben.Do("POST ich/eintraege", `{"zeile":"Müll 5.1.2027 wöchentlich"}`).Want(201)
		ben.Do("POST ich/eintraege", `{"zeile":"Miete 1.12.2026 monatlich"}`).Want(201)
		b := ben.Browser()
		b.Post("/posten/e1-2027-01-05/abhaken").Want(200, "Done, next on 19 Jan")
		b.Post("/posten/e2-2026-12-01/abhaken").Want(200, "The next one is still open")
		b.Post("/posten/e2-2027-01-01/abhaken").
			Want(200, "Done for 1 Dec", "Done, next on 1 Feb", "/posten/e2-2027-01-01/zurueck").
			Lacks("/posten/e2-2026-12-01/zurueck")
	})
}

func TestARowDoesNotClaimADeedThatAnotherHasOvertaken(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, ben := w.User("anna"), w.User("ben")
		addEntry(w.Group("Haushalt", anna, ben), "frist", "Steuer", "2027-01-18")
		b := ben.Browser()
		b.Post("/posten/e1/erinnern", "erinnern", "Freitag").Want(200, "Reminder Fri 15 Jan", "/posten/e1/zurueck")
		anna.Do("PATCH ich/posten/e1", `{"erinnern":null}`).Want(200)
		b.Get("/").Want(200, "Steuer").Lacks("Reminder Fri 15 Jan", "/posten/e1/zurueck")

		asked := b.Post("/posten/e1", "faellig", "17.1.2027")
		b.Post("/posten/e1", "faellig", "17.1.2027", "bestaetigt", hiddenValue(asked, "bestaetigt")).
			Want(200, "/posten/e1/zurueck")
		anna.Do("PATCH ich/posten/e1", `{"faellig":"2027-01-16"}`).Want(200)
		b.Get("/").Want(200, "Steuer").Lacks("/posten/e1/zurueck")
	})
}

func TestASourceThatOnlyCountsHasARowForEachNumber(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		ben.Do("PUT ich/zahlen/Kasse", `{"neuePost":1,"ueberfaellig":2}`).Want(200)
		page := ben.Browser().Get("/").Want(200, "2 × Overdue", "1 × New mail").Lacks("/abhaken")
		Equal(t, "rows", titlesOn(page), "Kasse, Kasse")
	})
}

func TestAPageThatHasEmptiedShowsTheFirst(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		for i := range 51 {
			ben.Do("POST ich/eintraege", fmt.Sprintf(`{"art":"aufgabe","titel":"Nr. %d."}`, i+1)).Want(201)
		}
		b := ben.Browser()
		const second = "/?nach=y_50_entries"
		b.Get("/").Want(200, second)
		Equal(t, "page 2", titlesOn(b.Post("/posten/e51/abhaken", "weiter", second)), "Nr. 51.")
		w.Sleep(11 * time.Minute)
		b.Get(second).Want(200, "Nr. 1.", "Nr. 50.").Lacks("Nr. 51.", "Add mail, to-dos")
	})
}

func TestTheOverviewKeepsFollowingAfterARefusedEntry(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		w.User("ben").Browser().Post("/eintraege", "titel", " ").Want(422, `data-address="/"`)
	})
}

func TestTheFormTakesRepeatsAndALeadTime(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		b := ben.Browser()
		save := func(path string, fields ...string) Response {
			return b.Post(path, append(fields, "titel", "Miete", "faellig", "31.1.2027")...)
		}
		save("/eintraege", "wiederholung", "vierteljaehrlich", "vorlauf", " 30 ").Want(200, "Sun 31 Jan", "repeats")
		ben.Do("GET ich/eintraege", "").Has("0.wiederholung", `{"alle":3,"einheit":"monat"}`, "0.vorlauf", "30")
		b.Get("/eintraege/1").Want(200, `value="vierteljaehrlich" selected`, `value="2027-01-31"`, `value="30"`)
		save("/eintraege/1", "vorlauf", "viel").Want(422, "from 0 to 365", `value="viel"`)
		save("/eintraege/1", "wiederholung", "anders", "wiederholung.einheit", "woche").Want(422, "from 1 to 999")
		save("/eintraege/1", "wiederholung", "anders", "wiederholung.alle", "2", "wiederholung.einheit", "woche",
			"vorlauf", "")
		ben.Do("GET ich/eintraege", "").Has("0.wiederholung", `{"alle":2,"einheit":"woche"}`, "0.vorlauf", "3")
	})
}

func TestTheLaterOfTwoTabsDoesNotUndoTheEarlier(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		b := ben.Browser()
		b.Post("/eintraege", "titel", "Steuer")
		both := hiddenValue(b.Get("/eintraege/1"), "fassung")
		b.Post("/eintraege/1", "fassung", both, "titel", "Steuer", "faellig", "31.1.2027").Want(200, "Saved")
		b.Post("/eintraege/1", "fassung", both, "titel", "Steuer", "faellig", "31.1.2027").Want(200, "Saved")

		mistyped := b.Post("/eintraege/1", "fassung", both, "titel", "Kfz-Steuer", "faellig", "bald").Want(422)
		stillOld := hiddenValue(mistyped, "fassung")
		refused := b.Post("/eintraege/1", "fassung", stillOld, "titel", "Kfz-Steuer", "faellig", "").
			Want(409, "changed elsewhere", `value="Kfz-Steuer"`, "31 Jan 2027")
		ben.Do("GET ich/eintraege", "").Has("0.titel", "Steuer", "0.faellig", "2027-01-31")
		b.Post("/eintraege/1", "fassung", hiddenValue(refused, "fassung"), "titel", "Kfz-Steuer").Want(200, "Saved")
	})
}

func TestAnOldTabWritesNothingForWhoeverSignedInSince(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, ben := w.User("anna"), w.User("ben")
		annasTab := hiddenValue(anna.Browser().Get("/"), "als")
		ben.Browser().Post("/eintraege", "als", annasTab, "titel", "Arztbrief").
			Want(409, "ben has signed in here since").Lacks("Arztbrief")
		ben.Do("GET ich/eintraege", "").Has("#", "0")
	})
}
