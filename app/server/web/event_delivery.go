package web

import (
	"strconv"

	"zaehlwerk/views"
)

func (s *handlers) deliveryRoutes() []route {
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
	return v.done(views.EventWebhookPath(d.WebhookID), "eventpage.resent", "1")
}

func resendMissed(v *visit) error {
	count, err := v.Events.ResendMissed(v.id())
	if err != nil {
		return err
	}
	return v.done(views.EventWebhookPath(v.id()), "eventpage.resent", strconv.Itoa(count))
}
