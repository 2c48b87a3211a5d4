package web

// confirmPassword has the visitor prove again who they are, so that a browser
// left open is not enough. Every such form asks through views' passwordAgain,
// and is checked here.
func (v *visit) confirmPassword() error {
	return v.Accounts.Confirm(v.Site.Caller(v.r), v.user, "passwort", v.value("passwort"))
}
