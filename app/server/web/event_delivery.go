package web

import (
	"strconv"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/views"
)

func deliveryRoutes() []route {
	const log = oneEventWebhook + "/zustellungen"
	return []route{
		form(log+"/erneut", admins, resendMissed, showEventWebhook),
		page(log+"/{zustellung}", admins, showDelivery),
		form(log+"/{zustellung}/erneut", admins, resendDelivery, showDelivery),
	}
}

func showDelivery(v *visit) error {
	d, err := v.Events.Delivery(v.param("zustellung"))
	if err != nil {
		return err
	}
	w, err := v.Events.Get(d.WebhookID)
	if err != nil {
		return err
	}
	body, attempts, err := v.Events.Detail(d)
	if err != nil {
		return err
	}
	return v.render(views.Delivery(v.page(), w, d, body, attempts))
}

func resendDelivery(v *visit) error {
	d, err := v.Events.Delivery(v.param("zustellung"))
	if err == nil {
		d, err = v.Events.Resend(d)
	}
	if err != nil {
		return err
	}
	return v.resent(d.WebhookID, 1)
}

func resendMissed(v *visit) error {
	count, err := v.Events.ResendMissed(v.id())
	if err != nil {
		return err
	}
	return v.resent(v.id(), count)
}

func (v *visit) resent(webhook db.ID, count int) error {
	message := i18n.M("eventpage.resent", strconv.Itoa(count))
	if v.inMaintenance {
		message = message.Then(i18n.M("eventpage.after_maintenance"))
	}
	return v.doneWith(views.EventWebhookPath(webhook), views.Flash{Message: message})
}
