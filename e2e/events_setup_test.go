//go:build e2e || bench

package e2e

import (
	"encoding/json"
	"fmt"
	"testing"

	"zaehlwerk/e2e/harness"
)

// serveEvents starts a server whose event webhooks may reach receivers on loopback.
func serveEvents(t testing.TB, settings ...string) *harness.Server {
	t.Helper()
	return harness.Serve(t, append(settings, "WEBHOOK_ALLOW_HTTP=true", "WEBHOOK_ALLOWED_PRIVATE_NETWORKS=127.0.0.1")...)
}

// eventWebhook is an event webhook as the API shows it.
type eventWebhook struct {
	ID      string `json:"id"`
	Secret  string `json:"geheimnis"`
	Pending int    `json:"ausstehend"`
}

func (w eventWebhook) path() string { return "werkbank/ereignis-webhooks/" + w.ID }

func addEventWebhook(admin harness.Client, url string, types ...string) (w eventWebhook) {
	list, _ := json.Marshal(types) // strings always marshal
	admin.Call("POST werkbank/ereignis-webhooks", fmt.Sprintf(`{"url":%q,"ereignisse":%s}`, url, list), &w)
	return w
}

// pendingEvents asks how many of a webhook's deliveries are pending.
func pendingEvents(admin harness.Client, w eventWebhook) int {
	admin.Call("GET "+w.path(), "", &w)
	return w.Pending
}
