package web_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

func TestAPhoneThatRestsIsNotTakenForAMissingOne(t *testing.T) {
	for action, form := range map[string][]string{"/pause": {"pauseBis", "3.2.2027"}, "/1/ausschalten": nil} {
		Run(t, func(_ *testing.T, w *World) {
			ben := w.User("ben")
			ben.Phone("")
			b := ben.Browser()
			b.Post(webhooks+action, form...).Want(200)
			b.Get(webhooks).Want(200, "your phone does not tell you").Lacks("do not reach you yet")
		})
	}
}

func TestAPhonesProbeSaysWhereToLook(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		phone := ben.Phone("")
		b := ben.Browser()
		b.Post(webhooks+"/1/probe").Want(200, "on its way to your phone").Lacks("The receiver answered")
		phone.Answer(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
		b.Post(webhooks+"/1/probe").Want(200, "HTTP 403").Lacks("on its way to your phone")
	})
}

func TestAPhonesServerIsNamedWithoutItsKindWhenSavingApprovesIt(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		w.Receiver("http://ntfy.lan/post").Answer(ConfirmAsNtfy)
		w.Admin("anna").Browser().Post(newWebhook, "empfaenger", "ntfy", "url", "http://ntfy.lan/post").
			Want(200, "The target http://ntfy.lan is thereby approved")
	})
}

func TestAPhonesCardHasOneProbeAndNoStatusCode(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		phone := ben.Phone("")
		b := ben.Browser()
		for _, page := range []string{"/profil/erinnerungen", webhooks, webhooks + "/1"} {
			shown, _, _ := strings.Cut(b.Get(page).Want(200, "Last delivered").Body, `<details id="history"`)
			Equal(t, page+": probes", strings.Count(shown, ">Send a probe</button>"), 1)
			Equal(t, page+": status codes", strings.Count(shown, "HTTP 200"), 0)
		}
		phone.Answer(Status(500))
		ben.Push(1)
		w.Sleep(time.Minute)
		b.Get("/profil/erinnerungen").Want(200, `class="mark"`).Lacks(`href="` + webhooks + `"`)
	})
}

func TestEditingAPhoneSaysWhatItsOwnerWouldNotExpect(t *testing.T) {
	const edit, again, tomorrow = webhooks + "/1/bearbeiten", "once you have subscribed", "first counts tomorrow"
	Run(t, func(_ *testing.T, w *World) {
		anna := w.Admin("anna")
		b := anna.Browser()
		b.Post(newWebhook, "empfaenger", "ntfy", "url", "http://ntfy.lan").Want(200)
		address := anna.Do("GET ich/webhooks/1", "").Get("url")
		for _, server := range []string{"http://ntfy.lan", " HTTP://NTFY.lan:80/ ", "http://ntfy.lan/app"} {
			b.Post(edit, "url", server).Want(200).Lacks(again, tomorrow)
			anna.Do("GET ich/webhooks/1", "").Has("url", address)
		}
		b.Post(edit, "url", "http://other.lan").Want(200, again)
		b.Post(edit, "uebersicht", "7:00").Want(200, tomorrow)
		b.Post(edit, "name", "Handy", "uebersicht", "7:00").Want(200).Lacks(tomorrow)
		b.Post(edit, "uebersicht", "8:00").Want(200).Lacks(tomorrow)
	})
}
