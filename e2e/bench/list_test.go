//go:build bench

package bench

import (
	"fmt"
	"testing"
	"time"

	"zaehlwerk/app"
	"zaehlwerk/app/entry"
	"zaehlwerk/e2e/harness"
)

// The median times of the pages that a phone opens every day, with 20,000 open entries and 10,000 deeds.
func BenchmarkLongList(b *testing.B) {
	const entries, deeds = 20_000, 10_000
	day := func(i int) *string { return new(time.Now().AddDate(0, 0, i%1500-30).Format(time.DateOnly)) }
	server := harness.Serve(b)
	server.AddUser("anna", true)
	harness.Check(b, server.Stop())
	fill(b, server.Data, func(a *app.App) {
		anna, err := a.Accounts.Named("anna")
		harness.Check(b, err)
		inBulk(b, entries, func(i int) error {
			e, err := a.Entries.Create(anna.Acting(), entry.Draft{
				Kind: new("frist"), Title: new(fmt.Sprintf("Müllgebühren Haus %d", i)), Due: day(i),
				Note: new(fmt.Sprintf("%d,50 €, Kassenzeichen K-%07d", i%300, i)),
			})
			if err == nil && i < deeds {
				_, err = a.Entries.Patch(anna.Acting(), entry.Ref{Seq: e.Seq}, entry.Draft{Due: day(i + 1)})
			}
			return err
		})
	})
	server.Start()
	settle(b, server.Process)
	v := signIn(b, server.URL, "anna")
	for unit, page := range map[string]string{
		"overview": "/", "later": "/?spaeter", "done": "/?erledigt",
		"search-rare": "/?suche=k-0001234", "search-common": "/?suche=gebuehr",
	} {
		const answers = 9
		before := cpuTime(b, server.Process)
		b.ReportMetric(milliseconds(v.median(page, answers)), unit+"-ms")
		b.ReportMetric(milliseconds(cpuTime(b, server.Process)-before)/answers, unit+"-cpu-ms")
	}
	b.ReportMetric(0, "ns/op")
}
