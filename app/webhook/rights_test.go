package webhook_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/notice"
)

func TestNobodyElseReachesAWebhookUnderIch(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		for _, other := range []*Client{h.User("ben"), h.Admin("carla")} {
			other.Do("GET ich/webhooks", "").Has("#", "0")
			for _, request := range []string{"GET ", "PATCH ", "DELETE ", "POST /probe", "POST /geheimnis",
				"GET /zustellungen", "GET /vorlage"} {
				other.Do(strings.Replace(request, " ", " "+h.hook.Path, 1), `{"aktiv":false}`).Want(404)
			}
			other.Push(5)
		}
		h.Sleep(time.Minute)
		h.receiver.Want(0)
		h.state().Has("zustand", "aktiv")
	})
}

func TestTheAdminsListHasTheAddressAndNoNumbers(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		ben := h.User("ben")
		ben.Push(987654)
		h.receiver.Answer(Status(500))
		ben.Webhook(h.receiver.URL + "?key=1")
		h.anna.Do("GET werkbank/webhooks", "").Lacks("987654", "rumpf", "antwort").
			Has("1.benutzer", "ben", "1.url", h.receiver.URL+"?key=1", "1.fehlschlaege", "1",
				"1.letzteZustellung.status", "500")
	})
}

func TestOnlyAnAdminWithAWerkbankKeyApprovesBySaving(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		const body = `{"url":"HTTP://Homey.LAN:80/secret"}`
		for _, client := range []*Client{h.User("ben"), h.anna.WithLevel("schreiben")} {
			client.Do("POST ich/webhooks", body).Want(422, `Webhooks: http://homey.lan"`)
			client.Do("PATCH "+client.Webhook(h.receiver.URL).Path, body).Want(422, `Webhooks: http://homey.lan"`)
		}
		h.anna.Do("GET werkbank/ziele", "").Has("#", "1")
		h.anna.WebhookFrom(body)
		h.anna.Do("GET werkbank/ziele", "").Has("1", "http://homey.lan")
	})
}

func TestOnlyAnAdminLiftsALock(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		ben := h.User("ben")
		hook := ben.Webhook(h.receiver.URL)
		h.receiver.One()
		h.anna.Do("PATCH werkbank/webhooks/"+hook.ID, `{"aktiv":false}`).Has("zustand", "gesperrt", "aktiv", "false")
		ben.Do("PATCH "+hook.Path, `{"url":"http://nodered.lan:1880/neu"}`).Has("zustand", "gesperrt")
		ben.Do("POST "+hook.Path+"/geheimnis", "").Want(200)
		ben.Do("PATCH "+hook.Path, `{"aktiv":true}`).Want(403, "Only an admin")
		h.anna.Do("PATCH werkbank/webhooks/"+hook.ID, `{}`).Want(422, "aktiv")
		ben.Push(1)
		h.Sleep(time.Hour)
		h.receiver.Want(0)

		h.anna.Do("PATCH werkbank/webhooks/"+hook.ID, `{"aktiv":true}`).Has("zustand", "aktiv")
		h.Sleep(0)
		h.receiver.One()
	})
}

func TestNothingGoesToARemovedTarget(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.failOnce()
		h.anna.Do("PUT werkbank/ziele", `["http://nodered.lan"]`).Want(200)
		dialled := len(h.Net.Dialled())
		h.anna.Push(2)
		h.patch(`{"name":"Küche","aktiv":false}`).Want(200)
		h.patch(`{"aktiv":true,"zugang":{"token":"abc"}}`).Want(200)
		h.Restart()
		h.Sleep(time.Hour)
		h.receiver.Want(0)
		Equal(t, "connections", len(h.Net.Dialled()), dialled)
		h.state().Has("zustand", "ziel_fehlt", "fehlschlaege", "1", "naechsterVersuch", "null")
	})
}

func TestWhoSeesTheExclamationMark(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		ben, carla := h.User("ben"), h.User("carla")
		hook := ben.Webhook(h.receiver.URL)
		check := func(state string, raised bool) {
			t.Helper()
			h.Sleep(time.Minute)
			for owner, want := range map[db.ID]bool{ben.User.ID: raised, notice.Everyone: raised,
				h.anna.User.ID: false, carla.User.ID: false} {
				report, err := h.App.Notices.Attention(h.App.DB, owner)
				h.Check(err)
				Equal(t, state+", for account "+owner.String(), report.Raises(notice.Webhooks), want)
			}
		}
		h.patch(`{"aktiv":false}`)
		check("working", false)
		h.anna.Do("PUT werkbank/ziele", `[]`)
		check("without its target", true)
		h.receiver.Answer(Status(500))
		h.anna.Do("PUT werkbank/ziele", `["http://nodered.lan:1880"]`)
		check("failing", true)
		h.Sleep(22 * time.Hour)
		ben.Do("GET "+hook.Path, "").Has("zustand", "abgeschaltet")
		check("given up", true)
		ben.Do("PATCH "+hook.Path, `{"aktiv":false}`)
		check("paused", false)
		h.anna.Do("PATCH werkbank/webhooks/"+hook.ID, `{"aktiv":false}`)
		check("locked", true)
	})
}

func TestTheAuditLogOfAWebhook(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		ben := h.User("ben")
		earlier := len(auditLines(h.anna))
		hook := ben.Webhook("http://nodered.lan:1880/secret")
		ben.Do("PATCH "+hook.Path, `{"name":"Bad"}`)
		ben.Do("PATCH "+hook.Path, `{"name":"Bad"}`)
		ben.Do("PATCH "+hook.Path, `{"name":""}`)
		ben.Do("POST "+hook.Path+"/geheimnis", "")
		ben.Do("PATCH "+hook.Path, `{"aktiv":false}`)
		h.receiver.Answer(Status(500))
		ben.Do("PATCH "+hook.Path, `{"aktiv":true}`)
		h.Sleep(22 * time.Hour)
		h.anna.Do("PATCH werkbank/webhooks/"+hook.ID, `{"aktiv":false}`)
		h.anna.Do("DELETE werkbank/webhooks/"+hook.ID, "")
		const subject = " Bad (http://nodered.lan:1880)"
		Equal(t, "lines", cmp.Diff([]string{
			"ben webhook.angelegt Flur (http://nodered.lan:1880)", "ben webhook.geaendert" + subject,
			"ben webhook.neues_geheimnis" + subject,
			"ben webhook.ausgeschaltet" + subject, "ben webhook.eingeschaltet" + subject,
			":system webhook.abgeschaltet" + subject,
			"anna webhook.gesperrt" + subject, "anna webhook.geloescht" + subject,
		}, auditLines(h.anna)[earlier:]), "")
	})
}

// auditLines returns the audit log, oldest first.
func auditLines(admin *Client) (texts []string) {
	var lines []struct{ Benutzer, Aktion, Gegenstand string }
	admin.Do("GET werkbank/protokoll", "").Want(200).Into(&lines)
	for _, line := range slices.Backward(lines) {
		texts = append(texts, fmt.Sprint(line.Benutzer, " ", line.Aktion, " ", line.Gegenstand))
	}
	return texts
}
