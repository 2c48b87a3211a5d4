package web

import (
	"zaehlwerk/app/webhook/receiver"
	"zaehlwerk/views"
)

// typedLogin is the form's login, with the token or password of its earlier try.
// whole is false if that is no longer held.
func (v *visit) typedLogin() (login receiver.Login, whole bool) {
	login = receiver.Login{
		Token: v.value("zugang.token"), User: v.value("zugang.benutzer"), Password: v.value("zugang.passwort"),
	}
	ticket := v.value(views.HeldLoginField)
	if ticket == "" || login.Token != "" || login.Password != "" {
		return login, true
	}
	if v.ticked("ohneZugang") {
		return receiver.Login{}, true
	}
	held, found := v.logins.Redeem(v.session, ticket)
	switch {
	case !found:
		return login, false
	case login.User == "" && held.Token != "":
		login.Token = held.Token
	default:
		login.Password = held.Password
	}
	return login, true
}

// holdLogin keeps a refused form's token or password, and returns its ticket or "".
func (v *visit) holdLogin() string {
	login, _ := v.typedLogin()
	if login.Token == "" && login.Password == "" {
		return ""
	}
	return v.logins.Issue(v.session, login)
}
