//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"zaehlwerk/app/source/paperless/paperlesstest"
	"zaehlwerk/e2e/harness"
)

// readCalendar prints what ical.js, as in Homepage and Thunderbird, and node-ical, as in Homey, read at an address.
const readCalendar = `
import ICAL from "ical.js";
import nodeIcal from "node-ical";

const text = await (await fetch(process.argv[1])).text();
const day = (date) => date.toLocaleDateString("sv");
const sender = (event) => event.description.replace(/\n?http.*$/, "");
const first = new ICAL.Component(ICAL.parse(text)).getAllSubcomponents("vevent").map((component) => {
	const event = new ICAL.Event(component);
	return {
		title: event.summary, from: sender(event), day: event.startDate.toString(),
		allDay: event.startDate.isDate,
		alarms: component.getAllSubcomponents("valarm")
			.map((a) => a.getFirstPropertyValue("trigger").toSeconds() / 3600),
	};
});
const second = Object.values(nodeIcal.sync.parseICS(text)).filter((e) => e.type === "VEVENT").map((event) => ({
	title: event.summary, from: sender(event), day: day(event.start),
	allDay: event.datetype === "date",
	alarms: event.alarms.map((a) => ICAL.Duration.fromString(a.trigger).toSeconds() / 3600),
}));
console.log(JSON.stringify({"ical.js": first, "node-ical": second}));
`

type calendarEvent struct {
	Title, From, Day string
	AllDay           bool
	// Alarms are in hours from the day's start.
	Alarms []int
}

func TestACalendarIsSubscribedToAndReadByRealReaders(t *testing.T) {
	t.Parallel()
	server := harness.Serve(t)
	anna := server.AddUser("Anna", true)
	// Only a document's title can hold line breaks and control characters.
	archive, paperless := startPaperless(t)
	archive.Change(func(d *paperlesstest.Data) {
		d.Documents = nil
		d.Add(paperlesstest.Document{
			Owner: paperlesstest.Anna, Correspondent: 2, Tags: []int{paperlesstest.ToDo},
			Title: "Bescheid\r\nüber\x07 Grundsteuer", Values: paperlesstest.Values{paperlesstest.Due: "2040-02-29"},
		})
	})
	anna.Call("POST ich/quellen", fmt.Sprintf(`{"art":"paperless","url":%q,"token":%q,"fristFeld":%d,"titel":true}`,
		paperless, paperlesstest.Token("anna"), paperlesstest.Due), nil)
	harness.Eventually(t, "the document", func() bool {
		return strings.Contains(anna.Call("GET ich/posten", "", nil), "Grundsteuer")
	})
	long := `Müller, Söhne; C:\Ablage ` + strings.Repeat("größer 😀 ", 15) + "€"
	entry := fmt.Sprintf(`{"art":"frist","titel":%q,"faellig":"2040-12-31","vorlauf":1}`, long)
	anna.Call("POST ich/eintraege", entry, nil)
	want := []calendarEvent{
		{"Bescheid\nüber Grundsteuer", paperlesstest.TaxOffice, "2040-02-29", true, []int{9, 9 - 7*24}},
		{long, "", "2040-12-31", true, []int{9, 9 - 24}},
	}

	b := harness.NewBrowser(t, "de")
	b.SignIn(server, "Anna")
	b.Open(server.Site + "/profil/erinnerungen")
	b.Click("Kalender abonnieren")
	b.Inspect("calendar-handover")
	address := b.Text("#calendar-link")
	if code := b.ReadQRCode(); code != strings.Replace(address, "http://", "webcal://", 1) {
		t.Fatalf("the code says %q, and the page %q", code, address)
	}

	var read map[string][]calendarEvent
	address = strings.Replace(address, server.Site, server.URL, 1) // only the browser knows the server's name
	said := harness.Output(t, harness.InRepo("e2e"), "node", "--input-type=module", "--eval", readCalendar, address)
	harness.Check(t, json.Unmarshal([]byte(said), &read))
	if diff := cmp.Diff(map[string][]calendarEvent{"ical.js": want, "node-ical": want}, read); diff != "" {
		t.Error(diff)
	}
}
