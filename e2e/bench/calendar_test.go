//go:build bench

package bench

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"zaehlwerk/app"
	"zaehlwerk/app/base/when"
	"zaehlwerk/app/entry"
	"zaehlwerk/e2e/harness"
)

// A full calendar: of single deadlines, of a few repeats' steps, and cut from a list of ten times that size.
func BenchmarkCalendarOf2000Events(b *testing.B) {
	for _, list := range []struct {
		name    string
		entries int
		repeat  entry.Repeat
	}{
		{name: "deadlines", entries: 2000},
		{"weekly", 40, entry.Repeat{Every: 1, Unit: when.Week}},
		{name: "cut", entries: 20_000},
	} {
		b.Run(list.name, func(b *testing.B) {
			server := harness.Serve(b)
			server.AddUser("anna", true)
			address := server.URL + "/kalender/" + server.Client("anna", "kalender").Key + ".ics"
			harness.Check(b, server.Stop())
			fill(b, server.Data, func(a *app.App) {
				user, err := a.Accounts.Named("anna")
				harness.Check(b, err)
				inBulk(b, list.entries, func(i int) error {
					_, err := a.Entries.Create(user.Acting(), entry.Draft{
						Kind: new("frist"), Title: new(fmt.Sprint("Rechnung der Stadtwerke, Nr. ", i)),
						Due: new(time.Now().AddDate(0, 0, i%400).Format(time.DateOnly)), Repeat: &list.repeat,
					})
					return err
				})
			})
			server.Start()
			const fetches = 21
			var times []time.Duration
			before := cpuTime(b, server.Process)
			for range fetches {
				start := time.Now()
				_, feed := harness.Fetch(b, http.MethodGet, address, "")
				times = append(times, time.Since(start))
				if events := strings.Count(feed, "BEGIN:VEVENT"); events != 2000 {
					b.Fatalf("the calendar has %d events", events)
				}
			}
			b.ReportMetric(milliseconds(quantile(times, 0.5)), "median-ms")
			b.ReportMetric(milliseconds(cpuTime(b, server.Process)-before)/fetches, "cpu-ms")
		})
	}
}
