//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"zaehlwerk/app/transport/signature"
	"zaehlwerk/app/webhook/receiver"
	"zaehlwerk/e2e/harness"
)

// Node-RED has its turn in scanner_test.go and lamp_test.go, and Mosquitto in mqtt_test.go.

const receiverPassword = "pä55: wort"

// ownWebhook is a webhook with its owner's client.
type ownWebhook struct {
	owner  harness.Client
	ID     string           `json:"id"`
	Secret signature.Secret `json:"geheimnis"`
}

func addReceiver(owner harness.Client, draft string) ownWebhook {
	hook := ownWebhook{owner: owner}
	owner.Call("POST ich/webhooks", draft, &hook)
	return hook
}

func (w ownWebhook) path() string       { return "ich/webhooks/" + w.ID }
func (w ownWebhook) edit(fields string) { w.owner.Call("PATCH "+w.path(), fields, nil) }
func (w ownWebhook) handover() string   { return w.owner.Call("GET "+w.path()+"/vorlage", "", nil) }

// delivered waits until nothing is left to send.
func (w ownWebhook) delivered(t *testing.T) {
	t.Helper()
	harness.Eventually(t, "the delivery", func() bool {
		state := w.owner.Call("GET "+w.path(), "", nil)
		return strings.Contains(state, `"naechsterVersuch":null`) && strings.Contains(state, `"ok":true`)
	})
}

// probe wants a failure whose cause has these words, or a success for none.
func (w ownWebhook) probe(t *testing.T, cause string) {
	t.Helper()
	var attempt struct {
		OK    bool   `json:"ok"`
		Cause string `json:"fehler"`
	}
	reply := w.owner.Call("POST "+w.path()+"/probe", "", &attempt)
	if attempt.OK != (cause == "") || !strings.Contains(attempt.Cause, cause) {
		t.Fatalf("the probe gave %s, want the cause %q", reply, cause)
	}
}

func serveWithoutDelays(t *testing.T) *harness.Server {
	return harness.Serve(t, "ZAEHLWERK_DEBOUNCE=50ms", "ZAEHLWERK_SPACING=100ms")
}

func TestEveryKindIsSetUpInTheBrowser(t *testing.T) {
	t.Parallel()
	server, b := harness.Serve(t), harness.NewBrowser(t, "de")
	server.AddUser("Anna", true)
	b.SignIn(server, "Anna")
	nobody := harness.FreeAddress(t)
	for _, kind := range receiver.Kinds {
		traits := kind.Traits()
		if traits.Device { // the browser sets that up itself, with no form
			continue
		}
		scheme, rest, _ := strings.Cut(traits.Example, "://")
		_, path, _ := strings.Cut(rest, "/")
		b.Open(server.Site + "/profil/benachrichtigungen/neu?empfaenger=" + traits.Name)
		if traits.Name == "mqtt" {
			b.Inspect("receiver-form")
		}
		b.Fill("Adresse", scheme+"://"+nobody+"/"+path)
		b.Click("Speichern")
		if traits.Phone {
			b.See("Die App verbinden")
		} else {
			b.See("Empfänger einrichten")
		}
		if traits.Name == "standard" {
			b.Click("Ohne Node-RED: Beispiel in Python")
			b.Inspect("receiver-handover")
		}
		if traits.Name == "homeassistant" {
			b.Click("Geheimnis (hier nicht nötig)")
			b.See("whsec_")
			b.Inspect("receiver-unneeded-secret")
		}
		b.Click("Probe senden")
		b.See("Das kam nicht an")
		b.See("In einem Container ist localhost der Container selbst")
	}
}
