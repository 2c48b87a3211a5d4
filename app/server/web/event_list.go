package web

import (
	"slices"

	"zaehlwerk/views"
)

func eventRoutes() []route {
	return slices.Concat(
		[]route{page(views.EventWebhooksPath, admins, showEventWebhooks)},
		eventFormRoutes(), eventWebhookRoutes(), deliveryRoutes(),
	)
}

func showEventWebhooks(v *visit) error {
	webhooks, err := v.Events.List()
	if err != nil {
		return err
	}
	return v.render(views.EventWebhooks(v.page(), webhooks, v.Site.Absolute(v.r, "/api/v1/ereignisse")))
}
