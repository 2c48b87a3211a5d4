package paperless_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	. "zaehlwerk/app/source/paperless/paperlesstest"
)

// household is a Zählwerk beside a Paperless, on the morning of [Today].
type household struct {
	*World
	client  *Client
	archive *Server
	// server notes the requests that reach the archive.
	server *Receiver
}

const (
	origin = "http://paperless.lan:8000"
	usual  = `,"aufgabenTags":[2],"erledigtTags":[3],"fristFeld":1`
)

func inHousehold(t *testing.T, version string, test func(t *testing.T, h household)) {
	t.Helper()
	Run(t, func(t *testing.T, w *World) {
		w.SetClock(time.Date(2026, 3, 10, 8, 0, 0, 0, time.UTC))
		h := household{World: w, client: w.Admin("anna"), archive: NewServer(version), server: w.Receiver(origin)}
		h.server.Answer(h.archive.ServeHTTP)
		test(t, h)
	})
}

func forBothVersions(t *testing.T, test func(t *testing.T, h household)) {
	t.Helper()
	for _, version := range []string{V2, V3} {
		t.Run(version, func(t *testing.T) { inHousehold(t, version, test) })
	}
}

// create adds a source with the token of a Paperless account. more starts with a comma.
func (h household) create(account, more string) Response {
	h.T.Helper()
	return h.createAt(origin, Token(account), more)
}

func (h household) createAt(address, token, more string) Response {
	h.T.Helper()
	body := fmt.Sprintf(`{"art":"paperless","url":%q,"token":%q%s}`, address, token, more)
	return h.client.Do("POST ich/quellen", body)
}

// add is create for a source of Anna's that must be accepted. It returns its path.
func (h household) add(more string) string {
	h.T.Helper()
	return "ich/quellen/" + h.create("anna", more).Want(http.StatusCreated).Get("id")
}

// later lets one routine read pass, however far it has backed off.
func (h household) later(path string) Response {
	h.T.Helper()
	h.Sleep(8 * time.Minute)
	return h.client.Do("GET "+path, "").Want(http.StatusOK)
}

type middleman func(w http.ResponseWriter, r *http.Request, next http.Handler)

// proxy puts a handler in front of the archive.
func (h household) proxy(handler middleman) {
	h.server.Answer(func(w http.ResponseWriter, r *http.Request) { handler(w, r, h.archive) })
}

func numbers(newMail, toDo, upcoming, overdue int) string {
	return fmt.Sprintf(`{"neuePost":%d,"zuErledigen":%d,"anstehend":%d,"ueberfaellig":%d}`,
		newMail, toDo, upcoming, overdue)
}
