package web

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/server/site"
	"zaehlwerk/views"
)

// displayRoutes set displays up. Package display serves them.
func (s *handlers) displayRoutes() []route {
	const path = views.DisplaySetupPath
	return []route{
		page(path, members, showDisplays),
		form(path, members, createDisplay, showDisplays),
		form(path+"/schluessel/{id}/widerrufen", members, revokeKey(path), showDisplays),
	}
}

func showDisplays(v *visit) error {
	keys, err := v.Accounts.Keys(v.owner().ID)
	if err != nil {
		return err
	}
	groups, err := v.Accounts.GroupsOf(v.owner().ID)
	if err != nil {
		return err
	}
	keys = slices.DeleteFunc(keys, func(key account.Key) bool { return !key.OpensDisplay() })
	p := v.page()
	link, err := url.Parse(p.Flash.KeyLink)
	if err != nil {
		return err
	}
	return v.render(views.DisplaySetup(p, views.DisplaySetupData{
		Link: p.Flash.KeyLink, LocalOnly: site.OnlyHere(link.Hostname()), Keys: keys, Groups: groups,
	}))
}

func createDisplay(v *visit) error {
	name := cmp.Or(strings.TrimSpace(v.value("name")), i18n.M("display.title").In(v.language()))
	key, err := v.Accounts.CreateKey(v.user.Name, v.owner(), name, string(account.LevelCounters))
	if err != nil {
		return err
	}
	return v.doneWith(views.DisplaySetupPath, views.Flash{
		Message: i18n.M("display.ready"), KeyLink: v.Site.Absolute(v.r, views.DisplayPath+key),
	})
}
