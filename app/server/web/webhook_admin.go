package web

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/webhook"
	"zaehlwerk/views"
)

func (s *handlers) allWebhookRoutes() []route {
	const one = views.AllWebhooksPath + "/{id}"
	return []route{
		page(views.AllWebhooksPath, admins, showAllWebhooks),
		form(views.AllWebhooksPath, admins, replaceApprovals(s.Targets), showAllWebhooks),
		form(one+"/einschalten", admins, switchAnyWebhook(true), showAllWebhooks),
		form(one+"/ausschalten", admins, switchAnyWebhook(false), showAllWebhooks),
		form(one+"/loeschen", admins, deleteAnyWebhook, showAllWebhooks),
		form(views.LocksPath+"/{id}/aufheben", admins, liftLock, showAllWebhooks),
	}
}

func showAllWebhooks(v *visit) (err error) {
	d, fetch := views.AllWebhooksData{OnlyTroubled: v.ticked("gestoert")}, v.Webhooks.All
	if d.OnlyTroubled {
		fetch = v.Webhooks.Disturbed
	}
	idOf := func(w webhook.Listing) db.ID { return w.ID }
	d.Webhooks, d.First, d.Next, err = paged(v, views.AllWebhooksPath, fetch, idOf)
	if err != nil {
		return err
	}
	d.Targets, err = v.Targets.Lines()
	if err != nil {
		return err
	}
	d.LocksLeft, err = v.Webhooks.LocksLeft()
	if err != nil {
		return err
	}
	return v.render(views.AllWebhooks(v.page(), d))
}

func switchAnyWebhook(on bool) handler {
	return func(v *visit) error {
		if err := v.Webhooks.SwitchAsAdmin(v.user, v.id(), on); err != nil {
			return err
		}
		if !on {
			return v.done(views.AllWebhooksPath, "webhookpage.locked")
		}
		w, err := v.Webhooks.GetAsAdmin(v.id())
		if err != nil {
			return err
		}
		return v.done(views.AllWebhooksPath, switchedKey(w, on))
	}
}

func deleteAnyWebhook(v *visit) error {
	if err := v.Webhooks.DeleteAsAdmin(v.user, v.id()); err != nil {
		return err
	}
	return v.done(views.AllWebhooksPath, "form.deleted")
}

func liftLock(v *visit) error {
	if err := v.Webhooks.LiftLock(v.user, v.id()); err != nil {
		return err
	}
	return v.done(views.AllWebhooksPath, "lock.lifted")
}
