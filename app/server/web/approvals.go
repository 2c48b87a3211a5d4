package web

import (
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/household/approval"
	"zaehlwerk/views"
)

func (s *handlers) placeRoutes() []route {
	return []route{
		page(views.PlacesPath, admins, showPlaces),
		form(views.PlacesPath, admins, replaceApprovals(s.Places), showPlaces),
		form(views.PlacesPath+"/privat/{id}/entziehen", admins, removePrivateFolder, showPlaces),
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
	private, err := v.Places.PrivateFolders()
	if err != nil {
		return err
	}
	owners, err := v.Accounts.Names()
	if err != nil {
		return err
	}
	return v.render(views.Places(v.page(), lines, private, sources, owners))
}

func removePrivateFolder(v *visit) error {
	if err := v.Places.RemovePrivateFolder(v.user.Name, v.id()); err != nil {
		return err
	}
	return v.done(views.PlacesPath, "form.saved")
}

func replaceApprovals(list *approval.List) handler {
	return func(v *visit) error {
		text := v.given(list.Field)
		if text == nil { // not the same as an empty list
			return fault.Field(list.Field, "input.missing")
		}
		if _, err := list.Edit(v.user.Name, v.seen(), input.Lines(*text)); err != nil {
			return err
		}
		return v.done(list.AdminsPage, "form.saved")
	}
}
