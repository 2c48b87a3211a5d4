package web

import (
	"zaehlwerk/app/household/account"
	"zaehlwerk/views"
)

// groupRoutes are those that a group has and a profile lacks. See [withGroups] for the rest.
func groupRoutes() []route {
	return []route{
		form(groupPattern+"/mitzaehlen", members, setCounting, showGroup),
		form(groupPattern+"/beendet/{id}/verzichten", members, doWithoutKey, showGroup),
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
	ended, err := account.EndedKeys(v.DB, group.ID)
	if err != nil {
		return err
	}
	ties, err := v.Accounts.Ties(v.DB)
	if err != nil {
		return err
	}
	stale, err := v.Sources.StaleParts(v.DB, group.ID)
	if err != nil {
		return err
	}
	return v.render(views.GroupPage(v.page(), views.GroupData{
		Group: group, Numbers: counters.Numbers, Zone: v.Accounts.Zone(group.User), Keys: keys, Ended: ended,
		Ties: ties.Of(group.ID, v.user.ID), Stale: stale, CounterURL: v.counterURL(),
	}))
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
	return v.done(v.backOr(v.group.Home()), "form.saved")
}

func doWithoutKey(v *visit) error {
	if err := v.Accounts.DoWithoutKey(v.group.ID, v.id()); err != nil {
		return err
	}
	return v.done(v.group.Home(), "form.saved")
}

func leaveGroup(v *visit) error {
	if err := v.Accounts.Leave(v.user.Name, v.group.ID, v.user.ID); err != nil {
		return err
	}
	return v.done(views.OverviewPath, "group.you_left", v.group.Name)
}
