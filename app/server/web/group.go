package web

import (
	"zaehlwerk/app/household/account"
	"zaehlwerk/views"
)

// groupRoutes are those that a group has and a profile lacks. See [withGroups] for the rest.
func (s *handlers) groupRoutes() []route {
	return []route{
		form(groupPattern+"/mitzaehlen", members, setCounting, showGroup),
		form(groupPattern+"/verlassen", members, leaveGroup, showGroup),
	}
}

func showGroup(v *visit) error {
	group, err := account.GetGroup(v.DB, v.group.ID)
	if err != nil {
		return err
	}
	counters, err := v.Counters.Of(group.ID)
	if err != nil {
		return err
	}
	keys, err := v.Accounts.Keys(group.ID)
	if err != nil {
		return err
	}
	ties, err := v.tiesTo(group, keys)
	if err != nil {
		return err
	}
	stale, err := v.Sources.StaleParts(v.DB, group.ID)
	if err != nil {
		return err
	}
	return v.render(views.GroupPage(v.page(), views.GroupData{
		Group: group, Numbers: counters.Numbers, Zone: v.Accounts.Zone(group.User), Keys: keys, Ties: ties,
		Stale: stale, CounterURL: v.counterURL(),
	}))
}

// tiesTo names what of a group's would end if the visitor left it.
func (v *visit) tiesTo(group account.Group, keys []account.Key) (views.Ties, error) {
	var ties views.Ties
	for _, key := range keys {
		if key.MadeBy == v.user.ID {
			ties.Keys = append(ties.Keys, key.Name)
		}
	}
	sources, err := v.Sources.Of(group.ID)
	if err != nil {
		return ties, err
	}
	for _, s := range sources {
		if s.TokenBy == v.user.ID {
			ties.Sources = append(ties.Sources, s.Name)
		}
	}
	webhooks, err := v.Webhooks.Of(group.ID)
	for _, w := range webhooks {
		if w.SetUpBy == v.user.ID {
			ties.Webhooks = append(ties.Webhooks, w.Name)
		}
	}
	return ties, err
}

func saveGroupProfile(v *visit) error {
	if err := v.Accounts.SetGroupProfile(v.actor(), v.value("zeitzone"), v.value("sprache")); err != nil {
		return err
	}
	return v.done(v.group.Home(), "form.saved")
}

func setCounting(v *visit) error {
	if _, err := v.Accounts.SetCounting(v.user, v.group.ID, v.ticked("mitzaehlen")); err != nil {
		return err
	}
	back := v.group.Home()
	if v.ticked("weiter") {
		back = v.onward()
	}
	return v.done(back, "form.saved")
}

func leaveGroup(v *visit) error {
	if err := v.Accounts.Leave(v.user.Name, v.group.ID, v.user.ID); err != nil {
		return err
	}
	return v.done(views.OverviewPath, "group.you_left", v.group.Name)
}
