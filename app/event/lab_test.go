package event_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/config"
	"zaehlwerk/app/event"
)

const (
	added = "document.added"
	day   = 24 * time.Hour
)

// lab is an admin with one event webhook for document.added.
type lab struct {
	*World
	anna     *Client
	receiver *Receiver
	hook     Hook
}

func inLab(t *testing.T, test func(t *testing.T, l lab), configure ...func(*config.Flags)) {
	t.Helper()
	Run(t, func(t *testing.T, w *World) {
		l := lab{World: w, anna: w.Admin("anna"), receiver: w.Receiver("http://n8n.lan:5678/hook/TOKEN")}
		l.hook = l.anna.EventWebhook(l.receiver.URL, added)
		test(t, l)
	}, append(configure, EventsAtHome)...)
}

func (l lab) count(rows string) int {
	l.T.Helper()
	n, err := db.Value[int](l.App.DB, `SELECT count(*) FROM `+rows)
	l.Check(err)
	return n
}

func (l lab) publish() string { return l.anna.Publish(added, `{"n":1}`) }

// publishMany queues n events in one commit.
func (l lab) publishMany(n int, data string) {
	l.Check(l.App.DB.Write(func(tx *db.Tx) error {
		for range n {
			if err := l.App.Events.Raise(tx, event.Type(added), json.RawMessage(data)); err != nil {
				return err
			}
		}
		return nil
	}))
	l.Sleep(0)
}

func (l lab) breakReceiver() { l.receiver.Answer(Status(http.StatusInternalServerError)) }

func (l lab) mendReceiver() { l.receiver.Answer(nil) }

func (l lab) state() Response { return l.anna.Do("GET "+l.hook.Path, "").Want(200) }

func (l lab) log(query string) Response {
	return l.anna.Do("GET "+l.hook.Path+"/zustellungen"+query, "").Want(200)
}

func (l lab) turn(on bool) {
	l.anna.Do("PATCH "+l.hook.Path, fmt.Sprintf(`{"aktiv":%t}`, on)).Want(200)
}

func (l lab) maintenance(on bool) {
	l.anna.Do("PUT werkbank/wartung", fmt.Sprintf(`{"aktiv":%t}`, on)).Want(200)
	l.Sleep(0)
}

// troubled counts the event webhooks that raise the "!".
func (l lab) troubled() int {
	trouble, err := l.App.Events.Trouble(l.App.DB)
	l.Check(err)
	return trouble.Count
}

func wantIn(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q lacks %q", text, part)
	}
}

func wantNotIn(t *testing.T, text, part string) {
	t.Helper()
	if strings.Contains(text, part) {
		t.Errorf("%q holds %q", text, part)
	}
}

func (l lab) wantNotOnDisk(text string) {
	l.T.Helper()
	for name, content := range l.DataFiles() {
		if strings.Contains(content, text) {
			l.T.Errorf("%s holds %q", name, text)
		}
	}
}
