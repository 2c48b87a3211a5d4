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

func reportPages(b *testing.B, base, name string) {
	page, took := slowestPage(b, base, name)
	b.Log("the slowest page is", page)
	b.ReportMetric(milliseconds(took), "slowest-page-ms")
}

func reportGrowth(b *testing.B, unit string, small, large float64) {
	b.ReportMetric(small, unit+"-small")
	b.ReportMetric(large, unit+"-large")
	b.ReportMetric(large/small, "growth")
	b.ReportMetric(0, "ns/op")
}

// The same 1,000 deliveries, among 1,000 and among 10,000 webhooks.
func BenchmarkGrowthOfWebhooks(b *testing.B) {
	const changed = 100
	r := newReceiver(b)
	small, large := newHousehold(b, r, 100, hooksPerUser), newHousehold(b, r, 1000, hooksPerUser)
	cost := func(h household) float64 {
		var all []figures
		for range runs {
			all = append(all, burst(b, h.start(b), r, changed))
		}
		return medians(all)["cpu-ms"] * 1000 / (changed * hooksPerUser)
	}
	reportGrowth(b, "cpu-µs/delivery", cost(small), cost(large))
	server := harness.Serve(b, "ZAEHLWERK_DATA="+large.data)
	server.Run(harness.Password, "user", "password", "user0", "--password-stdin")
	settle(b, server.Process)
	reportPages(b, server.URL, "user0")
}

// The last 1,000 writes that bring a list to 5,000 and to 50,000 entries.
func BenchmarkGrowthOfEntries(b *testing.B) {
	const writes = 1000
	day := func(i int) string { return time.Now().AddDate(0, 0, i%400-200).Format(time.DateOnly) }
	cost := func(size int) float64 {
		server := harness.Serve(b)
		anna := server.AddUser("anna", true)
		harness.Check(b, server.Stop())
		fill(b, server.Data, func(a *app.App) {
			user, err := a.Accounts.Named("anna")
			harness.Check(b, err)
			inBulk(b, size-writes, func(i int) error {
				_, err := a.Entries.Create(user.Acting(), entry.Draft{
					Kind: new("aufgabe"), Title: new("Rechnung"), Due: new(day(i)),
				})
				return err
			})
		})
		server.Start()
		settle(b, server.Process)
		before := cpuTime(b, server.Process)
		for i := range writes {
			send(b, "POST", server.URL+"/api/v1/ich/eintraege", anna.Key,
				fmt.Sprintf(`{"art":"aufgabe","titel":"Rechnung","faellig":%q}`, day(i)))
		}
		spent := cpuTime(b, server.Process) - before
		reportPages(b, server.URL, "anna")
		b.ReportMetric(milliseconds(signIn(b, server.URL, "anna").median("/?nach=x_0_entries", 5)), "past-the-end-ms")
		return float64(spent.Microseconds()) / writes
	}
	reportGrowth(b, "cpu-µs/write", cost(5000), cost(50_000))
}
