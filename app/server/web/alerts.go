package web

import (
	"slices"

	"github.com/a-h/templ"

	"zaehlwerk/app/alert"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/webhook"
	"zaehlwerk/views"
)

func alertRoutes() []route {
	return []route{
		page(views.AlertsPath, members, showNotifications), // where a refused form leaves the browser
		form(views.AlertsPath, members, createAlert, showNotifications),
		form(views.AlertsPath+"/{id}/loeschen", members, deleteAlert, showNotifications),
	}
}

// alertSection is what follows the webhooks on the page of notifications.
func (v *visit) alertSection(p *views.Page) (templ.Component, error) {
	alerts, err := v.Alerts.Of(v.owner().ID)
	if err != nil {
		return nil, err
	}
	counters, err := v.Counters.Of(v.owner().ID)
	if err != nil {
		return nil, err
	}
	reach, err := v.reach()
	return views.Alerts(p, alerts, counters.Numbers, reach), err
}

func (v *visit) reach() (views.Reach, error) {
	byPhone, err := v.Webhooks.Carries(v.user.ID)
	if err != nil {
		return views.Reach{}, err
	}
	webhooks, err := v.Webhooks.Of(v.user.ID)
	hasPhone := slices.ContainsFunc(webhooks, webhook.Listing.IsPhone)
	return views.Reach{Reachable: byPhone || v.Accounts.GetsMail(v.user), HasPhone: hasPhone}, err
}

func createAlert(v *visit) error {
	// Anything but digits gives 0, which is refused: 1.000 may be one or a thousand.
	threshold, _ := input.Whole(v.value("schwelle"))
	counters, err := v.Counters.Of(v.owner().ID)
	if err != nil {
		return err
	}
	a, err := v.Alerts.Create(v.owner(), alert.Draft{
		Name: v.value("name"), Counter: v.value("zaehler"), Threshold: float64(threshold), Shared: v.ticked("teilen"),
	})
	switch {
	case err != nil:
		return err
	case a.Reached(counters.Numbers):
		return v.done(views.NotificationsPath, "alertpage.created_reached")
	}
	return v.done(views.NotificationsPath, "alertpage.created")
}

func deleteAlert(v *visit) error {
	if err := v.Alerts.Delete(v.owner().ID, v.id()); err != nil {
		return err
	}
	return v.done(views.NotificationsPath, "form.deleted")
}
