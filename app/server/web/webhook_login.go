package web

import (
	"crypto/rand"
	"sync"
	"time"

	"zaehlwerk/app/webhook/receiver"
	"zaehlwerk/views"
)

// loginLife is how long a refused form may take to be put right.
const loginLife = time.Hour

// heldLogins keep what was typed into a refused form's password fields, since
// no page may carry that. A session has one at a time.
type heldLogins struct{ bySession sync.Map }

type heldLogin struct {
	ticket string
	login  receiver.Login
}

func (h *heldLogins) hold(session string, login receiver.Login) (ticket string) {
	held := heldLogin{rand.Text(), login}
	h.bySession.Store(session, held)
	time.AfterFunc(loginLife, func() { h.bySession.CompareAndDelete(session, held) })
	return held.ticket
}

func (h *heldLogins) find(session, ticket string) (receiver.Login, bool) {
	value, _ := h.bySession.Load(session)
	held, found := value.(heldLogin)
	return held.login, found && held.ticket == ticket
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
	held, whole := v.logins.find(v.session, ticket)
	switch {
	case !whole:
	case login.User == "" && held.Token != "":
		login.Token = held.Token
	default:
		login.Password = held.Password
	}
	return login, whole
}

// holdLogin keeps a refused form's token or password, and returns its ticket or "".
func (v *visit) holdLogin() string {
	login, _ := v.typedLogin()
	if login.Token == "" && login.Password == "" {
		return ""
	}
	return v.logins.hold(v.session, login)
}
