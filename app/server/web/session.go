package web

import (
	"cmp"
	"net"
	"net/http"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/server/site"
)

// cookieLife is the longest that browsers allow. The session ends on the server.
const cookieLife = 400 * 24 * 60 * 60

// cookieName differs by port, since cookies do not, and by encryption, since a
// Secure cookie would keep plain http from setting one of the same name.
func (v *visit) cookieName(secure bool) string {
	name := "zaehlwerk"
	if _, port, err := net.SplitHostPort(v.r.Host); err == nil {
		name += "_" + port
	}
	if secure {
		return "__Secure-" + name
	}
	return name
}

func (v *visit) setCookie(secure bool, token string, life int) {
	v.writeCookie(v.cookieName(secure), token, secure, life)
}

func (v *visit) writeCookie(name, value string, secure bool, life int) {
	http.SetCookie(v.w, &http.Cookie{ //nolint:gosec // Secure would end signing in on plain http
		Name: name, Value: value, Path: cmp.Or(v.Site.Path(""), "/"), MaxAge: life,
		Secure: secure, HttpOnly: true, SameSite: http.SameSiteLaxMode,
	})
}

func (v *visit) sessionCookies() []*http.Cookie {
	return append(v.r.CookiesNamed(v.cookieName(true)), v.r.CookiesNamed(v.cookieName(false))...)
}

// identify finds out who is visiting, and whether maintenance is on.
func (v *visit) identify() error {
	for _, cookie := range v.sessionCookies() {
		if user, err := v.Accounts.Session(cookie.Value); err == nil {
			v.user, v.session = user, cookie.Value
			break
		} else if !fault.Is(err, fault.Unauthenticated) {
			return err
		}
	}
	since, err := v.Maintenance.Since()
	v.inMaintenance = !since.IsZero()
	if db.IsDamage(err) { // the way to a restore must stay open
		return nil
	}
	return err
}

func (v *visit) signIn(user account.User) error { return v.startSession(user, site.Encrypted(v.r)) }

func (v *visit) startSession(user account.User, secure bool) error {
	if err := v.Webhooks.BrowserChangesHands(v.browser(), user.ID); err != nil {
		return err
	}
	token, err := v.Accounts.StartSession(user, v.browserLanguage())
	if err != nil {
		return err
	}
	v.session = token
	v.setCookie(secure, token, cookieLife)
	return nil
}

// signOut ends every session that the browser showed, or the next would take over.
func (v *visit) signOut() error {
	if err := v.Webhooks.BrowserChangesHands(v.browser(), 0); err != nil {
		return err
	}
	if v.browser() != "" { // without its cookie, the browser drops its subscription too
		v.setBrowser("", -1)
	}
	for _, cookie := range v.sessionCookies() {
		if err := v.Accounts.EndSession(cookie.Value); err != nil {
			return err
		}
		v.setCookie(cookie.Name == v.cookieName(true), "", -1)
	}
	return nil
}
