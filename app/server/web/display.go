package web

import (
	"cmp"
	"strings"

	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/account"
	"zaehlwerk/views"
)

// displayRoutes set displays up. Package display serves them.
func displayRoutes() []route {
	const path = views.DisplaySetupPath
	return []route{
		page(path, members, showDisplays),
		form(path, members, createDisplay, showDisplays),
		form(path+"/schluessel/{id}/widerrufen", members, revokeKey(path), showDisplays),
	}
}

func showDisplays(v *visit) error {
	keys, err := v.Accounts.KeysOfLevel(v.owner().ID, account.LevelCounters)
	if err != nil {
		return err
	}
	groups, err := v.Accounts.GroupsOf(v.owner().ID)
	if err != nil {
		return err
	}
	return v.render(views.DisplaySetup(v.page(), keys, groups))
}

func createDisplay(v *visit) error {
	name := cmp.Or(strings.TrimSpace(v.value("name")), v.say("display.title"))
	key, err := v.Accounts.CreateKey(v.user.Name, v.owner(), name, string(account.LevelCounters))
	if err != nil {
		return err
	}
	return v.doneWith(views.DisplaySetupPath, views.Flash{
		Message: i18n.M("display.ready"), KeyLink: v.Site.Absolute(v.r, views.DisplayPath+key),
	})
}
