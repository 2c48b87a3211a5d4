package web

import (
	"slices"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/event"
	"zaehlwerk/views"
)

const oneEventWebhook = views.EventWebhooksPath + "/{id}"

func eventRoutes() []route {
	const one = oneEventWebhook
	return slices.Concat(eventFormRoutes(), deliveryRoutes(), []route{
		page(views.EventWebhooksPath, admins, showEventWebhooks),
		page(one, admins, showEventWebhook),
		form(one+"/probe", admins, probeEventWebhook, showEventWebhook),
		form(one+"/einschalten", admins, switchEventWebhook(true, "eventpage.switched_on"), showEventWebhook),
		form(one+"/ausschalten", admins, switchEventWebhook(false, "webhookpage.switched_off"), showEventWebhook),
		form(one+"/geheimnis/anzeigen", admins, revealEventSecret, showEventWebhook),
		form(one+"/geheimnis", admins, rotateEventSecret, showEventWebhook),
		form(one+"/loeschen", admins, deleteEventWebhook, showEventWebhook),
	})
}

func showEventWebhooks(v *visit) error {
	webhooks, err := v.Events.List()
	if err != nil {
		return err
	}
	return v.render(views.EventWebhooks(v.page(), webhooks, v.Site.Absolute(v.r, "/api/v1/ereignisse")))
}

func showEventWebhook(v *visit) error {
	w, err := v.Events.Get(v.id())
	if err != nil {
		return err
	}
	var log views.DeliveryLog
	log.Filter, err = event.ParseFilter(v.value("zustand"), v.value("suche"))
	if err != nil {
		return err
	}
	log.Deliveries, log.First, log.Next, err = paged(v, views.EventWebhookPath(w.ID),
		func(before db.ID, limit int) ([]event.Delivery, error) {
			return v.Events.Deliveries(w.ID, log.Filter, before, limit)
		},
		func(d event.Delivery) db.ID { return d.Seq })
	if err != nil {
		return err
	}
	return v.render(views.EventWebhook(v.page(), w, log))
}

func probeEventWebhook(v *visit) error {
	made, err := v.Events.Probe(v.r.Context(), v.user, v.id())
	if err != nil {
		return err
	}
	return v.doneWith(views.EventWebhookPath(v.id()), views.Flash{Probe: &made})
}

func switchEventWebhook(on bool, confirmation string) handler {
	return func(v *visit) error {
		if err := v.Events.Update(v.r.Context(), v.user, v.id(), event.Draft{Active: &on}); err != nil {
			return err
		}
		return v.done(views.EventWebhookPath(v.id()), confirmation)
	}
}

func revealEventSecret(v *visit) error {
	secret, err := v.Events.Reveal(v.user, v.id())
	if err != nil {
		return err
	}
	return v.doneWith(views.EventWebhookPath(v.id()), secretFlash("eventpage.revealed", secret))
}

func rotateEventSecret(v *visit) error {
	secret, err := v.Events.Rotate(v.user, v.id())
	if err != nil {
		return err
	}
	return v.doneWith(views.EventWebhookPath(v.id()), secretFlash("eventpage.rotated", secret))
}

func deleteEventWebhook(v *visit) error {
	if err := v.Events.Delete(v.user, v.id()); err != nil {
		return err
	}
	return v.done(views.EventWebhooksPath, "form.deleted")
}
