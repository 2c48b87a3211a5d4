package provider_test

import (
	"archive/zip"
	"encoding/json"
	"io/fs"
	"net/http"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/household/audit"
	"zaehlwerk/app/household/provider"
)

const (
	exportAll   = "/werkbank/wartung/export"
	unconfirmed = "First confirm with Authelia"
)

func TestAFreshSignInStandsInForThePasswordInOneSessionForAWhile(t *testing.T) {
	run(t, func(_ *testing.T, l lab) {
		b, phone := l.join(), l.Browser()
		phone.Get(provider.SignInPath).Want(http.StatusOK)
		b.Get("/werkbank/wartung").Want(http.StatusOK, "Confirm with Authelia").Lacks(`name="passwort"`)
		b.Post(exportAll).Want(http.StatusForbidden, unconfirmed)
		b.Post(exportAll, "passwort", "").Want(http.StatusUnprocessableEntity)

		b.Get(confirm).Want(http.StatusOK, "Confirmed with Authelia").Lacks(`name="passwort"`)
		l.Sleep(provider.ConfirmationLife - time.Second)
		b.Post(exportAll).Want(http.StatusOK)
		phone.Post(exportAll).Want(http.StatusForbidden, unconfirmed)
		l.Sleep(time.Second)
		b.Post(exportAll).Want(http.StatusForbidden, unconfirmed)
	})
}

func TestOnlyTheOwnersFreshSignInConfirms(t *testing.T) {
	run(t, func(_ *testing.T, l lab) {
		b := l.join()
		for _, lie := range []claims{{"auth_time": nil}, {"auth_time": l.Now().Add(-time.Minute).Unix()}} {
			l.Set(token(lie))
			b.Get(confirm).Want(http.StatusForbidden, "does not confirm a fresh sign-in")
		}
		l.Set(token(nil))
		l.SignsIn("eve-3", "anna.m", "anna@example.org")
		b.Get(confirm).Want(http.StatusForbidden, "not the sign-in that is linked")
		b.Post(exportAll).Want(http.StatusForbidden, unconfirmed)
		l.Admin("ben").Browser().Get(confirm).Want(http.StatusNotFound)

		l.SignsIn("anna-1", "", "")
		l.Set(func(b *behaviour) { b.Ahead = -3 * time.Minute })
		b.Get(confirm).Want(http.StatusOK, "Confirmed with Authelia")
	})
}

func TestAnAccountKeepsAWayIn(t *testing.T) {
	run(t, func(_ *testing.T, l lab) {
		b := l.join()
		b.Post("/profil/passwort", "passwort", Password).Want(http.StatusForbidden, unconfirmed)
		b.Get(confirm)
		b.Post("/profil/anbieter/trennen").Want(http.StatusConflict, "Set a password first")
		b.Post("/profil/passwort", "passwort", Password).Want(http.StatusOK, "Your password is saved")
		b.Post("/profil/anbieter/trennen", "passwort", Password).Want(http.StatusOK, "link is removed")
	})
}

func TestAMailboxDoesNotGetRoundTheProviderButAnAdminsLinkDoes(t *testing.T) {
	run(t, func(_ *testing.T, l lab) {
		mailbox := l.Mailbox()
		l.join().Post("/profil", "email", "anna@example.org").Want(http.StatusOK)
		l.Browser().Post("/passwort-vergessen", "name", "anna").Want(http.StatusOK)
		l.Sleep(time.Minute)
		mailbox.Want(0)

		link, err := l.App.Accounts.NewLink(audit.CommandLine, l.named("anna").ID)
		l.Check(err)
		l.Browser().Post(link.Path, "passwort", Password).Want(http.StatusOK, "Signed in as anna")
	})
}

func TestAnIdentityIsInItsOwnersExportAndInNobodyElses(t *testing.T) {
	type row struct{ Name, Anbieter, AnbieterKennung, AnbieterName string }
	run(t, func(t *testing.T, l lab) {
		exported := func(b *Browser) (rows [2]row) {
			body := b.Post("/profil/export").Want(http.StatusOK).Body
			archive, err := zip.NewReader(strings.NewReader(body), int64(len(body)))
			l.Check(err)
			table, err := fs.ReadFile(archive, "benutzer.json")
			l.Check(err)
			l.Check(json.Unmarshal(table, &rows))
			return rows
		}
		Equal(t, "anna's", exported(l.join()), [2]row{{"anna", issuer, "anna-1", "anna.m"}})
		ben := l.User("ben").Browser()
		Equal(t, "ben's", exported(ben), [2]row{{Name: "ben"}})
		ben.Get("/profil").Want(http.StatusOK, "Link to Authelia").Lacks("anna-1", "anna.m")
	})
}
