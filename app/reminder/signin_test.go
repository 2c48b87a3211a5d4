package reminder_test

import (
	"testing"

	. "zaehlwerk/app/apptest"
)

func TestASignInElsewhereChangesNeitherAPhonesLanguageNorItsNight(t *testing.T) {
	for _, disguise := range []string{"UTC", "Etc/UTC", "Atlantic/Reykjavik"} {
		Run(t, func(_ *testing.T, w *World) {
			ben := w.User("ben")
			phone := ben.Phone(`"ruhezeit":{"von":"22:00","bis":"07:00"}`)
			w.Check(w.App.Accounts.ResetPassword("anna", ben.User, Password))
			for _, language := range []string{"de", "en"} {
				b := w.Browser()
				b.Header = []string{"Accept-Language", language}
				b.Post("/anmelden", "name", "ben", "passwort", Password, "zeitzone", disguise).Want(200)
			}
			goTo(w, "2027-01-12 22:30")
			ben.Push(1)
			phone.Says()
			goTo(w, "2027-01-13 07:00")
			phone.Says("1 neues Dokument.")
		})
	}
}
