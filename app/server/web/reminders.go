package web

import (
	"slices"

	"zaehlwerk/app/webhook"
	"zaehlwerk/views"
)

func reminderRoutes() []route {
	return append(slices.Concat(deviceRoutes(), dailyMailRoutes()), page(views.RemindersPath, members, showReminders))
}

func showReminders(v *visit) error {
	if err := v.Webhooks.Locate(v.owner().ID, v.from().Site); err != nil { // the page is worth more than that
		v.Log.Warn("could not note where a phone's links lead", "error", err)
	}
	webhooks, err := v.Webhooks.Of(v.owner().ID)
	if err != nil {
		return err
	}
	d := views.RemindersData{
		Phones: slices.DeleteFunc(webhooks, func(w webhook.Listing) bool { return !w.IsPhone() }),
	}
	here, err := v.ownDevice()
	if err != nil {
		return err
	}
	d.Here = here.ID
	d.Endings, err = v.Webhooks.Endings(v.owner().ID)
	if err != nil {
		return err
	}
	d.Keys, err = v.Accounts.Keys(v.owner().ID)
	if err != nil {
		return err
	}
	p := v.page()
	d.DailyMail, err = v.dailyMailSection(p)
	if err != nil {
		return err
	}
	return v.render(views.Reminders(p, d))
}

// from is what a phone that is being saved notes of the visit.
func (v *visit) from() webhook.Visit {
	return webhook.Visit{Site: v.Site.Absolute(v.r, ""), Language: v.language()}
}

// listOf is the page that lists a webhook.
func listOf(w webhook.Listing) string {
	if w.IsPhone() {
		return views.RemindersPath
	}
	return views.NotificationsPath
}
