package account_test

import (
	"net/netip"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
)

const (
	password = "grüne Wiese"
	day      = 24 * time.Hour
)

var phone, laptop = netip.MustParseAddr("192.168.1.20"), netip.MustParseAddr("192.168.1.21")

func create(w *World, name string, admin bool) account.User {
	w.T.Helper()
	user, err := w.App.Accounts.Create(audit.CommandLine, account.Draft{Name: name, Admin: admin}, password)
	w.Check(err)
	return user
}

func failure[T any](_ T, err error) error { return err }

func refused(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want a refusal with %q", err, cause)
	}
}

func setupToken(w *World) string {
	log := w.Log()
	return strings.Fields(log[strings.LastIndex(log, account.SetupPage)+len(account.SetupPage):])[0]
}

func linkToken(link account.Link) string { return strings.TrimPrefix(link.Path, account.LinkPage) }

func TestOnlyThisStartsLinkCreatesTheFirstAdminAndOnlyOnce(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		old := setupToken(w)
		w.Restart()
		accounts, token, anna := w.App.Accounts, setupToken(w), account.Draft{Name: " Anna "}
		refused(t, failure(accounts.Setup(old, anna, password, "")), "no longer valid")
		refused(t, failure(accounts.Setup("", anna, password, "")), "no longer valid")
		refused(t, failure(accounts.Setup(token, anna, "short", "")), "passwort: The password needs at least 8")

		w.Check(failure(accounts.Setup(token, anna, password, "America/New_York")))
		user, err := accounts.CheckPassword(phone, "anna", password)
		w.Check(err)
		want := account.User{ID: 1, Name: "Anna", Admin: true, ZoneName: "America/New_York", Created: Epoch}
		Equal(t, "user", user, want)
		refused(t, failure(accounts.Setup(token, account.Draft{Name: "eve"}, password, "")), "no longer valid")
	})
}

func TestNamesAndPasswordsAsAPhoneTypesThem(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		accounts := w.App.Accounts
		create(w, "Jürgen", false)
		w.Check(failure(accounts.CheckPassword(phone, "JU\u0308RGEN ", "gru\u0308ne Wiese ")))
		refused(t, failure(accounts.CheckPassword(phone, "Jürgen", "Grüne Wiese")), "name or the password is wrong")
		refused(t, failure(accounts.CheckPassword(phone, "nobody", password)), "name or the password is wrong")
		w.User("invited")
		refused(t, failure(accounts.CheckPassword(phone, "invited", "")), "name or the password is wrong")
		create(w, "Anna Maria", false)
		w.Check(failure(accounts.CheckPassword(phone, "anna\u00a0 maria", password)))
		Equal(t, "the password is in the files", w.DataHolds(password), false)

		for draft, cause := range map[account.Draft]string{
			{Name: " jürgen"}:           "name: The name “jürgen” is taken",
			{Name: ":system"}:           "colon",
			{Name: " "}:                 "name: This is required",
			{Name: "ben", Email: "ben"}: "email: This is not",

			{Name: "ben", Email: "a@example.org\r\nBcc: b@example.org"}: "email: Line breaks",
		} {
			refused(t, failure(accounts.Invite("anna", draft)), cause)
		}
		for i, typed := range []string{
			" ben@example.org ", "Ben <ben@example.org>", "mailto:ben@example.org", "<ben@example.org>",
		} {
			link, err := accounts.Invite("anna", account.Draft{Name: strings.Repeat("b", i+1), Email: typed})
			w.Check(err)
			Equal(t, typed, link.User.Email, "ben@example.org")
		}
	})
}

func TestFailedSignInsLockNobodyElseOut(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		accounts := w.App.Accounts
		create(w, "anna", true)
		create(w, "ben", false)
		for _, name := range []string{"anna", "Anna", "ANNA", "anna ", "annA"} {
			refused(t, failure(accounts.CheckPassword(phone, name, "a guess")), "is wrong")
		}
		refused(t, failure(accounts.CheckPassword(phone, "anna", password)), "Wait a minute")
		w.Check(failure(accounts.CheckPassword(laptop, "anna", password)))
		w.Check(failure(accounts.CheckPassword(phone, "ben", password)))
		w.Sleep(time.Minute)
		for range 6 { // good ones do not count
			w.Check(failure(accounts.CheckPassword(phone, "anna", password)))
		}
	})
}

func TestASessionLastsThirtyDaysFromItsLastUse(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		token, err := w.App.Accounts.StartSession(w.User("ben").User, i18n.English)
		w.Check(err)
		w.Restart()
		Equal(t, "the token is in the files", w.DataHolds(token), false)
		for range 3 {
			w.SetClock(w.Now().Add(29 * day))
			user, err := w.App.Accounts.Session(token)
			w.Check(err)
			Equal(t, "the language of mails", user.Speaks(), i18n.English)
		}
		w.SetClock(w.Now().Add(30 * day))
		refused(t, failure(w.App.Accounts.Session(token)), "no longer signed in")
		w.Sleep(time.Hour)
		stored, err := db.Value[int](w.App.DB, `SELECT count(*) FROM sessions`)
		w.Check(err)
		Equal(t, "stored sessions", stored, 0)
	})
}

func TestWhatEndsASession(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		accounts, ben := w.App.Accounts, w.User("ben").User
		others, err := accounts.StartSession(w.User("carla").User, i18n.German)
		w.Check(err)
		for _, end := range []func(token string) error{
			accounts.EndSession,
			func(string) error { return accounts.ResetPassword("ben", ben, password) },
			func(string) error {
				link, err := accounts.NewLink("anna", ben.ID)
				w.Check(err)
				return failure(accounts.Redeem(linkToken(link), password, ""))
			},
			func(string) error { return accounts.Delete("anna", ben.ID) },
		} {
			token, err := accounts.StartSession(ben, i18n.German)
			w.Check(err)
			w.Check(end(token))
			refused(t, failure(accounts.Session(token)), "no longer signed in")
			w.Check(failure(accounts.Session(others)))
		}
	})
}

func TestALinkWorksOnceForSevenDaysUnlessANewerOneExists(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		accounts := w.App.Accounts
		first, err := accounts.Invite("anna", account.Draft{Name: "ben"})
		w.Check(err)
		second, err := accounts.NewLink("anna", first.User.ID)
		w.Check(err)
		refused(t, failure(accounts.Redeem(linkToken(first), password, "")), "has expired")

		w.SetClock(Epoch.Add(7*day - time.Second))
		refused(t, failure(accounts.Redeem(linkToken(second), "short", "")), "at least 8")
		w.Check(failure(accounts.Redeem(linkToken(second), password, "Mars/Olympus")))
		refused(t, failure(accounts.Redeem(linkToken(second), "another password", "")), "has been used")

		third, err := accounts.NewLink("anna", first.User.ID)
		w.Check(err)
		user, err := accounts.CheckPassword(phone, "ben", password)
		w.Check(err)
		Equal(t, "zone", accounts.Zone(user).String(), "Europe/Berlin")
		w.SetClock(w.Now().Add(7 * day))
		refused(t, failure(accounts.LinkOwner(linkToken(third))), "has expired")
	})
}

func TestTheLastAdminWhoCanSignInStays(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		accounts, anna, ben := w.App.Accounts, create(w, "anna", true), create(w, "ben", false)
		w.Admin("invited")
		refused(t, accounts.Delete("anna", anna.ID), "last admin")
		refused(t, accounts.SetAdmin("anna", anna.ID, false), "last admin")
		w.Check(accounts.SetAdmin("anna", ben.ID, true))
		w.Check(accounts.Delete("anna", anna.ID))
		refused(t, accounts.SetAdmin("ben", ben.ID, false), "last admin")
	})
}

func TestAKeyShowsItsLastUseAndOnlyItsOwnerRevokesIt(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		refused(t, failure(w.App.Accounts.CreateKey("ben", ben.User, "", "werkbank")), "admins only")
		refused(t, failure(w.App.Accounts.CreateKey("ben", ben.User, "", "ereignisse")), "admins only")
		w.Sleep(time.Minute)
		ben.Counters()
		w.Restart()
		keys, err := w.App.Accounts.Keys(ben.User.ID)
		w.Check(err)
		Equal(t, "last use", keys[0].Used, Epoch.Add(time.Minute))

		refused(t, w.App.Accounts.RevokeKey(anna.User.Acting(), keys[0].ID), "does not exist")
		w.Check(w.App.Accounts.RevokeKey(ben.User.Acting(), keys[0].ID))
		ben.Do("GET ich", "").Want(401)
		anna.Do("GET werkbank/protokoll", "").Lacks(ben.Key).Has(
			"0.aktion", "schluessel.widerrufen", "0.benutzer", "ben",
			"1.aktion", "schluessel.angelegt", "1.benutzer", ":cli",
			"2.aktion", "benutzer.angelegt", "2.gegenstand", "ben")

		w.SetClock(Epoch.Add(365*day - time.Hour + time.Second))
		w.Sleep(time.Hour)
		anna.Do("GET werkbank/protokoll", "").Has("#", "1") // the others are over a year old
	})
}

func TestDeletingAUserLeavesNoRowOfTheirs(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		w.Mailbox().Answer("RCPT", "451 later")
		w.Admin("anna").Do("PUT werkbank/ziele", `["http://nodered.lan"]`).Want(200)
		before := rowCounts(w)
		ben := w.User("ben").WithEmail("de")
		ben.Push(1)
		ben.Do("POST ich/eintraege", `{"art":"post","titel":"Brief"}`).Want(201)
		ben.WebhookFrom(`{"url":"http://nodered.lan","zugang":{"token":"abc"}}`)
		w.Check(w.App.Accounts.RequestReset("ben"))
		w.Check(failure(w.App.Accounts.StartSession(ben.User, i18n.German)))
		w.Check(w.App.Accounts.Delete("anna", ben.User.ID))
		for table, rows := range rowCounts(w) {
			Equal(t, table, rows, before[table])
		}
	})
}

func rowCounts(w *World) map[string]int {
	tables, err := db.All(w.App.DB, db.Column[string],
		`SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('audit_log', 'sqlite_sequence')`)
	w.Check(err)
	counts := map[string]int{}
	for _, table := range tables {
		counts[table], err = db.Value[int](w.App.DB, `SELECT count(*) FROM `+table)
		w.Check(err)
	}
	return counts
}
