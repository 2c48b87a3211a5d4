package web

import (
	"net/url"
	"slices"

	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/server/site"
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
	keys, err := v.Accounts.Keys(v.owner().ID)
	if err != nil {
		return err
	}
	keys = slices.DeleteFunc(keys, func(key account.Key) bool { return key.Level != account.LevelCalendar })
	p := v.page()
	link, err := url.Parse(p.Flash.KeyLink)
	if err != nil {
		return err
	}
	return v.render(views.CalendarSetup(p, views.CalendarSetupData{
		Link: p.Flash.KeyLink, LocalOnly: site.OnlyHere(link.Hostname()), Keys: keys,
	}))
}

func createCalendar(v *visit) error {
	today := v.DB.Now().In(v.Accounts.Zone(v.user)).Format(i18n.M("date.typed").In(v.language()))
	name := i18n.M("calendar.key_name", today).In(v.language())
	key, err := v.Accounts.CreateKey(v.user.Name, v.owner(), name, string(account.LevelCalendar))
	if err != nil {
		return err
	}
	link := v.Site.Absolute(v.r, views.CalendarPath+key+views.CalendarEnding)
	return v.doneWith(views.CalendarSetupPath, views.Flash{Message: i18n.M("calendar.ready"), KeyLink: link})
}
