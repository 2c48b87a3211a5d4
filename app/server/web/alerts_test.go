package web_test

import (
	"testing"

	. "zaehlwerk/app/apptest"
)

func TestAlertsAreAddedAndDeletedOnThePage(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		const page, alerts = "/profil/benachrichtigungen", "/profil/benachrichtigungen/alarme"
		ben := w.User("ben")
		b := ben.Browser()
		b.Get(page).Want(200, "do not reach you yet")
		phone := ben.Phone("")
		b.Get(page).Lacks("do not reach you yet")
		ben.Do("PATCH "+phone.Path, `{"hinweise":false}`).Want(200)
		w.Mailbox()
		b.Get(page).Want(200, "your phone does not tell you")
		ben.WithEmail("en")
		b.Get(page).Lacks("do not reach you yet", "your phone does not tell you")
		ben.Push(4)
		b.Post(alerts, "zaehler", "neuePost", "schwelle", "1.000", "name", "Viel Post", "teilen", "1").
			Want(422, "whole number", `value="Viel Post"`, `value="neuePost" selected`, `value="1" checked`)
		b.Post(alerts, "zaehler", "neuePost", "schwelle", " 3 ", "name", "<b>Post", "teilen", "1").
			Want(200, "reached already", "New mail: alert at 3, now 4", "&lt;b&gt;Post")
		ben.Do("GET ich/alarme", "").Has("0.teilen", "true")
		w.User("cleo").Browser().Post(alerts + "/1/loeschen").Want(404)
		b.Post(alerts+"/1/loeschen").Want(200, "Deleted.").Lacks("New mail: alert at 3")
	})
}
