package web

import (
	"zaehlwerk/app/base/fault"
	"zaehlwerk/views"
)

// confirmPassword has the visitor prove again who they are, so that a browser
// left open is not enough. Every such form asks through views' confirmedForm
// and passwordAgain, and is checked here.
func (v *visit) confirmPassword() error { return v.confirmPasswordIn("passwort") }

// confirmPasswordIn is confirmPassword for a field of another name.
func (v *visit) confirmPasswordIn(field string) error {
	if v.Provider.Confirmed(v.session) {
		return nil
	}
	if v.Provider.Knows(v.user) && v.given(field) == nil { // the form was shown while a confirmation held
		return fault.New(fault.Forbidden, "providerpage.unconfirmed", v.Provider.Name(), views.ConfirmationMinutes())
	}
	return v.Accounts.Confirm(v.Site.Caller(v.r), v.user, field, v.value(field))
}

func (v *visit) providerView() views.Provider {
	if !v.Provider.Enabled() {
		return views.Provider{}
	}
	return views.Provider{
		Name: v.Provider.Name(), Home: v.Site.Absolute(v.r, ""),
		Linked: v.Provider.Knows(v.user), Confirmed: v.Provider.Confirmed(v.session),
	}
}
