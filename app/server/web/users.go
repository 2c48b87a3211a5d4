package web

import (
	"slices"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/transport/mail"
	"zaehlwerk/views"
)

func userRoutes() []route {
	const one = views.UsersPath + "/{id}"
	return slices.Concat(allGroupRoutes(), []route{
		page(views.UsersPath, admins, showUsers),
		form(views.UsersPath, admins, inviteUser, showUsers),
		form(one+"/link", admins, newUserLink, showUsers),
		form(one+"/rolle", admins, setUserRole, showUsers),
		form(one+"/loeschen", admins, deleteUser, showUsers),
	})
}

func showUsers(v *visit) error {
	everyone, err := v.Accounts.List()
	if err != nil {
		return err
	}
	groups, err := v.Accounts.Groups()
	if err != nil {
		return err
	}
	onlyAdmin, err := v.Accounts.IsLastAdmin(v.user)
	if err != nil {
		return err
	}
	failures, err := mail.Failures(v.DB)
	if err != nil {
		return err
	}
	d := views.UsersData{Everyone: everyone, Groups: groups, OnlyAdmin: onlyAdmin, MailFailures: failures}
	after := func(cursor db.ID, _ int) ([]account.User, error) {
		return everyone[slices.IndexFunc(everyone, func(u account.User) bool { return u.ID == cursor })+1:], nil
	}
	d.Shown, d.First, d.Next, err = paged(v, views.UsersPath, after, func(u account.User) db.ID { return u.ID })
	if err != nil {
		return err
	}
	d.Ties, err = v.Accounts.Ties(v.DB)
	if err != nil {
		return err
	}
	d.LinkHolders, err = v.Accounts.LinkHolders()
	if err != nil {
		return err
	}
	return v.render(views.Users(v.page(), d))
}

func inviteUser(v *visit) error {
	var groups []db.ID
	for _, id := range v.r.PostForm["gruppen"] {
		groups = append(groups, db.ParseID(id))
	}
	draft := account.Draft{Name: v.value("name"), Email: v.value("email"), Admin: v.ticked("admin")}
	link, err := v.Accounts.Invite(v.user.Name, draft, groups...)
	if err != nil {
		return err
	}
	return v.handOver(link)
}

func newUserLink(v *visit) error {
	link, err := v.Accounts.NewLink(v.user.Name, v.id())
	if err != nil {
		return err
	}
	return v.handOver(link)
}

func (v *visit) handOver(link account.Link) error {
	message := i18n.M("users.pass_link_on", link.User.Name)
	if link.Mailed {
		message = i18n.M("users.link_mailed", link.User.Name, link.User.Email)
	}
	return v.doneWith(views.UsersPath, views.Flash{
		Message: message, SecretLabel: i18n.M("users.link"), Secret: v.Site.Absolute(v.r, link.Path), Scannable: true,
	})
}

func setUserRole(v *visit) error {
	if err := v.Accounts.SetAdmin(v.user.Name, v.id(), v.ticked("admin")); err != nil {
		return err
	}
	if v.id() == v.user.ID {
		return v.done(views.OverviewPath, "form.saved")
	}
	return v.done(views.UsersPath, "form.saved")
}

func deleteUser(v *visit) error {
	if err := v.Accounts.Delete(v.user.Name, v.id()); err != nil {
		return err
	}
	return v.done(views.UsersPath, "form.deleted")
}
