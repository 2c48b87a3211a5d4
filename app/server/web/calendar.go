package web

import (
	"cmp"

	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/account"
	"zaehlwerk/views"
)

// calendarRoutes hand a calendar's address over. Package feed serves it.
func calendarRoutes() []route {
	const path = views.CalendarSetupPath
	return []route{
		page(path, members, showCalendars),
		form(path, members, createCalendar, showCalendars),
		form(path+"/schluessel/{id}/widerrufen", members, revokeKey(path), showCalendars),
	}
}

func showCalendars(v *visit) error {
	keys, err := v.Accounts.KeysOfLevel(v.owner().ID, account.LevelCalendar)
	if err != nil {
		return err
	}
	return v.render(views.CalendarSetup(v.page(), keys))
}

func createCalendar(v *visit) error {
	today := v.DB.Now().In(v.Accounts.Zone(v.user)).Format(v.say("date.typed"))
	name := cmp.Or(v.value("name"), v.say("calendar.key_name", today))
	key, err := v.Accounts.CreateKey(v.user.Name, v.owner(), name, string(account.LevelCalendar))
	if err != nil {
		return err
	}
	link := v.Site.Absolute(v.r, views.CalendarPath+key+views.CalendarEnding)
	return v.doneWith(views.CalendarSetupPath, views.Flash{Message: i18n.M("calendar.ready"), KeyLink: link})
}
