package entry_test

import (
	"strings"
	"testing"

	. "zaehlwerk/app/apptest"
)

func TestOneLineMakesAnEntry(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		const add = "POST ich/eintraege"
		ben.Do(add, `{"zeile":"Kfz-Steuer 31.1. jährlich","notiz":"128 €"}`).Want(201).Has(
			"art", "frist", "titel", "Kfz-Steuer", "faellig", "2027-01-31", "wiederholung.einheit", "jahr",
			"notiz", "128 €")
		ben.Do(add, `{"zeile":"Rechnung 12.50 € an Müller"}`).Want(201).
			Has("art", "aufgabe", "titel", "Rechnung 12.50 € an Müller", "faellig", "null")
		ben.Do(add, `{"zeile":"morgen"}`).Want(422, "zeile: That is only a date")
		ben.Do(add, `{"zeile":" "}`).Want(422, "zeile: This is required")
		ben.Do(add, `{"zeile":"TÜV","faellig":"2027-01-31"}`).Want(422, "either the line or those fields")
		ben.Do(add, `{"art":"frist","titel":"TÜV","faellig":"morgen"}`).Want(422, "not a readable date")
	})
}

func TestANoteStaysUntilItIsReplaced(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		const note = "Police 4711\n89 €"
		ben.Do("PUT "+tax, `{"art":"post","titel":"x","notiz":" Police 4711\r\n89 €\n"}`).Has("notiz", note)
		ben.Do("PUT "+tax, letter).Has("notiz", note)
		ben.Do("GET ich/posten", "").Has("0.notiz", note)
		ben.Do("PATCH "+tax, `{"notiz":"`+strings.Repeat("ä", 2000)+`"}`).Want(200)
		ben.Do("PATCH "+tax, `{"notiz":"`+strings.Repeat("ä", 2001)+`"}`).Want(422, "notiz: This is too long")
		ben.Do("PATCH "+tax, `{"notiz":null}`).Has("notiz", "null")
	})
}
