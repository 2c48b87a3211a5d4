package source_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/config"
	"zaehlwerk/app/source/paperless/paperlesstest"
)

// outside is a place with new mail, of any kind.
type outside struct {
	// fields are the members of a draft for it, and place is its line of approval.
	fields, place string
	setMail       func(n int)
	setBroken     func(broken bool)
	// server notes the requests. A folder has none.
	server *Receiver
}

func newFolder(w *World) outside {
	dir := filepath.Join(w.T.TempDir(), "scans")
	w.Check(os.Mkdir(dir, 0o700))
	at := dir
	return outside{
		fields: fmt.Sprintf(`"art":"ordner","pfad":%q`, dir), place: dir,
		setMail: func(n int) {
			w.Check(os.RemoveAll(filepath.Join(at, "new")))
			for i := range n {
				touch(w.T, at, fmt.Sprintf("new/%d.pdf", i))
			}
		},
		setBroken: func(broken bool) {
			to := map[bool]string{false: dir, true: dir + ".away"}[broken]
			w.Check(os.Rename(at, to))
			at = to
		},
	}
}

func touch(t testing.TB, dir string, names ...string) {
	t.Helper()
	for _, name := range names {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

const dmsToken = "dms_Kq81xWb3"

func reply(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, body) }
}

func unless(broken bool, healthy http.HandlerFunc) http.HandlerFunc {
	if broken {
		return Status(http.StatusBadGateway)
	}
	return healthy
}

func newDMS(w *World) outside {
	server := w.Receiver("http://dms.lan")
	healthy, isBroken := reply(`{"neuePost":0}`), false
	setBroken := func(broken bool) {
		isBroken = broken
		server.Answer(unless(broken, healthy))
	}
	setBroken(false)
	return outside{
		fields: dmsAt(server.URL, dmsToken), place: server.URL, server: server, setBroken: setBroken,
		setMail: func(n int) {
			healthy = reply(fmt.Sprintf(`{"neuePost":%d}`, n))
			setBroken(isBroken)
		},
	}
}

func newPaperless(w *World) outside {
	archive, server := paperlesstest.NewServer(paperlesstest.V3), w.Receiver("http://paperless.lan:8000")
	o := outside{
		fields: fmt.Sprintf(`"art":"paperless","url":%q,"token":%q`, server.URL, paperlesstest.Token("anna")),
		place:  server.URL, server: server,
		setMail: func(n int) {
			archive.Change(func(d *paperlesstest.Data) {
				for d.Documents = nil; len(d.Documents) < n; {
					d.Add(paperlesstest.Document{Tags: []int{paperlesstest.Inbox}})
				}
			})
		},
		setBroken: func(broken bool) {
			server.Answer(unless(broken, archive.ServeHTTP))
		},
	}
	o.setMail(0)
	o.setBroken(false)
	return o
}

var makers = map[string]func(*World) outside{"ordner": newFolder, "dms": newDMS, "paperless": newPaperless}

// household is an admin and a place with two new letters.
type household struct {
	*World
	outside
	anna *Client
}

func inHousehold(t *testing.T, kind string, test func(t *testing.T, h household), configure ...func(*config.Flags)) {
	t.Helper()
	Run(t, func(t *testing.T, w *World) {
		h := household{World: w, outside: makers[kind](w), anna: w.Admin("anna")}
		h.setMail(2)
		test(t, h)
	}, configure...)
}

func forKinds(t *testing.T, kinds []string, test func(t *testing.T, h household), configure ...func(*config.Flags)) {
	t.Helper()
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) { inHousehold(t, kind, test, configure...) })
	}
}

var (
	everyKind = []string{"ordner", "dms", "paperless"}
	servers   = []string{"dms", "paperless"}
)

// rarelyPolled leaves only pokes and midnight to cause a read.
func rarelyPolled(flags *config.Flags) { flags.PollInterval = "24h" }

// added is a source that a test has made.
type added struct {
	owner          *Client
	path, pokePath string
}

func add(owner *Client, fields string) added {
	owner.World.T.Helper()
	created := owner.Do("POST ich/quellen", "{"+fields+"}").Want(http.StatusCreated)
	poke, err := url.Parse(created.Get("anstossUrl"))
	owner.World.Check(err)
	return added{owner: owner, path: "ich/quellen/" + created.Get("id"), pokePath: poke.Path}
}

func (a added) get() Response { return a.owner.Do("GET "+a.path, "").Want(http.StatusOK) }

func (a added) patch(body string) Response { return a.owner.Do("PATCH "+a.path, body) }

func (a added) poke() { a.owner.World.Anonymous().Do("POST "+a.pokePath, "").Want(http.StatusAccepted) }

func (h household) approve(lines string) {
	h.T.Helper()
	h.anna.Do("PUT werkbank/quellen", "["+lines+"]").Want(http.StatusOK)
	h.Sleep(time.Second)
}

// readsSince lists when requests came, in seconds from start.
func readsSince(start time.Time, server *Receiver) string {
	var seconds []float64
	for _, arrival := range server.Take() {
		seconds = append(seconds, arrival.At.Sub(start).Seconds())
	}
	return fmt.Sprint(seconds)
}
