package provider_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/config"
	"zaehlwerk/app/household/provider"
	"zaehlwerk/app/household/provider/providertest"
)

const (
	discovery = "/.well-known/openid-configuration"

	noTrip   = "has expired, has been used, or was begun in another browser"
	foreign  = "does not belong to this sign-in"
	badToken = "not validly signed, or meant for another issuer or client"
)

func token(c claims) func(*behaviour) { return func(b *behaviour) { b.Token = c } }

func replying(name string, values ...string) func(*behaviour) {
	return func(b *behaviour) { b.Reply = url.Values{name: values} }
}

func instead(path string, handler http.HandlerFunc) func(*behaviour) {
	return func(b *behaviour) { b.Instead = map[string]http.HandlerFunc{path: handler} }
}

func saying(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

func redirecting(to string) http.HandlerFunc {
	return http.RedirectHandler(to, http.StatusFound).ServeHTTP
}

func hanging(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	_ = http.NewResponseController(w).Flush()
	<-r.Context().Done()
}

type refusal struct {
	lie   func(*behaviour)
	cause string
}

var refusals = map[string]refusal{
	"no state":       {replying("state"), noTrip},
	"empty state":    {replying("state", ""), noTrip},
	"made-up state":  {replying("state", "ABCDEFGH"), noTrip},
	"no code":        {replying("code"), foreign},
	"made-up code":   {replying("code", "ABCDEFGH"), "expired or used already"},
	"reply's issuer": {replying("iss", "http://other.lan"), foreign},
	"cancelled":      {replying("error", "access_denied"), "cancelled or not allowed"},
	"scope":          {replying("error", "invalid_scope"), "change ZAEHLWERK_OIDC_SCOPES"},
	"other error":    {replying("error", "<b>"), "reports the error “&lt;b&gt;”"},

	"wrong nonce":      {token(claims{"nonce": "other"}), foreign},
	"no nonce":         {token(claims{"nonce": nil}), foreign},
	"no subject":       {token(claims{"sub": nil}), foreign},
	"another issuer":   {token(claims{"iss": "http://other.lan"}), badToken},
	"another audience": {token(claims{"aud": "paperless"}), badToken},
	"another party":    {token(claims{"aud": []string{"dms", providertest.ClientID}, "azp": "dms"}), foreign},
	"no expiry":        {token(claims{"exp": nil}), badToken},
	"expired":          {token(claims{"exp": Epoch.Unix() - 1}), "has expired"},
	"not yet valid":    {token(claims{"nbf": Epoch.AddDate(0, 0, 1).Unix()}), "not valid yet"},
	"forged":           {func(b *behaviour) { b.ForgesSignature = true }, badToken},
	"userinfo's sub":   {func(b *behaviour) { b.UserInfo = claims{"sub": "ben-2"} }, foreign},

	"clock behind": {func(b *behaviour) { b.Ahead = -time.Hour }, "differ by about 60 min. Have an admin set both"},
	"clock ahead":  {func(b *behaviour) { b.Ahead = 20 * time.Minute }, "differ by about 20 min"},
	"final slash": {
		func(b *behaviour) { b.Issuer += "/" },
		"final slash. Have an admin set ZAEHLWERK_OIDC_ISSUER to exactly “" + issuer + "/”",
	},
	"issuer elsewhere": {func(b *behaviour) { b.Issuer = "https://a.lan" }, "names “https://a.lan” as its issuer"},
	"unknown redirect": {
		func(b *behaviour) { b.Redirect = home }, "for the client “zaehlwerk”: " + home + provider.ReturnPath,
	},
	"own error page": {instead("/authorize", redirecting("/consent?error=invalid_request")), "redirect URI"},
	"a web page":     {instead(discovery, saying("<html>")), "No OpenID Connect provider answers"},
	"a script to go to": {
		instead(discovery, saying(`{"issuer":"`+issuer+`","authorization_endpoint":"javascript://a/%0aalert(1)"}`)),
		"No OpenID Connect provider answers",
	},
}

// refuse has a stranger's browser try each case, in one world.
func refuse(t *testing.T, status int, cases map[string]refusal) {
	run(t, func(t *testing.T, l lab) {
		l.join()
		var honest behaviour
		l.Set(func(b *behaviour) { honest = *b })
		for name, c := range cases {
			l.Sleep(time.Minute)
			l.Set(c.lie)
			b := l.Browser()
			got := b.Get(provider.SignInPath)
			if got.Status != status || !strings.Contains(got.Body, c.cause) {
				t.Errorf("%s: got status %d, want %d and %q: %s", name, got.Status, status, c.cause, got.Body)
			}
			wantSignedOut(t, b)
			l.Set(func(b *behaviour) { *b = honest })
		}
		l.Browser().Get(provider.SignInPath).Want(http.StatusOK, "Signed in as anna")
	})
}

func TestAWrongAnswerSignsNobodyInAndNamesItsCause(t *testing.T) {
	refuse(t, http.StatusForbidden, refusals)
}

func TestEveryReplyHasATimeAndASizeLimitAndLeadsNowhereElse(t *testing.T) {
	cases := map[string]refusal{}
	for _, path := range []string{discovery, "/token", "/keys", "/userinfo"} {
		cases["slow "+path] = refusal{instead(path, hanging), "no reply came within 10 s"}
		cases["large "+path] = refusal{instead(path, saying(strings.Repeat(" ", 300<<10))), "larger than 256 KB"}
		cases["moved "+path] = refusal{instead(path, redirecting("http://other.lan/elsewhere")), "redirects to"}
		cases["gone "+path] = refusal{instead(path, http.NotFound), "HTTP 404"}
	}
	for _, path := range []string{"/token", "/userinfo"} { // these carry a secret
		cases["moved nearby "+path] = refusal{instead(path, redirecting("/elsewhere")), "redirects to another page"}
	}
	refuse(t, http.StatusServiceUnavailable, cases)
}

func TestAReplyServesOnlyTheBrowserThatAskedAndOnlyOnce(t *testing.T) {
	run(t, func(t *testing.T, l lab) {
		l.join()
		own, stranger := l.Browser(), l.Browser()
		back := l.heldSignIn(own)
		open(stranger, back.String()).Want(http.StatusForbidden, noTrip)
		strangers := l.heldSignIn(stranger)
		open(stranger, back.String()).Want(http.StatusForbidden, noTrip)

		otherTab := l.heldSignIn(own)
		open(own, back.String()).Want(http.StatusOK, "Signed in as anna")
		own.Post("/abmelden")
		open(own, back.String()).Want(http.StatusForbidden, noTrip)

		withCode := func(reply, codeOf *url.URL) string {
			query := url.Values{"state": reply.Query()["state"], "code": codeOf.Query()["code"]}
			return home + provider.ReturnPath + "?" + query.Encode()
		}
		open(own, withCode(l.heldSignIn(own), back)).Want(http.StatusForbidden, "used already")
		open(stranger, withCode(strangers, otherTab)).Want(http.StatusForbidden, "used already") // PKCE
		wantSignedOut(t, own)
		wantSignedOut(t, stranger)

		late := l.heldSignIn(own)
		l.Sleep(provider.TripLife)
		open(own, late.String()).Want(http.StatusForbidden, noTrip)
	})
}

func TestAWrongClientSecretIsNamedAndNeverShown(t *testing.T) {
	const secret = "not the secret"
	run(t, func(t *testing.T, l lab) {
		l.Browser().Get(provider.SignInPath).
			Want(http.StatusForbidden, "check ZAEHLWERK_OIDC_CLIENT_SECRET").Lacks(secret)
		Equal(t, "exchanges", l.Exchanges(), 2) // by Basic, and in the form
		Equal(t, "warnings", strings.Count(l.Log(), "refuses the client secret"), 1)
		Equal(t, "secrets in the log", strings.Count(l.Log(), secret), 0)
	}, func(f *config.Flags) { f.OIDCClientSecret = secret })
}

func TestAProviderThatIsDownStopsNothingElse(t *testing.T) {
	run(t, func(_ *testing.T, l lab) {
		anna, receiver, _ := l.MoveIn()
		l.Check(l.server.Close())
		l.Restart()
		l.Browser().Get(provider.SignInPath).
			Want(http.StatusServiceUnavailable, "auth.lan refused the connection", "use your password")
		b := anna.Browser()
		anna.Push(3)
		l.Sleep(time.Minute)
		receiver.One()

		l.Net.Serve(issuer, l.Provider)
		leave(b, "/profil/anbieter", "passwort", Password).Want(http.StatusOK, "is linked to Authelia")
	})
}

func TestPlainHTTPStaysInTheHomeNetwork(t *testing.T) {
	run(t, func(t *testing.T, l lab) {
		l.Net.Name("auth.lan", "203.0.113.7")
		l.Browser().Get(provider.SignInPath).Want(http.StatusServiceUnavailable, "outside the home network")
		Equal(t, "connections", len(l.Net.Dialled()), 0)
	})
}

func TestAStrangerCannotFloodTheProvider(t *testing.T) {
	run(t, func(_ *testing.T, l lab) {
		b := l.Browser()
		for range 30 {
			l.heldSignIn(b)
		}
		b.Get(provider.SignInPath).Want(http.StatusTooManyRequests, "Wait a minute")
		l.Sleep(time.Minute)
		l.heldSignIn(b)
	})
}

func TestBehindHTTPSBothCookiesAreSecureWhateverTheProxySays(t *testing.T) {
	run(t, func(t *testing.T, l lab) {
		l.Admin("root")
		l.Set(func(b *behaviour) { b.Redirect, b.Hold = "https://zaehlwerk.lan"+provider.ReturnPath, true })
		// This is the proxy's plain request, which says nothing of https.
		forward := func(address string, cookies ...*http.Cookie) (location string, cookie *http.Cookie) {
			plain := strings.Replace(address, "https://zaehlwerk.lan", home, 1)
			request := httptest.NewRequest(http.MethodGet, plain, nil)
			for _, cookie := range cookies {
				request.AddCookie(cookie)
			}
			response, err := l.Net.Transport().RoundTrip(request)
			l.Check(err)
			l.Check(response.Body.Close())
			return response.Header.Get("Location"), response.Cookies()[0]
		}
		location, mark := forward(home + provider.SignInPath)
		_, session := forward(open(l.Browser(), location).Body, mark)
		type flags struct{ secure, httpOnly bool }
		for _, cookie := range []*http.Cookie{mark, session} {
			Equal(t, cookie.Name, flags{cookie.Secure, cookie.HttpOnly}, flags{secure: true, httpOnly: true})
		}
	}, createUsers, func(f *config.Flags) { f.URL = "https://zaehlwerk.lan" })
}
