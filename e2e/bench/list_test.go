//go:build bench

package bench

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"zaehlwerk/app"
	"zaehlwerk/app/entry"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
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

// The processor time of three jobs, in a household of 4 people and in one of 40. All count in one group. Each
// has 250 entries and brings 250 to the group's list, so the large household has ten times the items too.
func BenchmarkGrowthOfAHousehold(b *testing.B) {
	small, large := householdCosts(b, 4), householdCosts(b, 40)
	for job := range small {
		b.ReportMetric(milliseconds(large[job]), job+"-cpu-ms-large")
		b.ReportMetric(float64(large[job])/float64(small[job]), job+"-growth")
	}
	b.ReportMetric(0, "ns/op")
}

func householdCosts(b *testing.B, people int) map[string]time.Duration {
	const repeats, body = 20, `{"art":"aufgabe","titel":"Rechnung","gruppe":%q}`
	server := harness.Serve(b)
	anna := server.AddUser("anna", true)
	harness.Check(b, server.Stop())
	var group string
	fill(b, server.Data, func(a *app.App) { group = fillHousehold(b, a, people) })
	server.Start()
	costs, api := map[string]time.Duration{}, server.URL+"/api/v1/ich/"
	measure := func(job string, do func(i int)) {
		settle(b, server.Process)
		before := cpuTime(b, server.Process)
		for i := range repeats {
			do(i)
		}
		costs[job] = (cpuTime(b, server.Process) - before) / repeats
	}
	measure("entry", func(int) { send(b, "POST", api+"eintraege", anna.Key, fmt.Sprintf(body, "")) })
	measure("shared-entry", func(int) { send(b, "POST", api+"eintraege", anna.Key, fmt.Sprintf(body, group)) })
	measure("count-in", func(i int) {
		send(b, "PATCH", api+"gruppen/"+group, anna.Key, fmt.Sprintf(`{"mitzaehlen":%t}`, i%2 == 1))
	})
	harness.Check(b, server.Stop())
	server.Start()
	send(b, "POST", server.URL+"/api/v1/ich/eintraege", anna.Key, fmt.Sprintf(body, ""))
	costs["start"] = cpuTime(b, server.Process)
	return costs
}

// fillHousehold returns the group's id.
func fillHousehold(b *testing.B, a *app.App, people int) string {
	names := []string{"anna"}
	for i := 1; i < people; i++ {
		names = append(names, "user"+strconv.Itoa(i))
		_, err := a.Accounts.Invite(audit.CommandLine, account.Draft{Name: names[i]})
		harness.Check(b, err)
	}
	// The entries come before the members, since each would be counted for all of them.
	group, err := a.Accounts.CreateGroup(audit.CommandLine, account.GroupDraft{Name: new("Haushalt")})
	harness.Check(b, err)
	users := make([]account.User, people)
	for i, name := range names {
		users[i], err = a.Accounts.Named(name)
		harness.Check(b, err)
	}
	inBulk(b, 500*people, func(i int) error {
		owner := []account.User{group.User, users[i/2%people]}[i%2]
		due := time.Now().AddDate(0, 0, i%400-30).Format(time.DateOnly)
		_, err := a.Entries.Create(owner.Acting(), entry.Draft{Kind: new("frist"), Title: new("Rechnung"), Due: &due})
		return err
	})
	_, err = a.Accounts.UpdateGroup(audit.CommandLine, group.ID, account.GroupDraft{Members: &names})
	harness.Check(b, err)
	for _, user := range users {
		_, err = a.Accounts.SetCounting(user, group.ID, true)
		harness.Check(b, err)
	}
	return group.ID.String()
}
