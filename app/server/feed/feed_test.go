package feed_test

import (
	"bytes"
	"fmt"
	"html"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"filippo.io/age"
	"github.com/google/go-cmp/cmp"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/server/feed"
	"zaehlwerk/backup"
)

var address = regexp.MustCompile(`/kalender/dms_\w+\.ics`)

// subscriber is a calendar app.
type subscriber struct {
	t    *testing.T
	app  *Browser
	path string
}

func subscribe(t *testing.T, c *Client) subscriber {
	return subscriber{t, c.World.Browser(), "/kalender/" + c.WithLevel("kalender").Key + ".ics"}
}

func (s subscriber) fetch() Response { return s.app.Get(s.path).Want(200) }

func (s subscriber) events() []string { return feed.CheckForReaders(s.t, s.fetch().Body) }

// shows compares the events, each as its day and title.
func (s subscriber) shows(want ...string) {
	s.t.Helper()
	var got []string
	for _, event := range s.events() {
		got = append(got, property(event, "DTSTART;VALUE=DATE")+" "+property(event, "SUMMARY"))
	}
	Equal(s.t, "the events", cmp.Diff(want, got), "")
}

func property(event, name string) string {
	_, rest, _ := strings.Cut("\n"+event, "\n"+name+":")
	value, _, _ := strings.Cut(rest, "\r")
	return value
}

func add(c *Client, title, due, more string) Response {
	body := fmt.Sprintf(`{"art":"frist","titel":%q,"faellig":%q%s}`, title, due, more)
	return c.Do("POST ich/eintraege", body).Want(201)
}

func change(c *Client, n int, request string) {
	id := c.Do("GET ich/posten", "").Get(fmt.Sprint(n, ".id"))
	c.Do("PATCH ich/posten/"+id, request).Want(200)
}

func TestEachOpenDeadlineIsAnEventUntilItIsDone(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.User("anna")
		phone := subscribe(t, anna)
		phone.shows("20270112 Keine Frist ist offen")

		anna.Do("PUT ich/zahlen/skript", `{"ueberfaellig":3}`).Want(200)
		anna.Do("POST ich/eintraege", `{"art":"aufgabe","titel":"Keller"}`).Want(201)
		add(anna, "Mahnung", "2026-12-20", `,"vorlauf":0`)
		add(anna, "Steuer, Kfz", "2027-01-18", `,"notiz":"Police 4711","vorlauf":10`)
		add(anna, "Pass", "2031-03-31", "")
		add(anna, "Nie", "9999-12-31", "")
		change(anna, 2, `{"erinnern":"2027-01-16"}`)
		phone.shows("20261220 Mahnung", `20270118 Steuer\, Kfz`, "20310331 Pass")
		phone.fetch().Lacks("4711")

		events, triggers := phone.events(), regexp.MustCompile(`TRIGGER:\S+`)
		Equal(t, "without a lead time", fmt.Sprint(triggers.FindAllString(events[0], -1)), "[TRIGGER:PT9H]")
		Equal(t, "ten days", fmt.Sprint(triggers.FindAllString(events[1], -1)), "[TRIGGER:PT9H TRIGGER:-P9DT15H]")
		Equal(t, "the end", property(events[2], "DTEND;VALUE=DATE"), "20310401")

		change(anna, 0, `{"erledigt":true}`)
		phone.shows(`20270118 Steuer\, Kfz`, "20310331 Pass")
	})
}

func TestARepeatShowsItsStepsOfThirteenMonths(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.User("anna")
		phone := subscribe(t, anna)
		add(anna, "Beitrag", "2026-08-31", `,"wiederholung":{"alle":6,"einheit":"monat"}`)
		add(anna, "Steuer", "2027-01-31", `,"wiederholung":{"alle":1,"einheit":"jahr"}`)
		phone.shows("20260831 Beitrag", "20270131 Steuer", "20270228 Beitrag", "20270831 Beitrag", "20280131 Steuer")
		change(anna, 0, `{"erledigt":true}`)
		phone.shows("20270131 Steuer", "20270228 Beitrag", "20270831 Beitrag", "20280131 Steuer")
	})
}

func TestOwnDatesComeFirstWhereEventsAreCut(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.User("anna")
		for i := range 6 {
			add(anna, fmt.Sprint("Tablette ", i), "2027-01-12", `,"wiederholung":{"alle":1,"einheit":"tag"}`)
		}
		add(anna, "Pass", "2031-03-31", "")
		events := subscribe(t, anna).events()
		Equal(t, "events", len(events), 2000)
		Equal(t, "the last own date", property(events[6], "SUMMARY"), "Pass")
		Equal(t, "the last step", property(events[1998], "DTSTART;VALUE=DATE"), "20271210")
		Equal(t, "the note", strings.HasPrefix(property(events[1999], "SUMMARY"), "Spätere Fristen fehlen"), true)
		uids := map[string]bool{}
		for _, event := range events {
			uids[property(event, "UID")] = true
		}
		Equal(t, "different UIDs", len(uids), 2000)
	})
}

func TestAnEventKeepsItsUIDAndAListItsBytes(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.Admin("anna")
		phone := subscribe(t, anna)
		entry := add(anna, "Miete", "2027-01-15", `,"wiederholung":{"alle":1,"einheit":"monat"}`).Get("id")
		first := phone.fetch()
		uid := property(first.Body, "UID")

		identity, err := age.GenerateX25519Identity()
		w.Check(err)
		var file bytes.Buffer
		w.Check(w.App.Backups.Create(t.Context(), "anna", &file, identity.Recipient()))
		w.Sleep(3 * time.Hour)
		w.Restart()
		Equal(t, "after a restart", phone.fetch().Body, first.Body)
		ifChanged := func() Response {
			return w.Anonymous().Do("GET "+phone.path, "", "If-None-Match", first.Header.Get("ETag"))
		}
		ifChanged().Want(304)

		change(anna, 0, `{"faellig":"2027-01-19"}`)
		moved := ifChanged().Want(200, "20270119")
		Equal(t, "postponed", property(moved.Body, "UID"), uid)
		anna.Do("PATCH ich/eintraege/"+entry, `{"faellig":"2027-01-20"}`).Want(200)
		Equal(t, "edited", property(phone.fetch().Want(200, "20270120").Body, "UID"), uid)

		restore(w, &file, identity)
		Equal(t, "after a restore", phone.fetch().Body, first.Body)
	})
}

func restore(w *World, file io.Reader, identity *age.X25519Identity) {
	secret, err := backup.Identity(identity.String())
	w.Check(err)
	token, err := w.App.Backups.Stage(w.T.Context(), file, secret)
	w.Check(err)
	defer w.App.Backups.Unstage(token)
	unpacked, err := w.App.Backups.Staged(token)
	w.Check(err)
	_, err = w.App.Backups.Restore(w.T.Context(), "anna", unpacked, backup.Choices{})
	w.Check(err)
}

func TestAGroupsCalendarHoldsNothingOfAMembersOwn(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben := w.User("anna"), w.User("ben")
		home := w.Group("Zuhause", anna, ben)
		anna.CountIn(home, true)
		add(anna, "Arzt", "2026-12-20", `,"wiederholung":{"alle":1,"einheit":"jahr"}`)
		add(home, "Grundsteuer", "2027-02-15", "")
		subscribe(t, home).shows("20270215 Grundsteuer")
		subscribe(t, ben).shows("20270215 Grundsteuer")
		subscribe(t, anna).shows("20261220 Arzt", "20270215 Grundsteuer", "20271220 Arzt")

		handover := anna.Browser().Post("/gruppen/" + home.User.ID.String() + "/erinnerungen/kalender")
		annas := subscriber{t, w.Browser(), address.FindString(handover.Body)}
		annas.shows("20270215 Grundsteuer")
		anna.Leave(home)
		annas.app.Get(annas.path).Want(401)
	})
}

func TestOnlyAKeyForTheCalendarOpensItAndItOpensNothingElse(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.Admin("anna")
		add(anna, "Steuer", "2027-01-31", "")
		b := anna.Browser() // her session counts for nothing here
		for level := range strings.FieldsSeq("zaehler lesen schreiben werkbank ereignisse ueberwachung") {
			b.Get("/kalender/"+anna.WithLevel(level).Key+".ics").Want(403, "kalender").Lacks("Steuer")
		}
		b.Get("/kalender/dms_guess.ics").Want(401).Lacks("VCALENDAR")
		key := anna.WithLevel("kalender").Key
		for _, pasted := range []string{".ics", ".ics/", ".ics%20", ".ics?x=1", ""} {
			b.Get("/kalender/"+key+pasted).Want(200, "Steuer")
		}
		b.Get("/anzeige/" + key).Want(403)

		anna.Do("PUT werkbank/wartung", `{"aktiv":true}`).Want(200)
		b.Get("/kalender/" + key + ".ics").Want(503).Lacks("VCALENDAR")
		Equal(t, "the key is in the log or on disk", strings.Contains(w.Log(), key) || w.DataHolds(key), false)
	})
}

func TestStaleNumbersAddAnEvent(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, folder := w.Admin("anna"), t.TempDir()
		anna.Do("POST ich/quellen", fmt.Sprintf(`{"art":"ordner","name":"Scanner","pfad":%q}`, folder)).Want(201)
		add(anna, "Steuer", "2027-01-31", "")
		phone := subscribe(t, anna)
		w.Sleep(time.Minute)
		phone.shows("20270131 Steuer")
		w.Check(os.Remove(folder))
		w.Sleep(3 * time.Hour)
		stale := phone.fetch().Want(200, "SUMMARY:Steuer", "SUMMARY:Zählwerk ist seit 12.1.")
		w.Sleep(time.Hour)
		Equal(t, "an hour later", phone.fetch().Body, stale.Body)
	})
}

func TestAnUnchangedFeedWritesNothing(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.User("anna")
		add(anna, "Steuer", "2027-07-31", `,"wiederholung":{"alle":1,"einheit":"monat"}`)
		phone := subscribe(t, anna)
		phone.fetch()
		w.Sleep(time.Hour) // the key's first use is saved
		files := func() map[string]string {
			files := w.DataFiles()
			delete(files, "zaehlwerk.db-shm") // shared memory, in which readers note their place
			return files
		}
		before := files()
		for range 24 {
			phone.fetch()
			w.Sleep(15 * time.Minute)
		}
		Equal(t, "changes to the files", cmp.Diff(before, files()), "")
	})
}

func TestThePagesHandOverAnAddressOnceAndRevokeIt(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.User("anna")
		home := w.Group("Zuhause", anna)
		add(anna, "Arzt", "2027-01-20", "")
		add(home, "Grundsteuer", "2027-02-15", "")
		b, group := anna.Browser(), "/gruppen/"+home.User.ID.String()
		b.Get(group).Want(200, `action="`+group+`/erinnerungen/kalender"`)
		for profile, events := range map[string]int{"/profil": 2, group: 1} {
			b.Get(profile+"/erinnerungen").Want(200, `action="`+profile+`/erinnerungen/kalender"`)
			handover := b.Post(profile+"/erinnerungen/kalender").Want(200, `href="webcal://`, "qr-code", "Google")
			phone := subscriber{t, w.Browser(), address.FindString(handover.Body)}
			Equal(t, "events of "+profile, len(phone.events()), events)

			again := b.Get(profile + "/erinnerungen/kalender").Want(200).Lacks("dms_")
			b.Post(regexp.MustCompile(`/[^"]+/widerrufen`).FindString(again.Body)).Want(200)
			phone.app.Get(phone.path).Want(401)
		}
	})
}

func TestAnEventsLinkLeadsToItsRowWhereverThatIs(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.User("anna")
		add(anna, "Miete", "2026-12-01", `,"wiederholung":{"alle":1,"einheit":"jahr"}`)
		for i := range 60 {
			add(anna, fmt.Sprint("Rechnung ", i), "2027-01-14", "")
		}
		events, b := subscribe(t, anna).events(), anna.Browser()
		link := func(n int) string { return strings.TrimPrefix(property(events[n], "URL"), w.Base) }
		leadsTo := func(n int, title string) {
			t.Helper()
			page := b.Get(link(n)).Want(200, html.EscapeString(title))
			_, anchor, _ := strings.Cut(page.URL, "#")
			page.Want(200, `id="`+anchor+`"`)
		}
		leadsTo(0, "Miete")
		leadsTo(60, "Rechnung 59")
		change(anna, 0, `{"erledigt":true}`)
		leadsTo(0, "Miete")
		change(anna, 0, `{"erledigt":true}`)
		b.Get(link(1)).Want(404, "no longer open")
		w.User("ben").Browser().Get(link(2)).Want(404, "no longer open").Lacks("Rechnung")
	})
}
