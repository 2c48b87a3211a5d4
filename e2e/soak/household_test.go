//go:build soak

package soak

import (
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	_ "modernc.org/sqlite" // the driver

	"zaehlwerk/e2e/harness"
)

const eventType = "document.added"

// hurried are settings that fit many attempts into a short life. The ladders are too long to run out.
var hurried = []string{
	"ZAEHLWERK_DEBOUNCE=10ms", "ZAEHLWERK_SPACING=20ms", "ZAEHLWERK_RETRY_DELAYS=50ms" + strings.Repeat(",50ms", 19),
	"WEBHOOK_RETRY_DELAYS=1" + strings.Repeat(",1", 19), "WEBHOOK_ALLOW_HTTP=true",
	"WEBHOOK_ALLOWED_PRIVATE_NETWORKS=127.0.0.1/32",
}

// household is a server whose admins each have a webhook, and one event webhook.
type household struct {
	*harness.Server
	t        *testing.T
	receiver *receiver
	admins   []harness.Client
}

func newHousehold(t *testing.T, admins int, settings ...string) household {
	h := household{t: t, receiver: newReceiver(t)}
	h.Server = harness.Serve(t, settings...)
	for i := range admins {
		admin := h.AddUser(fmt.Sprint("admin", i), true)
		admin.Call("POST ich/webhooks", fmt.Sprintf(`{"name":"Flur","url":"%s/%d"}`, h.receiver.URL, i), nil)
		h.admins = append(h.admins, admin)
	}
	h.admins[0].Call("POST werkbank/ereignis-webhooks",
		fmt.Sprintf(`{"url":"%s/events","ereignisse":[%q]}`, h.receiver.URL, eventType), nil)
	return h
}

func countersOf(admin harness.Client) (c counters) {
	admin.Call("GET ich/zaehler", "", &c)
	return c
}

// awaitDelivery waits until the receiver has everyone's numbers and all these events.
func (h household) awaitDelivery(events []string) {
	h.t.Helper()
	for i, admin := range h.admins {
		want := countersOf(admin)
		harness.Eventually(h.t, fmt.Sprintf("webhook %d to get %+v", i, want), func() bool {
			return h.receiver.shows(fmt.Sprint("/", i)) == want
		})
	}
	harness.Eventually(h.t, "every accepted event to arrive", func() bool {
		missing, _ := h.receiver.tally(events)
		return missing == 0
	})
}

// checkIntegrity checks a copy, so that the next start finds the files just as they were left.
func checkIntegrity(t *testing.T, data string) {
	t.Helper()
	copied := t.TempDir()
	defer func() { harness.Check(t, os.RemoveAll(copied)) }()
	harness.Check(t, os.CopyFS(copied, os.DirFS(data)))
	database, err := sql.Open("sqlite", filepath.Join(copied, "zaehlwerk.db"))
	harness.Check(t, err)
	defer func() { harness.Check(t, database.Close()) }()
	var verdict string
	var users, orphans int
	harness.Check(t, database.QueryRow(`SELECT (SELECT group_concat(integrity_check) FROM pragma_integrity_check),
		(SELECT count(*) FROM pragma_foreign_key_check),
		(SELECT count(*) FROM users)`).Scan(&verdict, &orphans, &users))
	if verdict != "ok" || orphans > 0 || users == 0 {
		t.Fatalf("the integrity check says %q, with %d orphaned rows and %d users", verdict, orphans, users)
	}
}

var impatient = &http.Client{Timeout: 30 * time.Second}

// try is [harness.Client.Call] for a request that may fail. Without a reply, the status is 0.
func try(c harness.Client, request, body string) (status int, reply string) {
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequest(method, c.URL+"/api/v1/"+path, strings.NewReader(body))
	if err != nil {
		return 0, err.Error()
	}
	r.Header.Set("Authorization", "Bearer "+c.Key)
	r.Header.Set("Accept-Language", "en")
	response, err := impatient.Do(r)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()          //nolint:errcheck // it is only read
	text, _ := io.ReadAll(response.Body) // the status alone is the acknowledgement
	return response.StatusCode, string(text)
}
