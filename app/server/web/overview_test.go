package web_test

import (
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

func TestTheChecklistStaysUntilEveryStepIsDone(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		const checklist = "Three steps"
		anna := w.Admin("anna")
		anna.Webhook(w.Receiver("http://nodered.lan/x").URL)
		w.Sleep(time.Minute)
		b := anna.Browser()
		b.Get("/").Want(200, checklist, ">Add a source</a>").Lacks(">Choose a receiver</a>", ">Send a probe</a>")
		b.Post("/eintraege", "titel", "Brief").Want(200).Lacks(checklist)
		b.Post("/eintraege/1/loeschen").Want(200, "Deleted.").Lacks(checklist)
	})
}

func TestAPartnerIsOfferedAPhoneAndNoWiring(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		w.Group("Haushalt", anna, ben)
		anna.Browser().Get("/").Want(200, "Three steps").Lacks("Get reminded")
		b := ben.Browser()
		b.Get("/").Want(200, "Get reminded", ">Set up reminders</a>").Lacks("Three steps", "Node-RED")
		ben.Phone("")
		b.Get("/").Want(200).Lacks("Get reminded", "Three steps")
	})
}

func TestThePagesLeadFromLivingAloneToSharedSources(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		const invite, groupSources = "Invite someone", `<a href="/gruppen/3/quellen">Sources of “Haushalt”</a>`
		anna, ben := w.Admin("anna"), w.User("ben")
		b := anna.Browser()
		b.Get("/profil").Want(200, invite)
		b.Get("/").Want(200, invite)
		ben.Browser().Get("/profil").Want(200).Lacks(invite)
		ben.Browser().Get("/").Want(200).Lacks(invite)
		w.Group("Haushalt", anna, ben)
		b.Get("/").Want(200).Lacks(invite)
		b.Get("/profil").Want(200, `href="/gruppen/3"`).Lacks(invite)
		b.Get("/profil/quellen").Want(200, groupSources)
		b.Get("/gruppen/3/quellen").Want(200).Lacks(groupSources)
	})
}
