//go:build bench

package bench

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/source/paperless/paperlesstest"
	"zaehlwerk/e2e/harness"
)

var otherBinary = flag.String("other", "", "another build, which BenchmarkPaperlessIdleRead measures too")

// newArchive has 1,500 tags and that many open documents. It returns what they count today.
func newArchive(b *testing.B, documents int) (archive *paperlesstest.Server, want counter.Numbers) {
	berlin, err := calendar.ParseZone("", "Europe/Berlin")
	harness.Check(b, err)
	today := calendar.DayOf(time.Now(), berlin)
	archive = paperlesstest.NewServer(paperlesstest.V3)
	archive.Change(func(d *paperlesstest.Data) {
		for id := 100; len(d.Tags) < 1500; id++ {
			d.Tags = append(d.Tags, paperlesstest.Tag{ID: id, Name: fmt.Sprint("Thema ", id)})
		}
		d.Documents = nil
		for i := range documents {
			document := paperlesstest.Document{Tags: []int{paperlesstest.Inbox}, Correspondent: 1 + i%2}
			if i%4 == 0 {
				want.NewMail++
				d.Add(document)
				continue
			}
			days := i%61 - 20
			document.Tags = []int{paperlesstest.ToDo}
			due := string(today.Add(days))
			document.Values = paperlesstest.Values{paperlesstest.Due: due, paperlesstest.Note: "privat"}
			want.ToDo++
			if days < 0 {
				want.Overdue++
			} else if days <= 7 {
				want.Upcoming++
			}
			d.Add(document)
		}
	})
	return archive, want
}

// paperlessSource serves a Paperless, and returns the body that adds it. more starts with a comma.
func paperlessSource(b *testing.B, archive http.Handler, more string) string {
	server := httptest.NewServer(archive)
	b.Cleanup(server.Close)
	return fmt.Sprintf(`{"art":"paperless","url":%q,"token":%q,"aufgabenTags":[2],"erledigtTags":[3],"fristFeld":1%s}`,
		server.URL, paperlesstest.Token("anna"), more)
}

// The overview and the memory of a household with no open document, with as many as are held, and with ten times that.
func BenchmarkPaperlessDocuments(b *testing.B) {
	reportSteal(b)
	servers := map[int]*harness.Server{}
	for _, documents := range []int{0, 2000, 20_000} {
		archive, want := newArchive(b, documents)
		server := harness.Serve(b)
		anna := server.AddUser("anna", true)
		browser := signIn(b, server.URL, "anna")
		anna.Call("POST ich/quellen", paperlessSource(b, archive, `,"titel":true,"abhaken":true`), nil)
		var got counter.Numbers
		anna.Call("GET ich/zaehler", "", &got)
		if got != want {
			b.Fatalf("%d documents count %+v, want %+v", documents, got, want)
		}
		settle(b, server.Process)
		b.ReportMetric(milliseconds(browser.median("/", 21)), fmt.Sprint("overview-ms-", documents))
		b.ReportMetric(memory(b, server.Process, "VmRSS"), fmt.Sprint("busy-MiB-", documents))
		servers[documents] = server
	}
	time.Sleep(70 * time.Second) // a routine read, and the return of unused memory
	for documents, server := range servers {
		b.ReportMetric(memory(b, server.Process, "VmRSS"), fmt.Sprint("idle-MiB-", documents))
	}
	b.ReportMetric(0, "ns/op")
}

// meter adds up what Paperless answers, read by read. A pause ends a read.
type meter struct {
	archive http.Handler
	mu      sync.Mutex
	last    time.Time
	reads   []load
}

type load struct{ requests, rows, bytes int }

func (m *meter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if time.Since(m.last) > time.Second {
		m.reads = append(m.reads, load{})
	}
	reply := httptest.NewRecorder()
	r.Header.Del("Accept-Encoding")
	m.archive.ServeHTTP(reply, r)
	var page struct{ Results []json.RawMessage }
	_ = json.Unmarshal(reply.Body.Bytes(), &page) // what is no list has no rows
	read := &m.reads[len(m.reads)-1]
	read.requests++
	read.rows += len(page.Results)
	read.bytes += reply.Body.Len()
	maps.Copy(w.Header(), reply.Header())
	w.WriteHeader(reply.Code)
	_, _ = reply.Body.WriteTo(w)
	m.last = time.Now()
}

// await returns the nth read, once it is over.
func (m *meter) await(b *testing.B, n int) (read load) {
	harness.Eventually(b, "a routine read", func() bool {
		m.mu.Lock()
		defer m.mu.Unlock()
		if len(m.reads) > n {
			read = m.reads[n-1]
		}
		return len(m.reads) > n
	})
	return read
}

// What a read that finds nothing new asks of a Paperless with 2,000 open documents.
func BenchmarkPaperlessIdleRead(b *testing.B) {
	binaries := map[string]string{"": harness.Binary(b)}
	if *otherBinary != "" {
		binaries["-other"] = *otherBinary
	}
	for suffix, binary := range binaries {
		archive, _ := newArchive(b, 2000)
		m := &meter{archive: archive}
		startBuild(b, binary).Call("POST ich/quellen", paperlessSource(b, m, ""), nil)
		read := m.await(b, 3)
		b.ReportMetric(float64(read.requests), "requests"+suffix)
		b.ReportMetric(float64(read.rows), "rows"+suffix)
		b.ReportMetric(float64(read.bytes), "bytes"+suffix)
	}
	b.ReportMetric(0, "ns/op")
}

// startBuild serves with any build, which reads its sources often, and returns an admin's client.
func startBuild(b *testing.B, binary string) harness.Client {
	address := harness.FreeAddress(b)
	env := []string{"ZAEHLWERK_DATA=" + b.TempDir(), "ZAEHLWERK_LISTEN=" + address, "ZAEHLWERK_POLL_INTERVAL=5s"}
	command := func(args ...string) *exec.Cmd {
		cmd := exec.Command(binary, args...)
		cmd.Env, cmd.Stdin = env, strings.NewReader(harness.Password)
		return cmd
	}
	harness.Start(b, command("serve")).WaitForPort(address)
	harness.Check(b, command("user", "add", "anna", "--admin", "--password-stdin").Run())
	key, err := command("key", "add", "anna", "--level", "werkbank").Output()
	harness.Check(b, err)
	return harness.NewClient(b, "http://"+address, strings.TrimSpace(string(key)))
}

// The peak memory while a server in Paperless's place answers with pages of 8 MB that never end.
func BenchmarkPaperlessHugeList(b *testing.B) {
	for _, c := range []struct{ name, resource, row, refusal string }{
		{"empty tags", "tags", `{}`, "does not come from the Paperless API"},
		{"empty documents", "documents", `{}`, "does not come from the Paperless API"},
		{"many tags", "tags", `{"id":1}`, "more than 20000"},
		{"long tags", "tags", `{"id":1,"name":"` + strings.Repeat("x", 4000) + `"}`, "larger than 8 MB"},
	} {
		b.Run(c.name, func(b *testing.B) {
			rows := strings.Repeat(c.row+",", 8_000_000/(len(c.row)+1)) + c.row
			archive := http.NewServeMux()
			archive.Handle("/", paperlesstest.NewServer(paperlesstest.V3))
			archive.HandleFunc("/api/"+c.resource+"/", func(w http.ResponseWriter, _ *http.Request) {
				_, _ = io.WriteString(w, `{"count":1,"next":"more","results":[`+rows+`]}`)
			})
			server := harness.Serve(b)
			anna, body := server.AddUser("anna", true), paperlessSource(b, archive, "")
			for range 5 {
				status, reply := harness.Fetch(b, http.MethodPost, server.URL+"/api/v1/ich/quellen", body,
					"Authorization", "Bearer "+anna.Key, "Accept-Language", "en")
				if status != http.StatusUnprocessableEntity || !strings.Contains(reply, c.refusal) {
					b.Fatalf("status %d: %s, want a refusal with %q", status, reply, c.refusal)
				}
			}
			b.ReportMetric(memory(b, server.Process, "VmHWM"), "peak-MiB")
			b.ReportMetric(0, "ns/op")
		})
	}
}
