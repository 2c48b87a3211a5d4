package provider_test

import (
	"net/http"
	"testing"

	"zaehlwerk/app/config"
	"zaehlwerk/app/household/provider"
	"zaehlwerk/app/household/provider/providertest"
)

func TestDiscoveryMayLieBehindARedirectOnItsOrigin(t *testing.T) {
	run(t, func(_ *testing.T, l lab) {
		l.join()
		twin := providertest.New(issuer, home+provider.ReturnPath, l.Now)
		l.Set(func(b *behaviour) {
			b.Instead = map[string]http.HandlerFunc{
				discovery:                redirecting("/index.php" + discovery),
				"/index.php" + discovery: http.StripPrefix("/index.php", twin).ServeHTTP,
			}
		})
		l.Browser().Get(provider.SignInPath).Want(http.StatusOK, "Signed in as anna")

		l.Set(instead(discovery, redirecting(discovery)))
		l.Browser().Get(provider.SignInPath).Want(http.StatusServiceUnavailable, "does not answer as expected")
	})
}

func TestASecretWithSignsPassesWhereBasicIsNotUnescaped(t *testing.T) {
	run(t, func(_ *testing.T, l lab) {
		l.Set(func(b *behaviour) { b.RawBasic = true })
		l.join()
	})
}

func TestASecretThatKeptItsQuotesIsNamed(t *testing.T) {
	run(t, func(_ *testing.T, l lab) {
		l.Browser().Get(provider.SignInPath).Want(http.StatusForbidden, "It stands in quotes")
	}, func(f *config.Flags) { f.OIDCClientSecret = `"` + providertest.ClientSecret + `"` })
}

func TestAfterAWrongIdentityTheProviderAsksAnew(t *testing.T) {
	run(t, func(_ *testing.T, l lab) {
		l.join()
		l.SignsIn("guest-7", "oma", "")
		l.Set(func(b *behaviour) { b.Next = claims{"sub": "anna-1"} })
		tablet := l.Browser()
		tablet.Get(provider.SignInPath).Want(http.StatusForbidden, "“oma” is signed in at Authelia")
		tablet.Get(provider.SignInPath).Want(http.StatusOK, "Signed in as anna")
	})
}

func TestAfterSigningOutTheProviderAsksAnew(t *testing.T) {
	run(t, func(_ *testing.T, l lab) {
		l.SignsIn("ben-2", "ben", "")
		leave(l.Browser(), l.invite("ben", false).Path+"/anbieter").Want(http.StatusOK)
		l.SignsIn("anna-1", "anna.m", "")
		tablet := l.join()
		tablet.Post("/abmelden")

		l.Set(func(b *behaviour) { b.IgnoresPrompt = true })
		tablet.Get(provider.SignInPath).Want(http.StatusForbidden, "“anna.m” is still signed in")
		wantSignedOut(t, tablet)

		l.Set(func(b *behaviour) { b.IgnoresPrompt, b.Next = false, claims{"sub": "ben-2"} })
		back := l.heldSignIn(tablet).String()
		open(tablet, back).Want(http.StatusOK, "Signed in as ben")
		open(tablet, back).Want(http.StatusForbidden, "You are still signed in as ben")
	})
}
