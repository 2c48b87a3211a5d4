package web

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"strings"

	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/provider"
	"zaehlwerk/app/server/site"
	"zaehlwerk/views"
)

func providerRoutes() []route {
	routes := []route{
		page(provider.SignInPath, anyone, leaveToSignIn),
		page(provider.ReturnPath, anyone, returnFromProvider),
		page(views.ConfirmPath, members, leaveToConfirm),
		form(account.LinkPage+"{token}"+views.ProviderStep, anyone, leaveToJoin, showSetPassword),
		form(views.LinkPath, members, leaveToLink, showProfile),
		form(views.UnlinkPath, members, unlink, showProfile),
	}
	for i := range routes {
		routes[i].handle = withProvider(routes[i].handle)
	}
	return routes
}

func withProvider(next handler) handler {
	return func(v *visit) error {
		if !v.Provider.Enabled() {
			return fault.ErrNotFound
		}
		return next(v)
	}
}

func leaveToSignIn(v *visit) error {
	errand := provider.Errand{Onward: v.onward(), Back: views.SignInFor(v.onward()), BrowserZone: v.value("zeitzone")}
	address, err := v.Provider.BeginSignIn(v.r.Context(), v.departing(), errand)
	if err != nil {
		return v.showFailedTrip(err, errand)
	}
	return v.leaveByLink(address)
}

func leaveToConfirm(v *visit) error {
	errand := provider.Errand{Onward: v.onward(), Back: v.onward()}
	address, err := v.Provider.BeginConfirm(v.r.Context(), v.departing(), errand)
	if err != nil {
		return v.showFailedTrip(err, errand)
	}
	return v.leaveByLink(address)
}

func leaveToJoin(v *visit) error {
	if err := v.checkPublicAddress(); err != nil {
		return err
	}
	token := v.param("token")
	errand := provider.Errand{
		Onward: views.OverviewPath, Back: account.LinkPage + token, BrowserZone: v.value("zeitzone"),
	}
	address, err := v.Provider.BeginJoin(v.r.Context(), v.departing(), errand, token)
	if err != nil {
		return err
	}
	return v.leaveByForm(address)
}

func leaveToLink(v *visit) error {
	if err := v.checkPublicAddress(); err != nil {
		return err
	}
	if err := v.confirmPassword(); err != nil {
		return err
	}
	errand := provider.Errand{Onward: views.ProfilePath, Back: views.ProfilePath}
	address, err := v.Provider.BeginLink(v.r.Context(), v.departing(), errand)
	if err != nil {
		return err
	}
	return v.leaveByForm(address)
}

func unlink(v *visit) error {
	if err := v.confirmPassword(); err != nil {
		return err
	}
	if err := v.Accounts.UnlinkIdentity(v.user); err != nil {
		return err
	}
	if err := v.signIn(v.user); err != nil {
		return err
	}
	return v.done(views.ProfilePath, "providerpage.unlinked")
}

func returnFromProvider(v *visit) error {
	result, err := v.Provider.Finish(v.r.Context(), v.visitor(), v.r.URL.Query())
	if err != nil {
		if result.Purpose == provider.SignIn && fault.Is(err, fault.Forbidden) {
			v.doubtProviderSession()
		}
		return v.showFailedTrip(err, result.Errand)
	}
	switch result.Purpose {
	case provider.SignIn, provider.Join:
		if err := v.startSession(result.User, v.publiclyEncrypted()); err != nil {
			return err
		}
		v.writeCookie(v.doubtName(), "", v.publiclyEncrypted(), -1)
	case provider.Link:
		return v.done(result.Errand.Onward, "providerpage.linked", v.Provider.Name())
	case provider.Confirm: // the form says so
	}
	return v.redirect(result.Errand.Onward)
}

func (v *visit) showFailedTrip(err error, errand provider.Errand) error {
	status, f := site.Refusal(v.w, v.r, v.Log, err)
	v.status = status
	return v.render(views.FailedTrip(v.page(), f.Message, cmp.Or(errand.Back, views.SignInPath)))
}

func (v *visit) leaveByLink(address string) error {
	v.w.Header().Set("Location", address)
	v.w.WriteHeader(http.StatusSeeOther)
	return nil
}

// leaveByForm goes by way of a page, since the content policy lets no form redirect to another site.
func (v *visit) leaveByForm(address string) error {
	v.w.Header().Set("Refresh", "0; url="+address)
	return v.render(views.Leaving(v.page(), address))
}

// checkPublicAddress refuses a form sent from another address than the one to
// which the provider leads back. There the browser would show no cookie.
func (v *visit) checkPublicAddress() error {
	if origin := v.r.Header.Get("Origin"); origin != "" && origin != v.Site.Origin() {
		return fault.New(fault.Conflict, "provider.other_address", v.Provider.Name(), v.Site.Absolute(v.r, ""))
	}
	return nil
}

// publiclyEncrypted is for the requests of a trip, which have no Origin to tell it by.
func (v *visit) publiclyEncrypted() bool { return strings.HasPrefix(v.Site.Origin(), "https://") }

// markName is the cookie by which a browser is known again when it comes back.
func (v *visit) markName() string { return v.cookieName(v.publiclyEncrypted()) + "_anbieter" }

func (v *visit) doubtName() string { return v.markName() + "_neu" }

// doubtProviderSession has this browser's next sign-in ask anew at the provider, whose own session
// outlives ours. It is a cookie, so that it holds for the Back button and for bookmarks too.
func (v *visit) doubtProviderSession() {
	if v.Provider.Enabled() {
		v.writeCookie(v.doubtName(), "1", v.publiclyEncrypted(), cookieLife)
	}
}

func (v *visit) visitor() provider.Visitor {
	visitor := provider.Visitor{From: v.Site.Caller(v.r), User: v.user, Session: v.session}
	if cookie, err := v.r.Cookie(v.markName()); err == nil {
		visitor.Mark = cookie.Value
	}
	visitor.MayBeAnother = len(v.r.CookiesNamed(v.doubtName())) > 0
	return visitor
}

// departing marks the visitor's browser. It keeps a mark that it has, as another tab may be on its way too.
func (v *visit) departing() provider.Visitor {
	visitor := v.visitor()
	fresh := rand.Text()
	if len(visitor.Mark) != len(fresh) {
		visitor.Mark = fresh
	}
	v.writeCookie(v.markName(), visitor.Mark, v.publiclyEncrypted(), int(provider.TripLife.Seconds()))
	return visitor
}
