package web_test

import (
	"net/http"
	"testing"

	. "zaehlwerk/app/apptest"
)

func TestSavingTheFormUnchangedKeepsEachSurveyID(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		const surveys, typed = `["a, b","Sommer Fest","7"]`, "a, b, Sommer Fest, 7"
		anna := w.Admin("anna")
		anna.Do("POST "+eventWebhooks[1:],
			`{"url":"https://example.org/a","ereignisse":["survey.closed"],"umfragen":`+surveys+`}`).Want(201)
		b := anna.Browser()
		b.Get(eventWebhooks+"/1/bearbeiten").Want(200, `value="`+typed+`"`)
		b.Post(eventWebhooks+"/1/bearbeiten",
			"url", "https://example.org/a", "bekannte", "survey.closed", "umfragen", typed).Want(200, "Saved.")
		anna.Do("GET "+eventWebhooks[1:]+"/1", "").Has("umfragen", surveys)
	})
}

func TestTheLogShowsIDsAndWhereADeliveryReallyWent(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna := w.Admin("anna")
		hook := anna.EventWebhook(w.Receiver("http://old.lan/hook").URL, "document.added")
		first, second := anna.Publish("document.added", `{}`), anna.Publish("document.added", `{}`)
		w.Sleep(0)
		anna.Do("PATCH "+hook.Path, `{"url":"`+w.Receiver("http://new.lan/hook").URL+`"}`).Want(http.StatusOK)

		b := anna.Browser()
		b.Get(eventWebhooks+"/1").Want(200, first, second)
		b.Get(eventWebhooks+"/1?suche="+first).Want(200, first).Lacks(second)
		delivery := anna.Do("GET "+hook.Path+"/zustellungen", "").Get("0.id")
		b.Get(eventWebhooks+"/1/zustellungen/"+delivery).Want(200, "Last sent to http://old.lan").Lacks("new.lan")
	}, EventsAtHome)
}
