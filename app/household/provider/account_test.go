package provider_test

import (
	"net/http"
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/household/provider"
)

func TestWithoutTheSettingsNothingOfItShows(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		link, err := w.App.Accounts.Invite(audit.CommandLine, account.Draft{Name: "ben"})
		w.Check(err)
		stranger, anna := w.Browser(), w.Admin("anna").Browser()
		stranger.Get("/anmelden").Want(http.StatusOK).Lacks("/anbieter")
		stranger.Get(link.Path).Want(http.StatusOK).Lacks("/anbieter")
		for _, page := range []string{"/profil", "/werkbank/wartung"} {
			anna.Get(page).Want(http.StatusOK).Lacks("/anbieter")
		}
		for _, page := range []string{provider.SignInPath, provider.ReturnPath, confirm} {
			anna.Get(page).Want(http.StatusNotFound)
		}
		for _, form := range []string{link.Path + "/anbieter", "/profil/anbieter", "/profil/anbieter/trennen"} {
			anna.Post(form, "passwort", Password).Want(http.StatusNotFound)
		}
	})
}

func TestAnInvitationIsTakenUpOnceAndTheSubjectSignsInFromThenOn(t *testing.T) {
	run(t, func(t *testing.T, l lab) {
		link, b, rival := l.invite("anna", false), l.Browser(), l.Browser()
		l.SignsIn("eve-3", "eve", "")
		rivals := l.held(func() Response { return leave(rival, link.Path+"/anbieter") })
		l.SignsIn("anna-1", "anna.m", "")
		leave(b, link.Path+"/anbieter", "zeitzone", "Europe/Vienna").Want(http.StatusOK, "Signed in as anna")
		open(rival, rivals.String()).Want(http.StatusNotFound, "has been used")
		rival.Get(link.Path).Want(http.StatusNotFound)

		anna := l.named("anna")
		Equal(t, "identity", anna.Identity, account.Identity{Issuer: issuer, Subject: "anna-1", Name: "anna.m"})
		Equal(t, "zone", anna.ZoneName, "Europe/Vienna")
		Equal(t, "invited", anna.Invited, false)

		l.SignsIn("anna-1", "married", "new@example.org")
		l.Set(func(b *behaviour) { b.PostOnly = true })
		got := l.Browser().Get(provider.SignInPath+"?weiter=/profil").Want(http.StatusOK, "Signed in as anna")
		Equal(t, "page", got.URL, home+"/profil")
		Equal(t, "page", l.Browser().Get(provider.SignInPath+"?weiter=//evil.lan").URL, home+"/")
		l.Browser().Post("/anmelden", "name", "anna", "passwort", "").Want(http.StatusUnauthorized)
	})
}

func TestALinkThatResetsAPasswordTiesNoIdentity(t *testing.T) {
	run(t, func(_ *testing.T, l lab) {
		ben := l.User("ben")
		ben.Browser()
		link, err := l.App.Accounts.NewLink(audit.CommandLine, ben.User.ID)
		l.Check(err)
		l.Browser().Get(link.Path).Want(http.StatusOK).Lacks("Authelia")
		l.Browser().Post(link.Path + "/anbieter").Want(http.StatusNotFound)
	})
}

func TestAnAccountIsLinkedAndUnlinkedFromItsProfile(t *testing.T) {
	run(t, func(t *testing.T, l lab) {
		b := l.Admin("anna").Browser()
		b.Post("/profil/anbieter", "passwort", "a guess").Want(http.StatusUnprocessableEntity, "not your password")
		leave(b, "/profil/anbieter", "passwort", Password).Want(http.StatusOK, "linked to “anna.m” at Authelia")
		phone := l.Browser()
		phone.Get(provider.SignInPath).Want(http.StatusOK, "Signed in as anna")

		leave(l.User("ben").Browser(), "/profil/anbieter", "passwort", Password).
			Want(http.StatusConflict, "belongs to another account")
		l.SignsIn("eve-3", "eve", "")
		leave(b, "/profil/anbieter", "passwort", Password).Want(http.StatusConflict, "linked already")
		l.SignsIn("anna-1", "anna.m", "")

		b.Post("/profil/anbieter/trennen", "passwort", "a guess").Want(http.StatusUnprocessableEntity)
		b.Post("/profil/anbieter/trennen", "passwort", Password).Want(http.StatusOK, "link is removed")
		wantSignedOut(t, phone)
		phone.Get(provider.SignInPath).Want(http.StatusForbidden, "No account here")
		b.Get("/werkbank/protokoll").Want(http.StatusOK, "Linked to the sign-in provider", "Unlinked from")
	})
}

func TestOnlyAPasswordChangedOnTheProfileKeepsTheIdentity(t *testing.T) {
	run(t, func(t *testing.T, l lab) {
		anna := l.Admin("anna")
		byCommand := func() { l.Check(l.App.Accounts.ResetPassword(audit.CommandLine, anna.User, Password)) }
		byLink := func() {
			link, err := l.App.Accounts.NewLink(audit.CommandLine, anna.User.ID)
			l.Check(err)
			l.Browser().Get(link.Path).Want(http.StatusOK, "ends the link to the sign-in provider")
			l.Browser().Post(link.Path, "passwort", Password).Want(http.StatusOK)
		}
		for _, rescue := range []func(){byCommand, byLink} {
			b, intruder := anna.Browser(), l.Browser()
			leave(b, "/profil/anbieter", "passwort", Password).Want(http.StatusOK)
			b.Post("/profil/passwort", "bisher", Password, "passwort", Password).Want(http.StatusOK)
			intruder.Get(provider.SignInPath).Want(http.StatusOK, "Signed in as anna")
			rescue()
			wantSignedOut(t, intruder)
			intruder.Get(provider.SignInPath).Want(http.StatusForbidden, "No account here")
		}
	})
}

func TestALinkEndsOnlyInTheSessionThatBeganIt(t *testing.T) {
	run(t, func(t *testing.T, l lab) {
		victim, eve := l.Admin("anna").Browser(), l.User("eve").Browser()
		back := l.held(func() Response { return leave(eve, "/profil/anbieter", "passwort", Password) })
		l.heldSignIn(victim)
		open(victim, back.String()).Want(http.StatusForbidden, noTrip)
		eve.Post("/abmelden")
		open(eve, back.String()).Want(http.StatusForbidden, noTrip)
		Equal(t, "anna's identity", l.named("anna").Identity, account.Identity{})
		Equal(t, "eve's identity", l.named("eve").Identity, account.Identity{})
	})
}

func TestAFormAtAnotherAddressSaysWhichToUse(t *testing.T) {
	run(t, func(_ *testing.T, l lab) {
		l.Net.Name("nas.lan", "192.168.0.10")
		b := l.Browser()
		b.Base = "http://nas.lan:8420"
		b.Post(l.invite("anna", true).Path+"/anbieter").Want(http.StatusConflict, "leads back only to "+home)
	})
}

func TestNeitherNameNorAddressOpensAnAccount(t *testing.T) {
	try := func(t *testing.T, l lab, status int, cause string) {
		l.join()
		_, err := l.App.Accounts.Invite(audit.CommandLine, account.Draft{Name: "ben", Email: "ben@example.org"})
		l.Check(err)
		for _, eve := range [][2]string{{"anna", ""}, {" BEN", ""}, {"eve", "Ben@Example.org"}} {
			l.SignsIn("ANNA-1", eve[0], eve[1])
			b := l.Browser()
			b.Get(provider.SignInPath).Want(status, cause)
			wantSignedOut(t, b)
		}
		Equal(t, "accounts", l.names(), "anna ben")
	}
	run(t, func(t *testing.T, l lab) { try(t, l, http.StatusForbidden, "No account here") })
	run(t, func(t *testing.T, l lab) { try(t, l, http.StatusConflict, "exists already") }, createUsers)
}

func TestAnUnknownIdentityGetsAnAccountWhereThatIsAllowed(t *testing.T) {
	run(t, func(t *testing.T, l lab) {
		l.Browser().Get(provider.SignInPath).Want(http.StatusConflict, "There is no account yet")
		admin := l.Admin("root")
		admin.Do("PUT werkbank/wartung", `{"aktiv":true}`).Want(http.StatusOK)
		l.Browser().Get(provider.SignInPath).Want(http.StatusServiceUnavailable, "maintenance")
		admin.Do("PUT werkbank/wartung", `{"aktiv":false}`).Want(http.StatusOK)

		for range 2 {
			l.Browser().Get(provider.SignInPath+"?zeitzone=Europe/Zurich").Want(http.StatusOK, "Signed in as anna.m")
		}
		anna := l.named("anna.m")
		Equal(t, "admin", anna.Admin, false)
		Equal(t, "address", anna.Email, "anna@example.org")
		Equal(t, "zone", anna.ZoneName, "Europe/Zurich")

		signIn := func(person claims) Response {
			l.Set(func(b *behaviour) { b.Person = person })
			return l.Browser().Get(provider.SignInPath)
		}
		signIn(claims{"sub": "2", "username": "ben", "email": "no address"}).Want(http.StatusOK)
		signIn(claims{"sub": "3", "email": "cem@example.org"}).Want(http.StatusOK)
		signIn(claims{"sub": "4"}).Want(http.StatusForbidden, "gives no name")
		signIn(claims{"sub": "5", "name": ":cli"}).Want(http.StatusUnprocessableEntity, "No account can be made")
		Equal(t, "accounts", l.names(), "anna.m ben cem root")
	}, createUsers)
}

func TestTheSameSubjectAtAnotherProviderIsSomeoneElse(t *testing.T) {
	run(t, func(t *testing.T, l lab) {
		b := l.Admin("anna").Browser()
		leave(b, "/profil/anbieter", "passwort", Password).Want(http.StatusOK)
		l.Flags.OIDCIssuer += "/"
		l.Set(func(b *behaviour) { b.Issuer += "/" })
		l.Restart()
		l.Browser().Get(provider.SignInPath).Want(http.StatusForbidden, "No account here")
		leave(b, "/profil/anbieter", "passwort", Password).Want(http.StatusOK, "is linked to Authelia")
		Equal(t, "issuer", l.named("anna").Identity.Issuer, issuer+"/")
	})
}

func TestAnAdminWithoutAPasswordCountsAndDeletionFreesTheIdentity(t *testing.T) {
	run(t, func(_ *testing.T, l lab) {
		l.join()
		ben := l.Admin("ben")
		ben.Browser()
		l.Check(l.App.Accounts.SetAdmin(audit.CommandLine, ben.User.ID, false))
		l.Check(l.App.Accounts.SetAdmin(audit.CommandLine, ben.User.ID, true))
		l.Check(l.App.Accounts.Delete(audit.CommandLine, l.named("anna").ID))
		l.Browser().Get(provider.SignInPath).Want(http.StatusForbidden, "No account here")
		l.join()
	})
}
