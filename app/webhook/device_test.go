package webhook_test

import (
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/household/audit"
)

const remindersPage = "/profil/erinnerungen"

func signInAs(b *Browser, name string) {
	b.Post("/anmelden", "name", name, "passwort", Password).Want(200)
}

func TestAPushIsWhatPushServicesTake(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		key := ben.WithLevel("lesen").Do("GET ich/push-schluessel", "").Want(200).Get("schluessel")
		device, hook := ben.Device("")
		ben.Do("GET "+hook.Path, "").Has("titel", "false", "empfaenger", "browser").Lacks(device.P256DH, device.Auth)
		ben.Push(2)
		w.Sleep(time.Minute)
		push := device.One()
		for name, want := range map[string]string{
			"Content-Encoding": "aes128gcm", "TTL": "86400", "Urgency": "normal", "X-DMS-Art": "zaehler.geaendert",
		} {
			Equal(t, name, push.Header.Get(name), want)
		}
		Equal(t, "the topic's length", len(push.Header.Get("Topic")), 32)
		Equal(t, "signed with the key", strings.HasSuffix(push.Header.Get("Authorization"), ", k="+key), true)
		Equal(t, "shown", device.Read(push), Notification{
			Title: "Zählwerk", Body: "2 neue Dokumente.", Navigate: w.Base + "/?zahl=neuePost",
			Lang: "de", Tag: push.Header.Get("X-DMS-Ereignis"),
		})
		for _, secret := range []string{device.P256DH, device.Auth, path.Base(device.URL)} {
			Equal(t, "stored in the clear", w.DataHolds(secret), false)
		}

		ben.Do("PATCH "+hook.Path, `{"name":"Tablet","zahlen":["neuePost"],"zugang":null}`).Want(200)
		w.Restart()
		ben.Do("GET ich/push-schluessel", "").Has("schluessel", key)
		ben.Push(3)
		device.Shows("1 neues Dokument – insgesamt hast du 3 Dokumente im Eingang.")
	})
}

func TestASubscriptionIsChecked(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		d := w.Subscribe()
		for field, broken := range map[string][]Device{
			"p256dh": {{Auth: d.Auth}, {P256DH: d.P256DH[:80], Auth: d.Auth}, {P256DH: strings.Repeat("B", 87)}, {}},
			"auth":   {{P256DH: d.P256DH}, {P256DH: d.P256DH, Auth: "kurz"}, {P256DH: d.P256DH, Auth: d.Auth + "!"}},
		} {
			for _, device := range broken {
				device.Receiver = d.Receiver
				ben.Do("POST ich/webhooks", device.Draft("")).Want(422, field+":")
			}
		}
		ben.Do("POST ich/webhooks", strings.Replace(d.Draft(""), "push0", "other", 1)).Want(422, "other.lan browser")
		ben.Do("POST ich/webhooks", d.Draft(`"zugang":{"token":"x"}`)).Want(422, "zugang")
		w.Group("Haushalt", anna, ben).Do("POST ich/webhooks", d.Draft("")).Want(422, "belongs to a person")

		plain := d // as btoa spells it
		plain.P256DH = strings.NewReplacer("-", "+", "_", "/").Replace(d.P256DH) + "="
		plain.Auth = " " + strings.NewReplacer("-", "+", "_", "/").Replace(d.Auth) + "=="
		hook := ben.WebhookFrom(plain.Draft(""))
		d.Shows("Bei dir ist nichts offen.")
		ben.Do("PATCH "+hook.Path, `{"url":"http://push0.lan/other"}`).Want(422, "p256dh")
		ben.Do("PATCH "+hook.Path, `{"p256dh":null}`).Want(422, "p256dh")
		anna.Do("PATCH "+anna.Webhook("http://nodered.lan").Path, d.Draft("")).Want(422, "another kind")
		ben.Do("PATCH "+hook.Path, `{"empfaenger":"ntfy"}`).Want(422, "another kind")
	})
}

func TestADeviceEndsWithTheAccessThatSetItUp(t *testing.T) {
	for name, c := range map[string]struct {
		end func(w *World, ben *Client, b *Browser)
		why string
	}{
		"signing out": {func(_ *World, _ *Client, b *Browser) { b.Post("/abmelden") }, "signed out there"},
		"signing out of an expired session": {func(w *World, _ *Client, b *Browser) {
			w.SetClock(w.Now().AddDate(0, 0, 40))
			b.Post("/abmelden")
		}, "signed out there"},
		"another person": {func(w *World, _ *Client, b *Browser) {
			w.User("cem").Browser()
			signInAs(b, "cem")
		}, "someone else signed in"},
		"a new password": {func(_ *World, _ *Client, b *Browser) {
			b.Post("/profil/passwort", "bisher", Password, "passwort", Password).Want(200, "“Android” no longer")
		}, "your password"},
		"a password set by command": {func(w *World, ben *Client, _ *Browser) {
			w.Check(w.App.Accounts.ResetPassword(audit.CommandLine, ben.User, Password))
		}, "your password"},
	} {
		t.Run(name, func(t *testing.T) {
			Run(t, func(t *testing.T, w *World) {
				box, ben := w.Mailbox(), w.User("ben").WithEmail("en")
				b, phone := ben.Browser(), ben.Phone(`"zahlen":[]`)
				b.Header = append(b.Header, "User-Agent", "Mozilla/5.0 (Linux; Android 14)")
				device := b.RemindHere()
				device.Answer(Status(500))
				ben.Do("POST ich/eintraege", `{"art":"post","titel":"Arztbrief"}`).Want(201)
				w.Sleep(5 * time.Second)
				device.One() // a retry is waiting

				c.end(w, ben, b)
				ben.Push(3)
				phone.Says("Reminders have ended on one of your devices.")
				device.Shows()
				b.Get("/geraet/zustand").Has("eingerichtet", "false")
				Equal(t, "the mail says why", strings.Contains(box.One().Text, c.why), true)
				other := w.Browser()
				signInAs(other, "ben")
				other.Get(remindersPage).Want(200, "“Android” no longer reminds you", c.why)
				ben.Do("GET ich/webhooks", "").Has("#", "1")
			})
		})
	}
}

func TestADeviceOutlastsItsSessionAndWhatHappensElsewhere(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		b, elsewhere := ben.Browser(), w.Browser()
		device := b.RemindHere()
		signInAs(elsewhere, "ben")
		elsewhere.Get(remindersPage).Want(200, "Remind me on this device")
		elsewhere.Post("/abmelden")
		w.SetClock(w.Now().AddDate(0, 0, 40))
		w.Sleep(2 * time.Hour)
		b.Get("/geraet/zustand").Has("eingerichtet", "true").Lacks(device.URL, "schluessel")
		ben.Push(1)
		device.Shows("1 new document.")

		signInAs(b, "ben")
		b.Get(remindersPage).Want(200, "This device").Lacks("Remind me on this device", "HTTP 2", device.URL)
		b.Post("/abmelden")
		ben.Do("GET ich/webhooks", "").Has("#", "0")
	})
}

func TestADeviceEndsWithTheKeyThatLastGaveItASubscription(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		b, script := ben.Browser(), ben.WithLevel("schreiben")
		own := b.RemindHere()
		kept, _ := ben.Device("")
		made, _ := script.Device(`"name":"Tablet"`)
		redirected := w.Subscribe()
		script.Do("PATCH ich/webhooks/1", redirected.Draft("")).Want(200)
		script.Do("PATCH ich/webhooks/2", `{"name":"Küche"}`).Want(200)
		redirected.Shows("You have nothing open.")

		b.Post("/profil/schluessel/2/widerrufen").Want(200, "“Tablet” no longer reminds you, because the key")
		ben.Push(1)
		kept.Shows("Reminders have ended on one of your devices. 1 new document.")
		for _, silent := range []Device{own, made, redirected} {
			silent.Want(0)
		}
	})
}

func TestADeviceThatIsGoneIsSwitchedOffAtOnceAndRenewedByItsOwner(t *testing.T) {
	for _, status := range []int{http.StatusNotFound, http.StatusGone} {
		Run(t, func(_ *testing.T, w *World) {
			admins, ben := w.Admin("anna").Phone(""), w.User("ben")
			b, phone := ben.Browser(), ben.Phone(`"zahlen":[]`)
			device := b.RemindHere()
			b.Post("/profil/benachrichtigungen/3/bearbeiten", "uebersicht", "").Want(200)
			device.Answer(Status(status))
			ben.Push(1)
			phone.Says("One of your devices no longer gets reminders. Open Zählwerk there to renew them.")
			w.Sleep(3 * time.Hour)
			device.One()
			admins.Want(0)
			ben.Do("GET ich/webhooks/3", "").Has("zustand", "abgeschaltet", "naechsterVersuch", "null")
			b.Get("/geraet/zustand").Has("erneuern", "true", "url", device.URL)

			renewed, elsewhere := w.Subscribe(), w.Browser()
			signInAs(elsewhere, "ben")
			elsewhere.Post("/geraet/erneuern", renewed.Form()...).Want(404)
			b.Post("/geraet/erneuern", renewed.Form()...).Want(200).Lacks(`class="mark"`)
			renewed.Shows("You have 1 new document.")
			ben.Do("GET ich/webhooks/3", "").Has("zustand", "aktiv", "titel", "true", "uebersicht", "null")

			renewed.Answer(Status(status))
			ben.Do("POST ich/webhooks/3/probe", "").Has("ok", "false")
			w.Sleep(0)
			ben.Do("GET ich/webhooks/3", "").Has("zustand", "abgeschaltet")
			b.Post("/profil/benachrichtigungen/3/ausschalten").Want(200)
			b.Post("/geraet/erneuern", w.Subscribe().Form()...).Want(200)
			ben.Do("GET ich/webhooks/3", "").Has("zustand", "aus")
		})
	}
}

func TestAMembersTapAsksForAPushServiceThatIsNotApproved(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, b, device := w.Admin("anna"), w.User("ben").Browser(), w.Subscribe()
		anna.Do("PUT werkbank/ziele", `[]`).Want(200)
		b.Post("/geraet", device.Form()...).Want(200, "has been asked")
		device.Shows()
		anna.Do("PUT werkbank/ziele", `["http://push0.lan browser"]`).Want(200)
		w.Sleep(time.Minute)
		device.One()
	})
}

func TestAPhoneLinksToWhereItWasSetUp(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		home := w.Group("Haushalt", ben)
		own, groups := ben.Phone(""), home.Phone("")
		home.Push(1)
		Equal(t, "own", own.Says("1 neues Dokument.")[0].Header.Get("Click"), w.Base+"/?zahl=neuePost")
		Equal(t, "the group's", groups.One().Header.Get("Click"), w.Base+home.User.Home())

		b, byNumber := ben.Browser(), w.Browser()
		device := b.RemindHere()
		byNumber.Base = "http://192.168.0.10:8420"
		signInAs(byNumber, "ben")
		for _, id := range []string{own.ID, "3"} {
			byNumber.Post("/profil/benachrichtigungen/"+id+"/bearbeiten", "name", "Handy").Want(200)
			ben.Do("POST ich/webhooks/"+id+"/probe", "").Has("ok", "true")
		}
		Equal(t, "saved elsewhere", own.One().Header.Get("Click"), byNumber.Base+"/")
		Equal(t, "a device's", device.Read(device.One()).Navigate, w.Base+"/")

		w.Flags.URL = "https://nas.example.org/zw"
		w.Restart()
		ben.Do("POST "+own.Path+"/probe", "").Has("ok", "true")
		Equal(t, "with a public address", own.One().Header.Get("Click"), "https://nas.example.org/zw/")
	})
}

func TestNtfysDailyQuotaIsNamedAndWaitedOut(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben").WithEmail("en")
		phone := ben.Phone("")
		phone.Answer(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusTooManyRequests)
			_, _ = fmt.Fprint(w, `{"code":42908,"http":429,"error":"limit reached: daily message quota reached"}`)
		})
		ben.Push(1)
		w.Sleep(24 * time.Hour) // longer than the ladder
		ben.Do("GET "+phone.Path, "").Want(200, "daily quota").Has("zustand", "aktiv")
		phone.Take()
		phone.Answer(ConfirmAsNtfy)
		w.Sleep(15 * time.Minute)
		phone.Says("1 new document.")
		ben.Do("GET "+phone.Path, "").Has("fehlschlaege", "0")
	})
}
