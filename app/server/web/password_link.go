package web

import (
	"zaehlwerk/app/household/account"
	"zaehlwerk/views"
)

func passwordLinkRoutes() []route {
	return []route{
		page("/passwort-vergessen", anyone, showForgotten),
		form("/passwort-vergessen", anyone, requestReset, showForgotten),
		page(account.LinkPage+"{token}", anyone, showSetPassword),
		form(account.LinkPage+"{token}", anyone, redeemLink, showSetPassword),
	}
}

func showForgotten(v *visit) error {
	return v.render(views.Forgotten(v.page(), v.Accounts.MailEnabled()))
}

func requestReset(v *visit) error {
	if err := v.Accounts.RequestReset(v.value("name")); err != nil {
		return err
	}
	p := v.page()
	return v.render(views.Message(p, p.T("signin.forgotten"), p.T("signin.link_sent")))
}

func showSetPassword(v *visit) error {
	user, err := v.Accounts.LinkOwner(v.param("token"))
	if err != nil {
		return err
	}
	return v.render(views.SetPassword(v.page(), v.param("token"), user))
}

func redeemLink(v *visit) error {
	user, err := v.Accounts.Redeem(v.param("token"), v.value("passwort"), v.value("zeitzone"))
	if err != nil {
		return err
	}
	if err := v.signIn(user); err != nil {
		return err
	}
	return v.done(views.OverviewPath, "signin.password_set")
}
