package web

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/account"
	"zaehlwerk/views"
)

// Members join and leave one by one, so that a form in an old tab brings nobody back.
func allGroupRoutes() []route {
	const one = views.AllGroupsPath + "/{id}"
	return []route{
		page(views.AllGroupsPath, admins, showUsers), // where a refused form leaves the browser
		form(views.AllGroupsPath, admins, createGroup, showUsers),
		form(one+"/name", admins, renameGroup, showUsers),
		form(one+"/aufnehmen", admins, addMember, showUsers),
		form(one+"/entfernen", admins, removeMember, showUsers),
		form(one+"/loeschen", admins, deleteGroup, showUsers),
	}
}

func createGroup(v *visit) error {
	draft := account.GroupDraft{Name: v.given("name"), Members: new(v.r.PostForm["mitglieder"])}
	group, err := v.Accounts.CreateGroup(v.user.Name, draft)
	if err != nil {
		return err
	}
	// The offer stands right below an invitation's link, which is shown only once.
	return v.doneWith(views.UsersPath, views.Flash{
		Message: i18n.M("group.created", group.Name), Scannable: true,
		SecretLabel: i18n.M("group.link_again"), Secret: v.r.PostForm.Get(views.ShownSecretField),
	})
}

func renameGroup(v *visit) error {
	if _, err := v.Accounts.UpdateGroup(v.user.Name, v.id(), account.GroupDraft{Name: v.given("name")}); err != nil {
		return err
	}
	return v.done(views.UsersPath, "form.saved")
}

func addMember(v *visit) error {
	if err := v.Accounts.Join(v.user.Name, v.id(), db.ParseID(v.value("mitglied"))); err != nil {
		return err
	}
	return v.done(views.UsersPath, "form.saved")
}

func removeMember(v *visit) error {
	if err := v.Accounts.Leave(v.user.Name, v.id(), db.ParseID(v.value("mitglied"))); err != nil {
		return err
	}
	return v.done(views.UsersPath, "form.saved")
}

func deleteGroup(v *visit) error {
	if err := v.Accounts.DeleteGroup(v.user.Name, v.id()); err != nil {
		return err
	}
	return v.done(views.UsersPath, "form.deleted")
}
