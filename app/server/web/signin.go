package web

import (
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/account"
	"zaehlwerk/views"
)

func signInRoutes() []route {
	return append(providerRoutes(),
		page(views.SignInPath, anyone, showSignIn),
		form(views.SignInPath, anyone, signIn, showSignIn),
		form("/abmelden", anyone, signOut, showSignIn),
		page(account.SetupPage+"{token}", anyone, showSetup),
		form(account.SetupPage+"{token}", anyone, setUp, showSetup),
	)
}

func showSignIn(v *visit) error {
	if v.user.ID != 0 && v.refusal.Problem == "" {
		return v.redirect(v.onward())
	}
	empty, err := v.Accounts.Empty()
	if err != nil && !db.IsDamage(err) {
		return err
	}
	return v.render(views.SignIn(v.page(), v.onward(), empty))
}

func signIn(v *visit) error {
	user, err := v.Accounts.CheckPassword(v.Site.Caller(v.r), v.value("name"), v.value("passwort"))
	if err != nil {
		return err
	}
	if err := v.Accounts.AdoptZone(user, v.value("zeitzone")); err != nil {
		return err
	}
	if err := v.signIn(user); err != nil {
		return err
	}
	if user.Admin && v.DB.Damage() != nil {
		return v.redirect(views.UpkeepPath)
	}
	return v.redirect(v.onward())
}

func signOut(v *visit) error {
	if err := v.signOut(); err != nil {
		return err
	}
	v.doubtProviderSession()
	return v.redirect(views.SignInPath)
}

func showSetup(v *visit) error {
	if err := v.Accounts.CheckSetup(v.param("token")); err != nil {
		return err
	}
	if v.DB.Damage() != nil {
		return showDamage(v)
	}
	return v.render(views.Setup(v.page(), v.param("token")))
}

func setUp(v *visit) error {
	draft := account.Draft{Name: v.value("name"), Email: v.value("email")}
	user, err := v.Accounts.Setup(v.param("token"), draft, v.value("passwort"), v.value("zeitzone"))
	if err != nil {
		return err
	}
	if err := v.signIn(user); err != nil {
		return err
	}
	return v.redirect(views.OverviewPath)
}
