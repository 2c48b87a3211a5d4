package web

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/approval"
	"zaehlwerk/views"
)

func (s *handlers) placeRoutes() []route {
	return []route{
		page(views.PlacesPath, admins, showPlaces),
		form(views.PlacesPath, admins, replaceApprovals(s.Places, "quellen", views.PlacesPath), showPlaces),
	}
}

func showPlaces(v *visit) error {
	lines, err := v.Places.Lines()
	if err != nil {
		return err
	}
	sources, err := v.Sources.Outside()
	if err != nil {
		return err
	}
	users, err := v.Accounts.List()
	if err != nil {
		return err
	}
	owners := make(map[db.ID]string, len(users))
	for _, user := range users {
		owners[user.ID] = user.Name
	}
	return v.render(views.Places(v.page(), lines, sources, owners))
}

func replaceApprovals(list *approval.List, field, path string) handler {
	return func(v *visit) error {
		text := v.given(field)
		if text == nil { // not the same as an empty list
			return fault.Field(field, "input.missing")
		}
		if _, err := list.Replace(v.user.Name, input.Lines(*text)); err != nil {
			return err
		}
		return v.done(path, "form.saved")
	}
}
