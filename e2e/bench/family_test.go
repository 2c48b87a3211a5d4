//go:build bench

package bench

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"zaehlwerk/app/source/paperless/paperlesstest"
	"zaehlwerk/e2e/harness"
)

const openDocuments = 200

var familyMembers = []string{"anna", "ben", "carla", "david"}

// family is a whole household: four people who all count in their group, the group's Paperless and MQTT broker, and
// its display open in a browser.
type family struct {
	*harness.Server
	group   harness.Client
	broker  *harness.Mosquitto
	display *harness.Browser
}

func startFamily(b *testing.B) family {
	f := family{Server: harness.Serve(b), broker: harness.StartMosquitto(b, "topic #")}
	var members []harness.Client
	for _, name := range familyMembers {
		members = append(members, f.AddUser(name, name == "anna"))
	}
	anna, archive := members[0], startArchive(b, openDocuments)
	var group struct {
		ID string `json:"id"`
	}
	anna.Call("POST werkbank/gruppen",
		`{"name":"Haushalt","mitglieder":["`+strings.Join(familyMembers, `","`)+`"]}`, &group)
	for _, member := range members {
		member.Call("PATCH ich/gruppen/"+group.ID, `{"mitzaehlen":true}`, nil)
		member.Call("POST ich/eintraege", `{"art":"post","titel":"Brief"}`, nil)
	}
	anna.Call("PUT werkbank/quellen", fmt.Sprintf(`[%q]`, archive), nil)
	anna.Call("PUT werkbank/ziele", fmt.Sprintf(`["mqtt://%s mqtt"]`, f.broker.Address), nil)

	f.group = f.Client("Haushalt", "schreiben")
	f.group.Call("POST ich/quellen", fmt.Sprintf(
		`{"art":"paperless","url":%q,"token":%q,"aufgabenTags":[%d],"fristFeld":%d,"titel":true}`,
		archive, paperlesstest.Token("anna"), paperlesstest.ToDo, paperlesstest.Due), nil)
	f.group.Call("POST ich/webhooks",
		fmt.Sprintf(`{"empfaenger":"mqtt","url":"mqtt://%s","zugang":%s}`, f.broker.Address, harness.BrokerLogin), nil)
	f.awaitBroker(b, fmt.Sprintf(`"zuErledigen":%d,`, openDocuments))

	f.display = harness.NewBrowser(b, "de")
	f.display.Open(f.Site + "/anzeige/" + f.Client("Haushalt", "zaehler").Key)
	f.display.See(fmt.Sprint("Zu erledigen ", openDocuments))
	return f
}

// startArchive serves a Paperless whose documents are all to do, and due on as many days around today.
func startArchive(b *testing.B, documents int) (url string) {
	archive := paperlesstest.NewServer(paperlesstest.V3)
	archive.Change(func(d *paperlesstest.Data) {
		d.Documents = nil
		for i := range documents {
			due := time.Now().AddDate(0, 0, i-10).Format(time.DateOnly)
			d.Add(paperlesstest.Document{
				Correspondent: 1, Tags: []int{paperlesstest.ToDo}, Values: paperlesstest.Values{paperlesstest.Due: due},
			})
		}
	})
	server := httptest.NewServer(archive)
	b.Cleanup(server.Close)
	return server.URL
}

func (f family) awaitBroker(b *testing.B, numbers string) {
	harness.Eventually(b, numbers+" at the broker", func() bool {
		return strings.Contains(f.broker.Retained()["zaehlwerk/haushalt"], numbers)
	})
}

// Everyone has signed in and seen their list. Then nobody does anything.
func BenchmarkIdleFamily(b *testing.B) {
	f := startFamily(b)
	for _, name := range familyMembers {
		signIn(b, f.URL, name).median("/", 3)
	}
	settle(b, f.Process)
	const idle = 5 * time.Minute
	written, cpu := procNumber(b, f.Process, "io", "write_bytes"), cpuTime(b, f.Process)
	var sizes []float64
	for begun := time.Now(); time.Since(begun) < idle; time.Sleep(5 * time.Second) {
		sizes = append(sizes, memory(b, f.Process, "VmRSS"))
	}
	b.ReportMetric(procNumber(b, f.Process, "io", "write_bytes")-written, "bytes-written")
	b.ReportMetric(milliseconds(cpuTime(b, f.Process)-cpu)/idle.Minutes(), "cpu-ms/min")
	b.ReportMetric(quantile(sizes, 0.5), "idle-MiB")
	b.ReportMetric(quantile(sizes, 1), "max-idle-MiB")
	b.ReportMetric(memory(b, f.Process, "RssAnon"), "own-MiB") // the rest is the binary, which the kernel may drop
	b.ReportMetric(0, "ns/op")

	// The figures count only if display and broker were connected all along.
	f.group.Call("POST ich/eintraege", `{"art":"aufgabe","titel":"Steuer"}`, nil)
	f.display.See(fmt.Sprint("Zu erledigen ", openDocuments+1))
	f.awaitBroker(b, fmt.Sprintf(`"zuErledigen":%d,`, openDocuments+1))
}

// From a member's tap in one browser to the frame that shows the new number in another, by the clock that they share.
func BenchmarkTickToDisplay(b *testing.B) {
	const ticks = 21
	reportSteal(b)
	f := startFamily(b)
	for i := range ticks {
		overdue := fmt.Sprintf(`{"art":"aufgabe","titel":"Nr. %d","faellig":"2020-01-01"}`, i) // so on the first page
		f.group.Call("POST ich/eintraege", overdue, nil)
	}
	phone := harness.NewBrowser(b, "de")
	phone.SignIn(f.Server, "ben")
	harness.Eval[bool](phone, `addEventListener("pointerdown", () => (window.tapped = Date.now()), true); true`)
	harness.Eval[bool](f.display, `new MutationObserver(() => requestAnimationFrame(() => (window.shown = Date.now())))
		.observe(document.querySelector("main"), {childList: true}); true`)
	settle(b, f.Process)

	var delays []float64
	for i := range ticks {
		harness.Eval[int](f.display, "window.shown = 0")
		phone.Tap(fmt.Sprintf("„Nr. %d“ abhaken", i))
		time.Sleep(time.Second) // asking the browsers meanwhile would slow them
		f.display.See(fmt.Sprint("Zu erledigen ", openDocuments+ticks-i-1))
		shown := func() float64 { return harness.Eval[float64](f.display, "window.shown") }
		harness.Eventually(b, "the frame", func() bool { return shown() > 0 })
		delays = append(delays, shown()-harness.Eval[float64](phone, "window.tapped"))
	}
	b.ReportMetric(quantile(delays, 0.5), "p50-ms")
	b.ReportMetric(quantile(delays, 1), "max-ms")
	b.ReportMetric(0, "ns/op")
}
