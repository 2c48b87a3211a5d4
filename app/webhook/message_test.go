package webhook_test

import (
	"bufio"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/transport/signature"
)

// goodSignatures names the signatures of an arrival that a secret verifies, without the code that made them.
func goodSignatures(t *testing.T, got Arrival, secret signature.Secret) string {
	t.Helper()
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(got.Header.Get("X-DMS-Zeit") + "." + got.Body))
	var good []string
	if got.Header.Get("X-DMS-Signatur") == fmt.Sprintf("v1=%x", mac.Sum(nil)) {
		good = append(good, "own")
	}

	stock, err := standardwebhooks.NewWebhook(string(secret))
	if err != nil {
		t.Fatal(err)
	}
	// The library would compare the time with the fake clock instead of the wall clock.
	if stock.VerifyIgnoringTimestamp([]byte(got.Body), got.Header) == nil {
		good = append(good, "standard")
	}
	return strings.Join(good, " ")
}

func TestTheMessageByteForByte(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.Sleep(118 * time.Millisecond)
		h.anna.Do("PUT ich/zahlen/Steuerberater", `{"ueberfaellig":1,"anstehend":2,"neuePost":4}`).Want(200)
		h.Sleep(3 * time.Second)
		got := h.receiver.One()
		const counters = `{"neuePost":4,"zuErledigen":0,"anstehend":2,"ueberfaellig":1,` +
			`"stand":1,"geaendert":"2027-01-12T06:31:00.118Z"}`
		Equal(t, "body", got.Body,
			`{"art":"zaehler.geaendert","id":"`+got.ID+`","zeit":"2027-01-12T06:31:03.118Z","daten":`+counters+`}`)
		Equal(t, "the counter endpoint", strings.TrimSpace(h.anna.Do("GET ich/zaehler", "").Body), counters)
		Equal(t, "request", got.Method+" "+got.URI, "POST /zaehler")
		Equal(t, "the id is a UUID", uuid.Validate(got.ID), nil)
		for name, want := range map[string]string{
			"Content-Type": "application/json", "Content-Length": fmt.Sprint(len(got.Body)),
			"X-DMS-Zeit": "1799735463", "X-DMS-Ereignis": got.ID, "X-DMS-Art": "zaehler.geaendert",
			"X-DMS-Versuch": "1",
			"X-DMS-Webhook": h.hook.ID, "webhook-id": got.ID, "webhook-timestamp": "1799735463", "Authorization": "",
		} {
			Equal(t, name, got.Header.Get(name), want)
		}
		Equal(t, "signed", goodSignatures(t, got, h.hook.Secret), "own standard")
		Equal(t, "signed with another secret", goodSignatures(t, got, signature.NewSecret()), "")
	})
}

func TestHeaderNamesKeepTheirSpelling(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		listener := w.Net.Listen("http://strict.lan")
		names := make(chan map[string]bool, 1)
		go func() {
			conn, _ := listener.Accept()
			seen := map[string]bool{}
			for lines := bufio.NewScanner(conn); lines.Scan() && lines.Text() != ""; {
				name, _, _ := strings.Cut(lines.Text(), ":")
				seen[name] = true
			}
			_ = conn.Close()
			names <- seen
		}()
		w.Admin("anna").Webhook("http://strict.lan")
		seen := <-names
		for name := range strings.FieldsSeq(`X-DMS-Signatur X-DMS-Zeit X-DMS-Ereignis X-DMS-Art X-DMS-Versuch
			X-DMS-Webhook webhook-id webhook-timestamp webhook-signature Content-Length Content-Type`) {
			if !seen[name] {
				t.Errorf("%s is not among %v", name, seen)
			}
		}
	})
}

func TestTheSecretIsShownOnceAndStoredSealed(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		secret := string(h.hook.Secret)
		Equal(t, "its form", regexp.MustCompile(`^whsec_[A-Za-z0-9]{44}$`).FindString(secret), secret)
		for _, path := range []string{
			h.hook.Path, h.hook.Path + "/zustellungen", h.hook.Path + "/vorlage", "ich/webhooks", "werkbank/webhooks",
			"werkbank/protokoll",
		} {
			h.anna.Do("GET "+path, "").Want(200).Lacks(secret)
		}
		h.Stop()
		lacks(t, "the log", h.Log(), secret)
		wantNotOnDisk(h.World, secret, h.anna.Key)
		if !h.DataHolds("nodered.lan") {
			t.Error("the files lack the origin, so they were not searched")
		}
	})
}

func TestANewSecretSignsAWaitingRetry(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		failed := h.failOnce()
		secret := signature.Secret(h.anna.Do("POST "+h.hook.Path+"/geheimnis", "").Want(200).Get("geheimnis"))
		h.Sleep(30 * time.Second)
		retry := h.receiver.One()
		Equal(t, "body", retry.Body, failed.Body)
		Equal(t, "signed with the new one", goodSignatures(t, retry, secret), "own standard")
		Equal(t, "signed with the old one", goodSignatures(t, retry, h.hook.Secret), "")
	})
}

func TestOnlyA2xxInTimeIsASuccess(t *testing.T) {
	after := func(d time.Duration) http.HandlerFunc {
		return func(http.ResponseWriter, *http.Request) { time.Sleep(d) }
	}
	for name, c := range map[string]struct {
		answer     http.HandlerFunc
		ok, status string
	}{
		"204":      {Status(204), "true", "204"},
		"299":      {Status(299), "true", "299"},
		"304":      {Status(304), "false", "304"},
		"410":      {Status(410), "false", "410"},
		"in time":  {after(4999 * time.Millisecond), "true", "200"},
		"too late": {after(5001 * time.Millisecond), "false", "null"},
	} {
		t.Run(name, func(t *testing.T) {
			inHousehold(t, func(_ *testing.T, h household) {
				h.receiver.Answer(c.answer)
				h.anna.Push(1)
				h.Sleep(10 * time.Second)
				h.state().Has("zustand", "aktiv", "letzteZustellung.ok", c.ok, "letzteZustellung.status", c.status)
			})
		})
	}
}

func TestARedirectIsNamedAndNotFollowed(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		other := h.Receiver("http://other.lan/new")
		h.receiver.Answer(http.RedirectHandler(other.URL, http.StatusTemporaryRedirect).ServeHTTP)
		h.anna.Push(1)
		h.Sleep(3 * time.Second)
		other.Want(0)
		h.state().Has("fehlschlaege", "1", "letzteZustellung.status", "307").Want(200, "http://other.lan/new")
	})
}

func TestPathAndQueryReachNoLogMailAuditLineOrMetric(t *testing.T) {
	for name, answer := range map[string]http.HandlerFunc{
		"reset": Reset,
		"redirect": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "https://ha.lan"+r.RequestURI, http.StatusPermanentRedirect)
		},
		"echo": func(w http.ResponseWriter, r *http.Request) { http.Error(w, r.RequestURI, http.StatusNotFound) },
	} {
		t.Run(name, func(t *testing.T) {
			Run(t, func(t *testing.T, w *World) {
				box, anna := w.Mailbox(), w.Admin("anna").WithEmail("en")
				receiver := w.Receiver("http://ha.lan/api/webhook/T0KEN?key=K3Y")
				receiver.Answer(answer)
				hook := anna.WebhookFrom(`{"url":"` + receiver.URL + `"}`)
				w.Sleep(22 * time.Hour)
				Equal(t, "what the receiver was asked", receiver.Want(12)[0].URI, "/api/webhook/T0KEN?key=K3Y")
				metrics := anna.Do("GET /metrics", "").Want(200).Body
				anna.Do("DELETE "+hook.Path, "").Want(204)
				for where, text := range map[string]string{
					"log": w.Log(), "mail": box.One().Text, "audit log": anna.Do("GET werkbank/protokoll", "").Body,
					"metrics": metrics,
				} {
					if !strings.Contains(text, "http://ha.lan") || strings.Contains(text, "T0KEN") ||
						strings.Contains(text, "K3Y") {
						t.Errorf("the %s must name the origin alone:\n%s", where, text)
					}
				}
			})
		})
	}
}
