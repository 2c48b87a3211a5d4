package webhook_test

import (
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

func TestLiftingALockLeavesOffWhatTheOwnerSwitchedOff(t *testing.T) {
	for _, before := range []string{`{"aktiv":false}`, `{"pauseBis":"2027-02-01"}`} {
		inHousehold(t, func(_ *testing.T, h household) {
			paused := h.edit(before).Get("pauseBis")
			h.anna.Do("PATCH werkbank/webhooks/1", `{"aktiv":false}`).Has("zustand", "gesperrt")
			h.anna.Do("PATCH werkbank/webhooks/1", `{"aktiv":true}`).Has("zustand", "aus", "pauseBis", paused)
			h.Sleep(time.Hour)
			h.receiver.Want(0)
		})
	}
}

func TestALockHoldsForTheOrigin(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		ben := h.User("ben")
		add := func(path string) Response {
			return ben.Do("POST ich/webhooks", `{"url":"http://nodered.lan:1880`+path+`"}`)
		}
		hook, other := ben.Webhook("http://nodered.lan:1880/ben"), ben.Webhook("http://nodered.lan:1880/lampe")
		h.receiver.Want(2)
		h.anna.Do("PATCH werkbank/webhooks/"+hook.ID, `{"aktiv":false}`).Want(200)
		add("/anders").Want(403, "url", "has locked")
		ben.Do("PATCH "+other.Path, `{"url":"http://nodered.lan:1880/ben"}`).Want(403)
		ben.Do("PATCH "+other.Path, `{"name":"Lampe"}`).Has("zustand", "aktiv")

		ben.Browser().Get("/profil/benachrichtigungen/"+hook.ID).Want(200, "The lock stays")
		ben.Do("DELETE "+hook.Path, "").Want(204)
		h.Restart()
		add("/ben").Want(403)
		h.anna.Browser().Post("/werkbank/webhooks/sperren/1/aufheben").Want(200, "The lock is lifted")
		add("/ben").Want(201).Has("zustand", "aktiv")
	})
}

func TestANewPhoneIsNoWayRoundALock(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, ben, server := w.Admin("anna"), w.User("ben"), w.Receiver("http://ntfy.lan")
		server.Answer(ConfirmAsNtfy)
		anna.Do("PUT werkbank/ziele", `["http://ntfy.lan ntfy"]`).Want(200)
		first := ben.WebhookFrom(`{"empfaenger":"ntfy","url":"http://ntfy.lan"}`)
		server.Want(1)
		anna.Do("PATCH werkbank/webhooks/"+first.ID, `{"aktiv":false}`).Want(200)
		ben.Do("DELETE "+first.Path, "").Want(204)

		const form = "/profil/benachrichtigungen/neu"
		member, typed := ben.Browser(), []string{"empfaenger", "ntfy", "url", "http://ntfy.lan"}
		member.Post(form, typed...).Want(403, "has locked", "Ask for approval")
		member.Post(form, append(typed, "bitten", "1")...).Want(200, "Awaits approval")
		anna.Do("PUT werkbank/ziele", `["http://ntfy.lan ntfy","http://other.lan"]`).Want(200)
		w.Sleep(time.Hour)
		server.Want(0)

		admin := anna.Browser()
		admin.Get("/").Want(200, "A lock stands")
		admin.Post("/werkbank/webhooks/anfragen/2/freigeben", "fuer", "http://ntfy.lan ntfy").Want(200)
		w.Sleep(time.Minute)
		server.Want(1)
	})
}

func TestALockFollowsAMemberBetweenTheirAccounts(t *testing.T) {
	const draft = `{"url":"http://nodered.lan:1880/ben"}`
	for name, accounts := range map[string][2]int{
		"own to group": {0, 1}, "group to own": {1, 0}, "group to another": {1, 2},
	} {
		t.Run(name, func(t *testing.T) {
			inHousehold(t, func(_ *testing.T, h household) {
				ben, cleo := h.User("ben"), h.User("cleo")
				bens := []*Client{ben, ben.For(h.Group("Haushalt", ben, cleo)), ben.For(h.Group("Verein", ben))}
				here, there := bens[accounts[0]], bens[accounts[1]]
				hook := here.WebhookFrom(draft)
				h.anna.Do("PATCH werkbank/webhooks/"+hook.ID, `{"aktiv":false}`).Want(200)
				there.Do("POST ich/webhooks", draft).Want(403, "has locked")
				cleo.Do("POST ich/webhooks", draft).Want(201).Has("zustand", "aktiv")

				h.anna.Do("DELETE werkbank/webhooks/"+hook.ID, "").Want(204)
				there.Do("POST ich/webhooks", draft).Want(201).Has("zustand", "aktiv")
			})
		})
	}
}

func TestALockThatAnAdminLiftsOnTheGroupsPageIsGone(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		ben := h.User("ben")
		group := h.Group("Haushalt", h.anna, ben)
		hook := ben.For(group).Webhook(h.receiver.URL + "/flur")
		h.anna.Do("PATCH werkbank/webhooks/"+hook.ID, `{"aktiv":false}`).Want(200)
		h.anna.Browser().Post(group.User.Home() + "/benachrichtigungen/" + hook.ID + "/einschalten").Want(200)
		ben.Webhook(h.receiver.URL + "/bad")
	})
}
