package reminder_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/source/paperless/paperlesstest"
)

func addEntry(c *Client, kind, title, due string) {
	c.Do("POST ich/eintraege", fmt.Sprintf(`{"art":%q,"titel":%q,"faellig":%q}`, kind, title, due)).Want(201)
}

func TestNewsNamesUpToThreeThingsThatAreStillThere(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		device, _ := ben.Device(`"titel":true`)
		plain, _ := ben.Device("")
		addEntry(ben, "post", "Steuerbescheid.", "")
		Equal(t, "link", device.Shows("Neu: Steuerbescheid.")[0].Navigate, w.Base+"/posten/e1/zeigen")
		plain.Shows("1 neues Dokument.")

		for _, title := range []string{"A", "B", "C", "D", "Irrläufer"} {
			addEntry(ben, "post", title, "")
		}
		ben.Push(1)
		ben.Do("PATCH ich/posten/e6", `{"erledigt":true}`).Want(200)
		Equal(t, "link", device.Shows("Neu: D, C und B. Dazu 2 neue Briefe.")[0].Navigate, w.Base+"/?zahl=neuePost")

		addEntry(ben, "frist", "Kfz-Steuer", "2027-01-15")
		device.Shows("Kfz-Steuer ist in 3 Tagen fällig.")
		ben.Push(2)
		device.Shows("1 neues Dokument – insgesamt hast du 7 Dokumente im Eingang und 1 anstehende Frist.")
	})
}

func TestTheSummaryNamesTheMostUrgentAndCountsTheRest(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		home := w.Group("Haushalt", anna, ben)
		anna.CountIn(home, true)
		addEntry(anna, "frist", "Annas Geheimnis", "2027-01-01")
		addEntry(home, "frist", "Kfz-Steuer", "2027-01-14")
		ben.Push(2)
		device, _ := ben.Device(`"titel":true,"zahlen":[],"uebersicht":"07:00"`)
		goTo(w, "2027-01-13 07:00")
		shown := device.Shows("Kfz-Steuer ist morgen fällig. Dazu 2 neue Briefe.")[0]
		Equal(t, "heading", shown.Title, "Zählwerk: Tagesübersicht")

		w.Sleep(time.Second) // what has its date at the very instant of a summary counts as told in it
		addEntry(ben, "frist", "TÜV", "2027-01-18")
		addEntry(ben, "frist", "Miete", "2027-01-15")
		addEntry(ben, "frist", "Müll", "2027-01-13")
		addEntry(ben, "frist", "Einspruch", "2027-01-02")
		goTo(w, "2027-01-14 07:00")
		device.Shows("Einspruch ist überfällig. Müll ist überfällig. Kfz-Steuer ist heute fällig. " +
			"Dazu 1 Frist für morgen, 1 neu anstehende Frist und 2 neue Briefe.")
	})
}

func TestTheEndOfARestIsNamed(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		addEntry(ben, "aufgabe", "Keller", "")
		addEntry(ben, "frist", "Müll", "2027-01-01")
		device, _ := ben.Device(`"titel":true`)
		ben.Do("PATCH ich/posten/e1", `{"erinnern":"2027-01-13"}`).Want(200)
		goTo(w, "2027-01-13 07:29")
		w.Sleep(time.Minute)
		device.Shows("Keller ist wieder dran.")
	})
}

func TestTheLongestTitlesFitIntoOnePush(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		device, _ := ben.Device(`"titel":true`)
		for range 3 {
			addEntry(ben, "post", strings.Repeat("<", 200), "")
		}
		cut := strings.Repeat("<", 80) + "…"
		device.Shows("Neu: " + cut + ", " + cut + " und " + cut + ".")
	})
}

func TestADocumentsTitleIsInNothingButTheEncryptedMessage(t *testing.T) {
	const title = "Befund Onkologie"
	Run(t, func(t *testing.T, w *World) {
		box, anna, server := w.Mailbox(), w.Admin("anna").WithEmail("de"), w.Receiver("http://paperless.lan:8000")
		archive := paperlesstest.NewServer(paperlesstest.V3)
		server.Answer(archive.ServeHTTP)
		const source = `{"art":"paperless","url":%q,"token":%q,"titel":true}`
		anna.Do("POST ich/quellen", fmt.Sprintf(source, server.URL, paperlesstest.Token("anna"))).Want(201)
		device, hook := anna.Device(`"titel":true,"zahlen":["neuePost"]`)
		phone := anna.Phone("")
		device.Answer(Status(500))
		archive.Change(func(d *paperlesstest.Data) {
			d.Edit(13).Tags, d.Edit(13).Title = []int{paperlesstest.Inbox}, title
		})
		w.Sleep(8 * time.Minute)
		failed := device.Take()
		Equal(t, "shown", device.Read(failed[0]).Body, "Neu: "+title+".")
		Equal(t, "stored while it waits", w.DataHolds(title), false)

		archive.Change(func(d *paperlesstest.Data) { d.Edit(13).Title = title + " II" })
		w.Sleep(24 * time.Hour) // until it is given up, with its mail
		retries := device.Take()
		Equal(t, "shown by a retry", device.Read(retries[len(retries)-1]).Body, "Neu: "+title+" II.")
		anna.Do("GET "+hook.Path+"/zustellungen", "").Want(200, "1 neues Dokument").Lacks(title)
		everything := fmt.Sprint(failed, retries, phone.Take(), box.One(), w.Log())
		w.Stop()
		Equal(t, "sent in the clear or logged", strings.Contains(everything, title), false)
		Equal(t, "stored", w.DataHolds(title), false)
	})
}
