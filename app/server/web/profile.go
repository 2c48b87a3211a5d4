package web

import (
	"slices"

	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/account"
	"zaehlwerk/views"
)

func profileRoutes() []route {
	return slices.Concat(groupRoutes(), displayRoutes(), []route{
		page(views.ProfilePath, members, showProfile),
		form(views.ProfilePath, members, saveProfile, showProfile),
		form(views.ProfilePath+"/passwort", members, changePassword, showProfile),
		form(views.ProfilePath+"/schluessel", members, createKey, showProfile),
		form(views.ProfilePath+"/schluessel/{id}/widerrufen", members, revokeKey(views.ProfilePath), showProfile),
	})
}

func showProfile(v *visit) error {
	if v.group.IsGroup {
		return showGroup(v)
	}
	keys, err := v.Accounts.Keys(v.user.ID)
	if err != nil {
		return err
	}
	groups, err := v.Accounts.GroupsOf(v.user.ID)
	if err != nil {
		return err
	}
	webhooks, err := v.Webhooks.Of(v.user.ID)
	if err != nil {
		return err
	}
	d := views.ProfileData{Groups: groups, Keys: keys, CounterURL: v.counterURL()}
	for _, w := range webhooks {
		if w.IsPhone() {
			d.Phones = append(d.Phones, w.Name)
		}
	}
	return v.render(views.Profile(v.page(), d))
}

func (v *visit) counterURL() string { return v.Site.Absolute(v.r, "/api/v1/ich/zaehler") }

func saveProfile(v *visit) error {
	if v.group.IsGroup {
		return saveGroupProfile(v)
	}
	profile := account.Profile{
		Email: v.value("email"), Zone: v.value("zeitzone"), Language: v.value("sprache"), Seen: v.seen(),
	}
	if err := v.Accounts.SetProfile(v.user.ID, profile); err != nil {
		return err
	}
	return v.done(views.ProfilePath, "form.saved")
}

func changePassword(v *visit) error {
	if err := v.confirmPasswordIn("bisher"); err != nil {
		return err
	}
	began := v.DB.Now()
	if err := v.Accounts.ChangePassword(v.user, v.value("passwort")); err != nil {
		return err
	}
	if err := v.signIn(v.user); err != nil {
		return err
	}
	if v.user.ProviderOnly {
		return v.doneWith(views.ProfilePath, v.withEndings(i18n.M("signin.password_set"), began))
	}
	return v.doneWith(views.ProfilePath, v.withEndings(i18n.M("profile.password_changed"), began))
}

func createKey(v *visit) error {
	key, err := v.Accounts.CreateKey(v.user.Name, v.owner(), v.value("name"), v.value("recht"))
	if err != nil {
		return err
	}
	return v.doneWith(views.ProfilePath, views.Flash{
		Message: i18n.M("profile.key_created"), SecretLabel: i18n.M("profile.key"), Secret: key,
	})
}

// revokeKey ends a key and leads back to the page that listed it.
func revokeKey(back string) handler {
	return func(v *visit) error {
		began := v.DB.Now()
		if err := v.Accounts.RevokeKey(v.actor(), v.id()); err != nil {
			return err
		}
		return v.doneWith(back, v.withEndings(i18n.M("profile.key_revoked"), began))
	}
}
