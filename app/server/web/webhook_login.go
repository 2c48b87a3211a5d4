package web

import (
	"crypto/rand"

	"zaehlwerk/app/webhook/receiver"
	"zaehlwerk/views"
)

// heldLogin is what was typed into a refused form's password fields, since no page may carry that.
type heldLogin struct {
	ticket string
	login  receiver.Login
}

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
	held, _ := v.logins.Get(v.session)
	switch {
	case held.ticket != ticket:
		return login, false
	case login.User == "" && held.login.Token != "":
		login.Token = held.login.Token
	default:
		login.Password = held.login.Password
	}
	return login, true
}

// holdLogin keeps a refused form's token or password, and returns its ticket or "".
func (v *visit) holdLogin() string {
	login, _ := v.typedLogin()
	if login.Token == "" && login.Password == "" {
		return ""
	}
	held := heldLogin{rand.Text(), login}
	v.logins.Put(v.session, held)
	return held.ticket
}
