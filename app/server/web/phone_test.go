package web_test

import (
	"net/http"
	"testing"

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
