package harness

import (
	"os"
	"os/exec"
	"testing"

	"github.com/chromedp/chromedp"
)

// Provider is npm's oidc-provider, with one client.
type Provider struct {
	*Process
	// Settings make a server its client.
	Settings []string
}

// StartProvider starts a provider for the server at that public address.
func StartProvider(t testing.TB, public string) *Provider {
	t.Helper()
	if _, err := os.Stat(InRepo("e2e/node_modules/oidc-provider")); err != nil {
		t.Fatal("this test needs oidc-provider: npm ci --prefix e2e")
	}
	node, issuer := Program(t, "node", "apt-get install nodejs npm"), "http://"+FreeAddress(t)
	command := exec.Command(node, InRepo("e2e/harness/provider.mjs"), issuer, public+"/anmelden/anbieter/zurueck")
	p := &Provider{
		Process: Start(t, command),
		Settings: []string{
			"ZAEHLWERK_URL=" + public, "ZAEHLWERK_OIDC_ISSUER=" + issuer, "ZAEHLWERK_OIDC_NAME=Haustür",
			"ZAEHLWERK_OIDC_CLIENT_ID=zaehlwerk", "ZAEHLWERK_OIDC_CLIENT_SECRET=a secret+with/signs",
		},
	}
	p.WaitFor("is listening")
	return p
}

// SignInAtProvider fills in the pages of a [Provider] that the browser is on its way to.
func (b *Browser) SignInAtProvider(name string) {
	b.t.Helper()
	b.arriveAt(`[name=login]`)
	Eval[string](b, `document.querySelector("[name=login]").value = %s`, name)
	Eval[string](b, `document.querySelector("[name=password]").value = "any"`)
	b.Click("Sign-in")
	b.arriveAt(`[name=prompt][value=consent], #main`) // for another person, it first signs the last one out
	if Eval[bool](b, `document.querySelector("[name=prompt][value=consent]") !== null`) {
		b.Click("Continue")
	}
}

// arriveAt waits, through pages that lead on by themselves, for one that has such an element.
func (b *Browser) arriveAt(selector string) {
	b.t.Helper()
	check := `document.readyState === "complete" && document.querySelector("` + selector + `") !== null`
	Eventually(b.t, selector, func() bool {
		arrived, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](check))
		return err == nil && arrived // it fails between two pages
	})
}
