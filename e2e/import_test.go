//go:build e2e

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"zaehlwerk/e2e/harness"
)

func TestFortyRowsFromASpreadsheetAreInWithinFiveTaps(t *testing.T) {
	t.Parallel()
	server := harness.Serve(t)
	anna := server.AddUser("Anna", false)
	b := harness.NewBrowser(t, "de")
	b.Resize(390)
	b.SignIn(server, "Anna")
	wantEntries := func(want int) {
		t.Helper()
		var entries []struct{}
		anna.Call("GET ich/eintraege", "", &entries)
		wantSame(t, "entries", len(entries), want)
	}

	book, pasted := excelize.NewFile(), "Vertrag\tKündigen bis\tTurnus\tKosten\n"
	harness.Check(t, book.SetSheetRow("Sheet1", "A1", &[]string{"Vertrag", "Kündigen bis"}))
	for i := range 42 {
		title, due := fmt.Sprint("Versicherung ", i+1), time.Now().UTC().Truncate(24*time.Hour).AddDate(0, i+1, 0)
		harness.Check(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+2), &[]any{title, due}))
		if i < 40 {
			pasted += strings.Join([]string{title, due.Format("02.01.2006"), "jährlich", "89,50 €\n"}, "\t")
		}
	}

	b.Click("Tabelle importieren") // 1
	b.Inspect("import")
	b.Fill("Oder hier einfügen", pasted) // 2 for the field, and 3 to paste
	b.Click("Vorschau")                  // 4
	b.See("40 neue Einträge")
	b.See("Kosten: 89,50 €")
	b.Inspect("import-preview")
	wantEntries(0)
	b.Click("40 Einträge importieren") // 5
	b.See("40 Einträge sind importiert")
	wantEntries(40)

	file := filepath.Join(t.TempDir(), "Verträge.xlsx")
	harness.Check(t, book.SaveAs(file))
	b.Click("Tabelle importieren")
	b.UploadAndFollow("Datei", file)
	b.See("40 gibt es schon")
	b.Click("2 Einträge importieren")
	wantEntries(42)

	b.Open(server.Site + "/eintraege/neu?zeile=Steuer+15.1.2020+jeden+Monat")
	b.Inspect("entry-in-the-past")
}
