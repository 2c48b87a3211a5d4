package provider_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/config"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/household/provider"
	"zaehlwerk/app/household/provider/providertest"
)

const (
	issuer  = "http://auth.lan:9000"
	home    = "http://zaehlwerk.lan:8420"
	confirm = "/profil/anbieter/bestaetigen?weiter=/werkbank/wartung"
)

type (
	behaviour = providertest.Behaviour
	claims    = providertest.Claims
)

// lab is a world with a provider, at which "anna-1" is signed in.
type lab struct {
	*World
	*providertest.Provider
	server *http.Server
}

func run(t *testing.T, test func(t *testing.T, l lab), configure ...func(*config.Flags)) {
	t.Helper()
	useProvider := func(f *config.Flags) {
		f.URL, f.OIDCIssuer, f.OIDCName = home, issuer, "Authelia"
		f.OIDCClientID, f.OIDCClientSecret = providertest.ClientID, providertest.ClientSecret
	}
	Run(t, func(t *testing.T, w *World) {
		p := providertest.New(issuer, home+provider.ReturnPath, w.Now)
		p.SignsIn("anna-1", "anna.m", "anna@example.org")
		test(t, lab{w, p, w.Net.Serve(issuer, p)})
	}, append([]func(*config.Flags){useProvider}, configure...)...)
}

func createUsers(f *config.Flags) { f.OIDCCreateUsers = "true" }

// open opens a whole address.
func open(b *Browser, address string) Response {
	elsewhere := *b
	elsewhere.Base = ""
	return elsewhere.Get(address)
}

// leave sends a form, and goes on to where its page leads.
func leave(b *Browser, path string, fields ...string) Response {
	page := b.Post(path, fields...).Want(http.StatusOK, "On to Authelia")
	return open(b, strings.TrimPrefix(page.Header.Get("Refresh"), "0; url="))
}

func (l lab) invite(name string, admin bool) account.Link {
	link, err := l.App.Accounts.Invite(audit.CommandLine, account.Draft{Name: name, Admin: admin})
	l.Check(err)
	return link
}

// join adds the admin anna, who has no password, and returns her browser.
func (l lab) join() *Browser {
	b := l.Browser()
	leave(b, l.invite("anna", true).Path+"/anbieter").Want(http.StatusOK, "Signed in as anna")
	return b
}

// held returns the address that the provider would send the browser back to.
func (l lab) held(start func() Response) *url.URL {
	l.Set(func(b *behaviour) { b.Hold = true })
	defer l.Set(func(b *behaviour) { b.Hold = false })
	address, err := url.Parse(start().Want(http.StatusOK).Body)
	l.Check(err)
	return address
}

func (l lab) heldSignIn(b *Browser) *url.URL {
	return l.held(func() Response { return b.Get(provider.SignInPath) })
}

func (l lab) named(name string) account.User {
	user, err := l.App.Accounts.Named(name)
	l.Check(err)
	return user
}

func (l lab) names() string {
	users, err := l.App.Accounts.List()
	l.Check(err)
	var names []string
	for _, user := range users {
		names = append(names, user.Name)
	}
	return strings.Join(names, " ")
}

func wantSignedOut(t *testing.T, b *Browser) {
	t.Helper()
	Equal(t, "the overview leads to", b.Get("/").URL, home+"/anmelden")
}
