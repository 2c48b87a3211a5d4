package web

import (
	"github.com/a-h/templ"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/base/input"
	"zaehlwerk/views"
)

func dailyMailRoutes() []route {
	return []route{
		page(views.DailyMailPath, members, showReminders), // where a refused form leaves the browser
		form(views.DailyMailPath, members, startDailyMail, showReminders),
		form(views.DailyMailPath+"/ausschalten", members, endDailyMail, showReminders),
	}
}

// dailyMailSection is left out where no mail can be sent and none is asked for.
func (v *visit) dailyMailSection(p *views.Page) (templ.Component, error) {
	at, err := v.Reminders.DailyMail(v.owner().ID)
	if at == "" && !v.Accounts.MailEnabled() {
		return templ.NopComponent, err
	}
	return views.DailyMail(p, at, v.Accounts.MailEnabled()), err
}

func startDailyMail(v *visit) error {
	if input.Trim(v.value("zeit")) == "" {
		return fault.Field("zeit", "input.missing")
	}
	at, err := v.Reminders.SetDailyMail(v.owner().ID, v.value("zeit"))
	if err != nil {
		return err
	}
	saved := i18n.M("dailymail.saved", string(at))
	waits, err := v.Reminders.DailyMailWaits(v.owner().ID)
	if err != nil {
		return err
	}
	if waits {
		saved = saved.Then(i18n.M("reminder.first_tomorrow"))
	}
	return v.doneWith(views.RemindersPath, views.Flash{Message: saved})
}

func endDailyMail(v *visit) error {
	if _, err := v.Reminders.SetDailyMail(v.owner().ID, ""); err != nil {
		return err
	}
	return v.done(views.RemindersPath, "dailymail.ended")
}
