package apptest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"zaehlwerk/app/household/audit"
)

// Suggested are the wishes that the form preselects, for [Client.Phone].
const Suggested = `"zahlen":["neuePost"],"ruhezeit":{"von":"22:00","bis":"07:00"},"uebersicht":"07:30"`

// ConfirmAsNtfy answers as ntfy does when it has published a message.
func ConfirmAsNtfy(w http.ResponseWriter, r *http.Request) {
	topic := strings.Split(r.URL.Path, "/")[1]
	reply := map[string]string{"id": "hwQ2YpKdmg", "event": "message", "topic": topic}
	_ = json.NewEncoder(w).Encode(reply) // it fails only if the sender has gone
}

// Phone is an ntfy webhook with a server of its own.
type Phone struct {
	*Receiver
	Hook
}

// Phone adds an ntfy webhook with wishes, which are members of a JSON object. It
// approves the target, takes the first message if there is one, and lets the spacing pass.
func (c *Client) Phone(wishes string) Phone {
	w := c.World
	w.T.Helper()
	approved, err := w.App.Targets.Lines()
	w.Check(err)
	origin := fmt.Sprintf("http://ntfy%d.lan", len(approved))
	_, err = w.App.Targets.Replace(audit.CommandLine, append(approved.Strings(), origin+" ntfy"))
	w.Check(err)
	server := w.Receiver(origin + "/post")
	server.Answer(ConfirmAsNtfy)
	members := strings.TrimSuffix(fmt.Sprintf(`"empfaenger":"ntfy","url":%q,%s`, server.URL, wishes), ",")
	hook := c.WebhookFrom("{" + members + "}")
	server.Take()
	w.Sleep(time.Minute)
	return Phone{server, hook}
}

// Says lets a minute pass, and ends the test unless the phone got just these sentences.
func (p Phone) Says(sentences ...string) []Arrival {
	p.world.T.Helper()
	p.world.Sleep(time.Minute)
	arrivals := p.Want(len(sentences))
	for i, arrival := range arrivals {
		if arrival.Body != sentences[i] {
			p.world.T.Fatalf("the phone says %q, want %q", arrival.Body, sentences[i])
		}
	}
	return arrivals
}
