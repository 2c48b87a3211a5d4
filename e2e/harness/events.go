package harness

import (
	"encoding/json"
	"fmt"
	"testing"
)

// ServeEvents is [Serve] for a server whose event webhooks may reach receivers on loopback.
func ServeEvents(t testing.TB, settings ...string) *Server {
	t.Helper()
	return Serve(t, append(settings, "WEBHOOK_ALLOW_HTTP=true", "WEBHOOK_ALLOWED_PRIVATE_NETWORKS=127.0.0.1")...)
}

// EventWebhook is an event webhook that a test has made.
type EventWebhook struct {
	ID     string `json:"id"`
	Secret string `json:"geheimnis"`
}

// Path is its route, below /api/v1/, and its page.
func (w EventWebhook) Path() string { return "werkbank/ereignis-webhooks/" + w.ID }

// AddEventWebhook adds an event webhook.
func (c Client) AddEventWebhook(url string, types ...string) (w EventWebhook) {
	list, _ := json.Marshal(types) // strings always marshal
	c.Call("POST werkbank/ereignis-webhooks", fmt.Sprintf(`{"url":%q,"ereignisse":%s}`, url, list), &w)
	return w
}

// AwaitDeliveries waits until none of a webhook's deliveries is pending.
func (c Client) AwaitDeliveries(w EventWebhook) {
	c.t.Helper()
	Eventually(c.t, "all deliveries", func() bool {
		var state struct {
			Pending int `json:"ausstehend"`
		}
		c.Call("GET "+w.Path(), "", &state)
		return state.Pending == 0
	})
}
