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

func TestALockHoldsForTheAddress(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		ben := h.User("ben")
		add := func(path string) Response {
			return ben.Do("POST ich/webhooks", `{"url":"http://nodered.lan:1880`+path+`"}`)
		}
		hook, other := ben.Webhook("http://nodered.lan:1880/ben"), ben.Webhook("http://nodered.lan:1880/lampe")
		h.receiver.Want(2)
		h.anna.Do("PATCH werkbank/webhooks/"+hook.ID, `{"aktiv":false}`).Want(200)
		for _, path := range []string{"/ben", "/BEN/", "/ben?x=1", "//b%65n", "/x/../ben"} {
			add(path).Want(403, "url", "has locked")
		}
		ben.Do("PATCH "+other.Path, `{"url":"http://nodered.lan:1880/ben"}`).Want(403)

		ben.Do("PATCH "+hook.Path, `{"url":"http://nodered.lan:1880/fort"}`).Has("zustand", "gesperrt")
		ben.Do("DELETE "+hook.Path, "").Want(204)
		add("/fort").Want(201).Has("zustand", "gesperrt")
		again := add("/ben").Want(201).Has("zustand", "gesperrt").Get("id")
		h.Sleep(time.Hour)
		h.receiver.Want(0)

		h.anna.Do("PATCH werkbank/webhooks/"+again, `{"aktiv":true}`).Has("zustand", "aktiv")
		add("/ben").Want(201).Has("zustand", "aktiv")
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
				bens := []*Client{ben, ben.For(h.Group("Haushalt", ben)), ben.For(h.Group("Verein", ben))}
				here, there := bens[accounts[0]], bens[accounts[1]]
				hook := here.WebhookFrom(draft)
				h.anna.Do("PATCH werkbank/webhooks/"+hook.ID, `{"aktiv":false}`).Want(200)
				there.Do("POST ich/webhooks", draft).Want(403, "has locked")
				cleo.Do("POST ich/webhooks", draft).Want(201).Has("zustand", "aktiv")

				here.Do("DELETE "+hook.Path, "").Want(204)
				again := there.Do("POST ich/webhooks", draft).Want(201).Has("zustand", "gesperrt").Get("id")
				h.anna.Do("PATCH werkbank/webhooks/"+again, `{"aktiv":true}`).Has("zustand", "aktiv")
				here.Do("POST ich/webhooks", draft).Want(201).Has("zustand", "aktiv")
			})
		})
	}
}

func TestALockThatAnAdminLiftsOnTheGroupsPageIsGone(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		ben := h.User("ben")
		group := h.Group("Haushalt", h.anna, ben)
		bens := ben.For(group)
		first := bens.Webhook(h.receiver.URL + "/flur")
		h.anna.Do("PATCH werkbank/webhooks/"+first.ID, `{"aktiv":false}`).Want(200)
		bens.Do("DELETE "+first.Path, "").Want(204)
		second := bens.Webhook(h.receiver.URL + "/flur")

		h.anna.Browser().Post(group.User.Home() + "/benachrichtigungen/" + second.ID + "/einschalten").Want(200)
		bens.Do("PATCH "+second.Path, `{"aktiv":false}`).Has("zustand", "aus")
		bens.Do("PATCH "+second.Path, `{"aktiv":true}`).Has("zustand", "aktiv")
	})
}
