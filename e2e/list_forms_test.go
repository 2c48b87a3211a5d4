//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"zaehlwerk/e2e/harness"
)

// The pages are German and the browser is English, whose own date field would put the month first.
func TestTheEntryFormLosesNothing(t *testing.T) {
	t.Parallel()
	listScenes{
		"typed dates":           typedDates,
		"the picker":            pickedDate,
		"one entry in two tabs": twoTabs,
	}.play(t, "en")
}

func typedDates(t *testing.T, s listScene) {
	s.visit("/")
	s.Click("Neuer Eintrag")
	s.Type("Titel", "Steuer")
	s.Type("Fällig am", "3.1.2047")
	s.Enter()
	wantSame(t, "a new entry's date", s.anna.entries()[0].Due, "2047-01-03")
	s.Click("Später")
	s.Click("Steuer")
	form := harness.Eval[string](s.Browser, "location.pathname")

	for _, date := range []struct {
		typed, stored string
		refused       bool
	}{
		{typed: "05.01.2047", stored: "2047-01-05"},
		{typed: "irgendwann", stored: "2047-01-05", refused: true},
		{typed: "31.11.2026", stored: "2047-01-05", refused: true},
		{typed: "03/11/2047", stored: "2047-01-05", refused: true},
		{typed: "31/01/2047", stored: "2047-01-31"},
	} {
		s.visit(form)
		s.Type("Fällig am", date.typed)
		s.Enter()
		wantSame(t, "the date after "+date.typed, s.anna.entries()[0].Due, date.stored)
		if date.refused {
			s.See("„" + date.typed + "“")
			wantSame(t, "the refused field", s.Value("Fällig am"), date.typed)
		}
	}
}

func pickedDate(t *testing.T, s listScene) {
	s.visit("/")
	s.Click("Neuer Eintrag")
	// A headless browser has no calendar to tap on, so this does what one would.
	harness.Eval[bool](s.Browser, `{
		const picker = document.querySelector("[data-picks]");
		picker.value = "2047-01-05";
		picker.dispatchEvent(new Event("change", { bubbles: true }));
	}`)
	wantSame(t, "the field", s.Value("Fällig am"), "5.1.2047")
}

func twoTabs(t *testing.T, s listScene) {
	s.anna.add("steuer", "aufgabe", "Steuer", "")
	s.visit("/")
	s.Click("Steuer")
	other := s.NewTab(t)
	other.Open(s.server.Site)
	other.Click("Steuer")
	other.Type("Fällig am", "31.1.2047")
	other.Enter()

	s.ToFront()
	s.Type("Titel", "Kfz-Steuer")
	s.Enter()
	s.See("inzwischen woanders geändert")
	wantSame(t, "the typed title", s.Value("Titel"), "Kfz-Steuer")
	wantSame(t, "the entry", s.anna.entries()[0], listEntry{ID: "steuer", Title: "Steuer", Due: "2047-01-31"})
	s.Inspect("entry-changed-meanwhile")
}

func TestAnOldTabFollowsWhoeverIsSignedIn(t *testing.T) {
	t.Parallel()
	server := harness.Serve(t)
	anna, ben := listUser{server.AddUser("Anna", false)}, listUser{server.AddUser("Ben", false)}
	anna.add("arzt", "post", "Arztbrief", "")
	ben.add("auto", "aufgabe", "Reifenwechsel", "")
	overview := harness.NewBrowser(t, "de")
	lacks := func(tab *harness.Browser, title string) {
		t.Helper()
		if shown := tab.Text("body"); strings.Contains(shown, title) {
			t.Errorf("the tab still shows %q: %s", title, shown)
		}
	}
	overview.SignIn(server, "Anna")
	refusedForm := overview.NewTab(t)
	refusedForm.Open(server.Site)
	refusedForm.Click("Arztbrief")
	refusedForm.Type("Fällig am", "bald")
	refusedForm.Enter()

	other := overview.NewTab(t)
	other.Open(server.Site)
	other.Click("Abmelden")
	for _, tab := range []*harness.Browser{overview, refusedForm} {
		tab.ToFront()
		tab.Await("Passwort")
		lacks(tab, "Arztbrief")
	}

	// Without its script a tab cannot follow: one keeps asking for a name, and one sends its form under the old one.
	signIn := overview.NewTab(t)
	signIn.WithoutScripts()
	signIn.Open(server.Site + "/anmelden")
	other.ToFront()
	other.SignIn(server, "Anna")
	stale := overview.NewTab(t)
	stale.WithoutScripts()
	stale.Open(server.Site)
	stale.Click("Neuer Eintrag")
	stale.Type("Titel", "Befund")
	signIn.ToFront()
	signIn.Fill("Name", "Ben")
	signIn.Fill("Passwort", harness.Password)
	signIn.Enter()

	stale.ToFront()
	stale.Click("Hinzufügen")
	stale.See("Inzwischen ist hier Ben angemeldet")
	lacks(stale, "Befund")
	wantSame(t, "Ben's entries", len(ben.entries()), 1)
	other.ToFront()
	other.Await("Reifenwechsel")
	lacks(other, "Arztbrief")
}
