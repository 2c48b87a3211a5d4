//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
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
	if reply := w.owner.Call("POST "+w.path()+"/probe", "", &attempt); attempt.OK != (cause == "") || !strings.Contains(attempt.Cause, cause) {
		t.Fatalf("the probe gave %s, want the cause %q", reply, cause)
	}
}

func serveWithoutDelays(t *testing.T) *harness.Server {
	return harness.Serve(t, "ZAEHLWERK_DEBOUNCE=50ms", "ZAEHLWERK_SPACING=100ms")
}

// startNtfy starts a server that only Anna may use, and returns its address and her token.
func startNtfy(t *testing.T) (url, token string) {
	program := harness.Program(t, "ntfy", "micromamba install -c conda-forge ntfy")
	address, folder := harness.FreeAddress(t), t.TempDir()
	config := filepath.Join(folder, "server.yml")
	harness.Check(t, os.WriteFile(config, fmt.Appendf(nil, "listen-http: %q\nauth-file: %q\nauth-default-access: deny-all\nvisitor-request-limit-burst: 100000\n",
		address, filepath.Join(folder, "users.db")), 0o600))
	ntfy := func(args ...string) *exec.Cmd {
		cmd := exec.Command(program, args...)
		cmd.Env = []string{"NTFY_CONFIG_FILE=" + config, "NTFY_PASSWORD=" + receiverPassword}
		return cmd
	}
	harness.Start(t, ntfy("serve")).WaitForPort(address)
	harness.Check(t, ntfy("user", "add", "--role=admin", "anna").Run())
	return "http://" + address, harness.Start(t, ntfy("token", "add", "anna")).WaitFor(`tk_\w{29}`)
}

func TestNtfyGetsASentenceWhenANumberRises(t *testing.T) {
	t.Parallel()
	anna := serveWithoutDelays(t).AddUser("anna", true)
	url, token := startNtfy(t)
	hook := addReceiver(anna, fmt.Sprintf(`{"empfaenger":"ntfy","url":"%s/"}`, url))
	hook.probe(t, "HTTP 403")
	hook.edit(fmt.Sprintf(`{"zugang":{"token":%q}}`, token))
	hook.delivered(t)

	wantMessages := func(want ...string) {
		t.Helper()
		var got []string
		harness.Eventually(t, want[len(want)-1], func() bool {
			got = nil
			_, lines := harness.Fetch(t, http.MethodGet, strings.TrimSpace(hook.handover())+"/json?poll=1", "", "Authorization", "Bearer "+token)
			for line := range strings.Lines(lines) {
				var shown struct{ Title, Message string }
				harness.Check(t, json.Unmarshal([]byte(line), &shown))
				got = append(got, shown.Title+": "+shown.Message)
			}
			return len(got) >= len(want)
		})
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("ntfy has %q, want %q", got, want)
		}
	}
	const first, risen = "Zählwerk: Bei dir ist nichts offen.", "Zählwerk: Du hast 4 neue Dokumente und 1 überfällige Frist."
	anna.Call("PUT ich/zahlen/test", `{"neuePost":4,"ueberfaellig":1}`, nil)
	wantMessages(first, risen)
	anna.Call("PUT ich/zahlen/test", `{"neuePost":2}`, nil)
	hook.delivered(t)
	hook.probe(t, "")
	wantMessages(first, risen, "Zählwerk (Probe): Du hast 2 neue Dokumente.")
}

func TestEveryKindIsSetUpInTheBrowser(t *testing.T) {
	t.Parallel()
	server, b := harness.Serve(t), harness.NewBrowser(t, "de")
	server.AddUser("Anna", true)
	b.SignIn(server, "Anna")
	nobody := harness.FreeAddress(t)
	for _, kind := range receiver.Kinds {
		traits := kind.Traits()
		scheme, rest, _ := strings.Cut(traits.Example, "://")
		_, path, _ := strings.Cut(rest, "/")
		b.Open(server.Site + "/profil/benachrichtigungen/neu?empfaenger=" + traits.Name)
		if traits.Name == "mqtt" {
			b.Inspect("receiver-form")
		}
		b.Fill("Adresse", scheme+"://"+nobody+"/"+path)
		b.Click("Speichern")
		b.See("Empfänger einrichten")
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
