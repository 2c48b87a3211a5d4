//go:build bench

package bench

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"zaehlwerk/app/counter"
	"zaehlwerk/app/source/paperless/paperlesstest"
	"zaehlwerk/e2e/harness"
)

// What finding deadlines costs with an inbox of 500 letters of 200 KB: the peak of memory, how long the first
// numbers take, and how long a tick takes while the texts are being read. Each is given with and without it.
func BenchmarkLongLetters(b *testing.B) {
	const letters, clause = 500, "Es gelten die Allgemeinen Bedingungen in der Fassung vom 01.04.2019, Ziffer 12.3. "
	reportSteal(b)
	text := "Der Betrag ist zahlbar bis zum 31.01.2030.\n\n" + strings.Repeat(clause, 200_000/len(clause))
	for _, finds := range []bool{false, true} {
		archive, server := paperlesstest.NewServer(paperlesstest.V3), harness.Serve(b)
		archive.Change(func(d *paperlesstest.Data) {
			for d.Documents = nil; len(d.Documents) < letters; {
				d.Add(paperlesstest.Document{Tags: []int{paperlesstest.Inbox}, Text: text})
			}
		})
		var batches atomic.Int64
		source := paperlessSource(b, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			archive.ServeHTTP(w, r)
			if strings.Contains(r.URL.RawQuery, "content") {
				batches.Add(1)
			}
		}), fmt.Sprintf(`,"titel":true,"abhaken":true,"erkennen":%t`, finds))
		server.AddUser("anna", true)
		harness.Check(b, server.Stop()) // hashing a password would set the peak
		server.Start()
		anna, suffix := server.Client("anna", "werkbank"), map[bool]string{false: "-without", true: "-with"}[finds]

		begun := time.Now()
		anna.Call("POST ich/quellen", source, nil)
		b.ReportMetric(milliseconds(time.Since(begun)), "numbers-ms"+suffix)
		var ticks []time.Duration
		for id := letters; id > letters-21; id-- {
			time.Sleep(100 * time.Millisecond)
			begun = time.Now()
			anna.Call(fmt.Sprint("PATCH ich/posten/q1-", id-100), `{"gelesen":true}`, nil)
			ticks = append(ticks, time.Since(begun))
		}
		b.ReportMetric(milliseconds(quantile(ticks, 0.5)), "tick-ms"+suffix)
		for seen := int64(-1); seen != batches.Load(); time.Sleep(3 * time.Second) {
			seen = batches.Load()
		}
		b.ReportMetric(memory(b, server.Process, "VmHWM"), "peak-MiB"+suffix)
		oldest := anna.Call("GET ich/posten?zahl=neuePost&nach=y_-2_1", "", nil)
		if strings.Contains(oldest, "2030") != finds {
			b.Fatalf("the oldest letter is %s", oldest)
		}
	}
	b.ReportMetric(0, "ns/op")
}

// How long an unrelated write waits after one poke, with twelve sources on one Paperless that all count for one
// group. With 2,500 documents each has more than it lists, and their remainders must be compared.
func BenchmarkWritesDuringAPoke(b *testing.B) {
	reportSteal(b)
	for _, documents := range []int{2000, 2500} {
		archive, _ := newArchive(b, documents)
		server := harness.Serve(b, "ZAEHLWERK_DEBOUNCE=100ms", "ZAEHLWERK_POLL_INTERVAL=1h")
		group, poke := twelveSources(b, server, archive)
		stranger := server.AddUser("fremd", false)
		settle(b, server.Process)
		var pushed int
		longestWrite := func(until func() bool) (longest time.Duration) {
			for !until() {
				pushed++
				begun := time.Now()
				stranger.Call("PUT ich/zahlen/test", fmt.Sprintf(`{"neuePost":%d}`, pushed), nil)
				longest = max(longest, time.Since(begun))
				time.Sleep(10 * time.Millisecond)
			}
			return longest
		}
		calm := longestWrite(func() bool { return pushed == 200 })
		b.ReportMetric(milliseconds(calm), fmt.Sprint("calm-ms-", documents))

		var before, now counter.Numbers
		group.Call("GET ich/zaehler", "", &before)
		archive.Change(func(d *paperlesstest.Data) { d.Edit(documents - 3).Tags = nil }) // the newest letter is filed
		harness.Fetch(b, http.MethodPost, poke, "")
		poked := time.Now()
		longest := longestWrite(func() bool {
			group.Call("GET ich/zaehler", "", &now)
			return now.NewMail == before.NewMail-1 && time.Since(poked) > 20*time.Second // with the follow-up
		})
		b.ReportMetric(milliseconds(longest), fmt.Sprint("poke-ms-", documents))
	}
	b.ReportMetric(0, "ns/op")
}

// twelveSources gives each of the family's members three sources. It returns their group and a poke address.
func twelveSources(b *testing.B, server *harness.Server, archive http.Handler) (group harness.Client, poke string) {
	paperless := httptest.NewServer(archive)
	b.Cleanup(paperless.Close)
	source := fmt.Sprintf(`{"art":"paperless","url":%q,"token":%q,"aufgabenTags":[2],"erledigtTags":[3],"fristFeld":1}`,
		paperless.URL, paperlesstest.Token("anna"))
	var members []harness.Client
	for _, name := range familyMembers {
		members = append(members, server.AddUser(name, true))
	}
	names, err := json.Marshal(familyMembers)
	harness.Check(b, err)
	var made struct {
		ID   string `json:"id"`
		Poke string `json:"anstossUrl"`
	}
	members[0].Call("POST werkbank/gruppen", `{"name":"Haushalt","mitglieder":`+string(names)+`}`, &made)
	for _, member := range members {
		member.Call("PATCH ich/gruppen/"+made.ID, `{"mitzaehlen":true}`, nil)
	}
	for i := range 12 {
		members[i%len(members)].Call("POST ich/quellen", source, &made)
	}
	return server.Client("Haushalt", "zaehler"), strings.Replace(made.Poke, server.Site, server.URL, 1)
}
