package web_test

import (
	"net/http"
	"strings"
	"testing"

	. "zaehlwerk/app/apptest"
)

func TestTheAddressOfAFormLeadsToItsPage(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		w.Receiver("http://box.lan")
		anna := w.Admin("anna")
		anna.Webhook("http://box.lan/a")
		b := anna.Browser()
		for form, page := range map[string]string{
			"/profil/passwort": "/profil", "/abmelden": "/", "/werkbank/wartung/export": "/werkbank/wartung",
			webhooks + "/1/probe": webhooks + "/1",
		} {
			Equal(t, form, strings.TrimPrefix(b.Get(form).Want(http.StatusOK).URL, b.Base), page)
		}
		b.Get("/profil/nichts").Want(http.StatusNotFound)
	})
}
