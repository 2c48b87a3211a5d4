//go:build e2e

package e2e

import (
	"slices"
	"testing"

	"zaehlwerk/e2e/harness"
)

// serveWithProvider starts a server below a sub-path, which may be empty, and its provider.
func serveWithProvider(t *testing.T, subPath string, settings ...string) (*harness.Server, *harness.Provider) {
	server := harness.Serve(t)
	server.Site += subPath
	provider := harness.StartProvider(t, server.Site)
	restartWith(t, server, slices.Concat(provider.Settings, settings)...)
	return server, provider
}

func restartWith(t *testing.T, server *harness.Server, settings ...string) {
	harness.Check(t, server.Stop())
	server.Env = append(server.Env, settings...)
	server.Start()
}

func TestAnInvitedAdminGetsByWithoutAPassword(t *testing.T) {
	t.Parallel()
	const passphrase = "grüne Gießkanne im Flur"
	server, provider := serveWithProvider(t, "/zaehlwerk")
	b := harness.NewBrowser(t, "de")
	b.Open(server.Run("", "user", "add", "anna", "--admin"))
	b.Inspect("provider-invitation")
	b.Click("Mit Haustür anmelden")
	b.SignInAtProvider("anna.m")
	b.See("Angemeldet als anna")

	b.Open(server.Site + "/werkbank/wartung")
	b.Click("Sicherung herunterladen")
	b.Inspect("provider-unconfirmed")
	b.Click("Mit Haustür bestätigen")
	b.SignInAtProvider("anna.m")
	b.Fill("Neue Passphrase", passphrase)
	b.Fill("Passphrase wiederholen", passphrase)
	b.Inspect("provider-confirmed")
	file := b.Download("Herunterladen")
	b.Await("bei deinen Downloads")

	restartWith(t, server) // the confirmation ends with the process
	b.Open(server.Site + "/werkbank/wartung")
	b.Click("Sicherung hochladen")
	b.Fill("Passphrase oder Schlüssel", passphrase)
	b.Upload("Datei", file)
	b.Click("Prüfen")
	b.Inspect("provider-restore")
	b.Click("Mit Haustür bestätigen")
	b.SignInAtProvider("anna.m")
	b.Click("Sicherung einspielen")
	b.See("Die Sicherung ist eingespielt")

	b.Open(server.Site + "/profil")
	b.Inspect("provider-sign-in")
	b.Click("Mit Haustür anmelden")
	b.Click("Anmeldung über Haustür")
	b.See("mit „anna.m“ bei Haustür verknüpft")
	b.Click("Passwort festlegen")
	b.Inspect("provider-profile-linked")

	provider.Kill()
	b.Click("Abmelden")
	b.Click("Mit Haustür anmelden")
	b.See("Haustür antwortet nicht")
	b.Inspect("provider-down")
	server.Run(harness.Password, "user", "password", "anna", "--password-stdin")
	b.SignIn(server, "anna")
	b.See("Angemeldet als anna")
}

func TestAnAccountIsLinkedFromItsProfileWithoutScripts(t *testing.T) {
	t.Parallel()
	server, _ := serveWithProvider(t, "")
	server.AddUser("ben", true)
	b := harness.NewBrowser(t, "en")
	b.Resize(1280)
	b.WithoutScripts()
	b.Open(server.Site)
	b.Click("Sign in with Haustür")
	b.SignInAtProvider("ben")
	b.See("No account here belongs to this sign-in")

	b.SignIn(server, "ben")
	b.Open(server.Site + "/profil")
	b.Click("Sign-in through Haustür")
	b.Fill("Your password", harness.Password)
	b.Screenshot("provider-profile-desktop")
	b.Click("Link to Haustür")
	b.SignInAtProvider("ben")
	b.See("Your account is linked to Haustür")
	b.Click("Sign out")
	b.Click("Sign in with Haustür")
	b.SignInAtProvider("ben")
	b.See("Signed in as ben")

	b.Open(server.Site + "/profil")
	b.Click("Sign-in through Haustür")
	b.Screenshot("provider-unlink-desktop")
	b.Click("Confirm with Haustür instead")
	b.SignInAtProvider("ben")
	b.Click("Unlink")
	b.See("The link is removed")
}

func TestANewAccountIsMadeOnceTheSettingsAreRight(t *testing.T) {
	t.Parallel()
	server, provider := serveWithProvider(t, "/zw", "ZAEHLWERK_OIDC_CREATE_USERS=true")
	server.AddUser("anna", true)
	b := harness.NewBrowser(t, "de")
	tryWith := func(setting ...string) {
		restartWith(t, server, slices.Concat(provider.Settings, setting)...)
		b.Open(server.Site + "/anmelden")
		b.Click("Mit Haustür anmelden")
	}
	issuer := provider.Settings[1]
	tryWith(issuer + "/")
	b.See("Schrägstrich am Ende")
	restartWith(t, server, issuer, "ZAEHLWERK_URL="+server.Site+"/moved")
	b.Open(server.Site + "/moved/anmelden/anbieter")
	b.See("genau diese Redirect-URI ein: " + server.Site + "/moved/anmelden/anbieter/zurueck")
	b.Inspect("provider-unknown-redirect")
	tryWith("ZAEHLWERK_OIDC_CLIENT_SECRET=falsch")
	b.SignInAtProvider("cem")
	b.See("lehnt das Client-Secret ab")

	tryWith()
	b.SignInAtProvider("cem")
	b.See("Angemeldet als cem")
	b.Open(server.Site + "/profil")
	if zone := harness.Eval[string](b, `field("Zeitzone").value`); zone != "Europe/Vienna" {
		t.Errorf("the new account has the zone %q, want the browser's", zone)
	}
	b.Open(server.Site + "/werkbank/benutzer")
	b.See("Das dürfen nur Admins")
}

func TestAFamilySharesATablet(t *testing.T) {
	t.Parallel()
	server, _ := serveWithProvider(t, "")
	tablet := harness.NewBrowser(t, "en")
	tablet.Open(server.Run("", "user", "add", "anna", "--admin"))
	tablet.Click("Sign in with Haustür")
	tablet.SignInAtProvider("anna.m")
	tablet.Open(server.Site + "/profil")
	tablet.Click("Sign out")

	tablet.Click("Sign in with Haustür")
	tablet.SignInAtProvider("oma")
	tablet.Await("“oma” is signed in at Haustür")
	tablet.Inspect("provider-wrong-identity")
	tablet.Open(server.Site + "/anmelden") // as a bookmark would
	tablet.Click("Sign in with Haustür")
	tablet.SignInAtProvider("anna.m")
	tablet.Await("Signed in as anna")
}
