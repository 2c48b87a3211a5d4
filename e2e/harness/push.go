package harness

import (
	"crypto/ecdh"
	"crypto/rand"
	_ "embed" // for the page script
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/serviceworker"
	"github.com/chromedp/chromedp"
)

//go:embed push.js
var pushScript string

// PushService stands on loopback in place of a browser maker's.
type PushService struct {
	URL string
	// Gone is the path of a subscription that gets 410.
	Gone atomic.Value

	t       testing.TB
	private *ecdh.PrivateKey
	auth    string
	pushes  chan request
}

type request struct {
	path, authorization string
	body                []byte
}

// UsePushService has the browser subscribe at a new stand-in, and lets an origin show notifications.
func (b *Browser) UsePushService(origin string) *PushService {
	b.t.Helper()
	spell := base64.RawURLEncoding.EncodeToString
	private, err := ecdh.P256().GenerateKey(rand.Reader)
	Check(b.t, err)
	s := &PushService{t: b.t, private: private, auth: spell([]byte(rand.Text()[:16])), pushes: make(chan request, 10)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.Gone.Load() == r.URL.Path {
			w.WriteHeader(http.StatusGone)
			return
		}
		body, _ := io.ReadAll(r.Body) // a cut one does not decrypt
		s.pushes <- request{r.URL.Path, r.Header.Get("Authorization"), body}
		w.WriteHeader(http.StatusCreated)
	}))
	b.t.Cleanup(server.Close)
	s.URL = server.URL
	b.OnEachPage(fmt.Sprintf("{const SERVICE = %q, KEYS = {p256dh: %q, auth: %q};\n%s}",
		s.URL, spell(private.PublicKey().Bytes()), s.auth, pushScript))
	b.SetNotifications(origin, "granted")
	return s
}

// SetNotifications answers an origin's question with "granted" or "denied".
func (b *Browser) SetNotifications(origin string, answer browser.PermissionSetting) {
	b.t.Helper()
	_, err := chromedp.CallBrowser(b.ctx, browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "notifications"}, Setting: answer, Origin: origin,
	})
	Check(b.t, err)
}

// Push is a message as npm's http_ece has decrypted it, with what jose has verified of its token.
type Push struct{ Path, Sender, Contact, Message string }

// Next waits for the next push.
func (s *PushService) Next() Push {
	s.t.Helper()
	var got request
	select {
	case got = <-s.pushes:
	case <-time.After(patience):
		s.t.Fatal("no push came")
	}
	input, err := json.Marshal(map[string]any{
		"body": got.body, "authorization": got.authorization, "audience": s.URL,
		"privateKey": s.private.Bytes(), "auth": s.auth,
	})
	Check(s.t, err)
	node := Program(s.t, "node", "apt-get install nodejs npm")
	said, err := exec.Command(node, InRepo("e2e/harness/push.mjs"), string(input)).CombinedOutput()
	push := Push{Path: got.path}
	if err != nil || json.Unmarshal(said, &push) != nil {
		s.t.Fatalf("reading a push, which needs npm ci --prefix e2e: %v: %s", err, said)
	}
	return push
}

// Notification is what a browser shows, and where a tap leads.
type Notification struct{ Title, Body, Navigate string }

// DeliverPush hands a decrypted message to an origin's service worker, which
// is stopped first, as on a phone in a pocket. It returns what that then shows.
func (b *Browser) DeliverPush(origin, message string) Notification {
	b.t.Helper()
	var registration atomic.Value
	Check(b.t, chromedp.Listen(b.ctx, func(event any) {
		if updated, ok := event.(*serviceworker.EventWorkerRegistrationUpdated); ok && len(updated.Registrations) > 0 {
			registration.Store(updated.Registrations[0].RegistrationID)
		}
	}))
	_, err := chromedp.Call(b.ctx, serviceworker.Enable, cdp.Empty{})
	Check(b.t, err)
	Eventually(b.t, "the service worker", func() bool { return registration.Load() != nil })
	_, err = chromedp.Call(b.ctx, serviceworker.StopAllWorkers, cdp.Empty{})
	Check(b.t, err)
	_, err = chromedp.Call(b.ctx, serviceworker.DeliverPushMessage, serviceworker.DeliverPushMessageParams{
		Origin: origin, RegistrationID: registration.Load().(serviceworker.RegistrationID), Data: message,
	})
	Check(b.t, err)
	var shown []Notification
	Eventually(b.t, "a notification", func() bool {
		shown = Eval[[]Notification](b, `navigator.serviceWorker.ready.then((worker) => worker.getNotifications())
			.then((all) => all.map((n) => ({Title: n.title, Body: n.body, Navigate: n.data.navigate})))`)
		return len(shown) > 0
	})
	return shown[0]
}
