package web_test

import (
	"bytes"
	"html"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/counter"
)

func TestTheFormTellsAnEntrysKindByItsDate(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		b := ben.Browser()
		b.Get("/eintraege/neu?zeile=Reisepass+05/2031").Want(200, `value="Reisepass"`, `value="2031-05-31"`).
			Lacks(`name="art"`, "Yes, I mean")
		b.Post("/eintraege/neu", "titel", "Reisepass", "faellig", "05/2031").Want(200, "“Later” now, on 31 May 2031")
		Equal(t, "with a date", ben.Counters().Numbers, counter.Numbers{})
		b.Post("/eintraege/1", "faellig", "").Want(200, "Saved")
		Equal(t, "without", ben.Counters().Numbers, counter.Numbers{ToDo: 1})
		b.Post("/eintraege/1", "faellig", "morgen").Want(200, "Saved")
		Equal(t, "with one again", ben.Counters().Numbers, counter.Numbers{Upcoming: 1})

		ben.Do("POST ich/eintraege", `{"art":"post","titel":"Brief","erledigt":true}`).Want(201)
		b.Post("/eintraege/2", "faellig", "15.1.").Want(200, "“Brief” is open again")
		ben.Do("GET ich/eintraege", "").Has("1.art", "post", "1.faellig", "2027-01-15", "1.erledigt", "false")
	})
}

func TestADayInThePastIsTakenOnlyOnceItIsConfirmed(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		b := ben.Browser()
		const question = "Yes, I mean 15 Jan 2026"
		b.Post("/eintraege", "zeile", "Steuer 15.1.2026").Want(200, question, `value="Steuer"`)
		save := func(typed, confirmed string) Response {
			return b.Post("/eintraege/neu", "titel", "Steuer", "faellig", typed, "faellig-vergangen", confirmed)
		}
		save("15.1.2026", "").Want(422, question, `value="15.1.2026"`)
		save("15.1.2026", "2025-01-15").Want(422, question)
		ben.Do("GET ich/eintraege", "").Has("#", "0")
		save("15.1.2026", "2026-01-15").Want(200, "is on your list")
		b.Post("/eintraege/1", "titel", "Kfz-Steuer", "faellig", "15.1.2026").Want(200, "Saved")
	})
}

func TestTakingASharedEntryAsksFirst(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		group := w.Group("Haushalt", anna, ben)
		group.Do("POST ich/eintraege", `{"zeile":"Einkaufen"}`).Want(201)
		b := ben.Browser()
		b.Post("/eintraege/1", "gruppe", "").Want(422, "Yes, take it off the shared list")
		group.Do("GET ich/eintraege", "").Has("#", "1")
		b.Post("/eintraege/1", "gruppe", "", "nehmen", "1").Want(200, "Saved")
		group.Do("GET ich/eintraege", "").Has("#", "0")
	})
}

// postImport sends the import's form, its names and values in turn. The field "datei" is sent as a file.
func postImport(w *World, b *Browser, fields ...string) Response {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for pair := range slices.Chunk(fields, 2) {
		if pair[0] != "datei" {
			w.Check(form.WriteField(pair[0], pair[1]))
			continue
		}
		file, err := form.CreateFormFile(pair[0], "tabelle.csv")
		w.Check(err)
		_, err = file.Write([]byte(pair[1]))
		w.Check(err)
	}
	w.Check(form.Close())
	return b.Send(http.MethodPost, "/eintraege/import", form.FormDataContentType(), body.String())
}

func TestTheImportPageStoresOnlyWhatItsPreviewShowed(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		b := ben.Browser()
		postImport(w, b, "tabelle", " ").Want(422, "Choose a file, or paste")
		postImport(w, b, "tabelle", "Gas\t31.11.2027").Want(422, "Row 1: The calendar has no day", "Gas\t31.11.2027")
		postImport(w, b, "datei", strings.Repeat("x", 10<<20)).Want(413, "2 MB")

		preview := postImport(w, b, "datei", "Titel;F\xe4llig\r\n<b>M\xfcll;1.1.2027\r\nGas;1.3.2027\r\n").
			Want(200, "2 new entries", "&lt;b&gt;Müll", "One entry has a date in the past", "column “Fällig”")
		ben.Do("GET ich/eintraege", "").Has("#", "0")
		seen := html.UnescapeString(hiddenValue(preview, "vorschau"))
		w.Restart()
		postImport(w, b, "vorschau", seen, "als", "99").Want(409)
		postImport(w, b, "vorschau", seen).Want(200, "2 entries were imported")
		postImport(w, b, "vorschau", seen).Want(200)
		ben.Do("GET ich/eintraege", "").Has("#", "2", "0.titel", "<b>Müll")
	})
}
