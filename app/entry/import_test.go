package entry_test

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/counter"
)

const (
	importTable = "POST ich/eintraege/import"
	contracts   = "Vertrag;Beginn;Kündigen bis;Turnus;Kosten\r\n" +
		"Hausrat;01.01.2020;30.09.2027;jährlich;89,50 €\r\n" +
		"Strom;01.03.2024;15.01.2027;;\r\n"
)

// spelt gives each entry as "title|date|repeat|note", and a done one with a tick in front.
func spelt(entries Response) string {
	var reply struct {
		Entries []struct {
			Title  string `json:"titel"`
			Due    string `json:"faellig"`
			Note   string `json:"notiz"`
			Done   bool   `json:"erledigt"`
			Repeat *struct {
				Every int    `json:"alle"`
				Unit  string `json:"einheit"`
			} `json:"wiederholung"`
		} `json:"eintraege"`
	}
	entries.Into(&reply)
	var rows []string
	for _, e := range reply.Entries {
		repeat := ""
		if e.Repeat != nil {
			repeat = fmt.Sprint(e.Repeat.Every, " ", e.Repeat.Unit)
		}
		if e.Done {
			e.Title = "✓" + e.Title
		}
		rows = append(rows, strings.TrimRight(strings.Join([]string{e.Title, e.Due, repeat, e.Note}, "|"), "|"))
	}
	return strings.Join(rows, " / ")
}

func TestColumnsAreKnownByHeadingsOrContents(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		for _, c := range []struct{ name, table, want string }{
			{"contracts", contracts,
				"Hausrat|2027-09-30|1 jahr|Beginn: 01.01.2020\nKosten: 89,50 € / Strom|2027-01-15||Beginn: 01.03.2024"},
			{"English", "Notes,Due date,Task,Repeat\n\"a, b\",4 Mar 2027,Dentist,every 6 months",
				"Dentist|2027-03-04|6 monat|a, b"},
			{"no headings", "12.05\tMiete\t3.2.27\tmonatlich\n950\tTÜV\t03/2028\t",
				"Miete|2027-02-03|1 monat|12.05 / TÜV|2028-03-31||950"},
			{"no headings, and a title that could be one", "Versicherung;1.3.2027\nStrom;2.3.2027",
				"Versicherung|2027-03-01 / Strom|2027-03-02"},
			{"numbered rows", "1.\tGas\t31.1.\n2.\tStrom\t15.3.", "Gas|2027-01-31||1. / Strom|2027-03-15||2."},
			{"unknown headings", "Wofür;Läuft seit;Spätestens\nGas;1.1.2020;1.3.2027\nStrom;1.1.2021;2.3.2027",
				"Gas|2027-03-01||Läuft seit: 1.1.2020 / Strom|2027-03-02||Läuft seit: 1.1.2021"},
			{"a caption and a total", "Verträge;;\nStand:;2.1.2027;\n\nName;Datum;Euro\nGas;1.3.2027 00:00;5\nSumme;;5",
				"Gas|2027-03-01||Euro: 5"},
			{"a period of notice is no date", "Name;Frist;Ende\nGas;3 Monate;1.3.2027\nHandy;1 Monat;unbefristet",
				"Gas|2027-03-01||Frist: 3 Monate / Handy|||Frist: 1 Monat"},
			{"a period of notice alone", "Name;Kündigungsfrist\nGas;3 Monate", "Gas|||Kündigungsfrist: 3 Monate"},
			{"how often one pays is no repeat", "Name;Ende;Zahlweise\nGas;1.3.2027;monatlich",
				"Gas|2027-03-01||Zahlweise: monatlich"},
			{"but for the day of a payment",
				"Name;Nächste Fälligkeit;Zahlweise\nGas;1.3.2027;monatlich\nTV;2.3.2027;einmalig",
				"Gas|2027-03-01|1 monat / TV|2027-03-02"},
			{"a way to pay is no repeat", "Name;Fällig;Zahlweise\nGas;1.3.2027;Lastschrift",
				"Gas|2027-03-01||Zahlweise: Lastschrift"},
			{"a repeat without a date", "Name;Turnus\nGas;monatlich", "Gas|||Turnus: monatlich"},
			{"a household's own Art and ID", "ID;Art;Name;Status\n7;Energie;Gas;bezahlt\n8;Energie;Strom;offen",
				"✓Gas|||ID: 7\nArt: Energie / Strom|||ID: 8\nArt: Energie"},
			{"the month comes first", "Task,Due\nA,2/3/2027\nB,1/31/27 9:00 AM", "A|2027-02-03 / B|2027-01-31"},
			{"the day comes first", "Task,Due\nA,02/03/2027\nB,31/01/2027", "A|2027-03-02 / B|2027-01-31"},
			{"lines", "Versicherung\n- TÜV 03/2028\n\n[ ] Gelbe Tonne Freitag alle 2 Wochen",
				"Versicherung / TÜV|2028-03-31 / Gelbe Tonne|2027-01-15|2 woche"},
			{"lines with commas", "Milch, Eier morgen\nRechnung 12,50 € an Müller",
				"Milch, Eier|2027-01-13 / Rechnung 12,50 € an Müller"},
			{"one column", "Titel\nMilch, Eier\nTÜV 03/2028", "Milch, Eier / TÜV|2028-03-31"},
			{"formulas", "Titel;Notiz\n=1+1;=HYPERLINK(A1)\n'=2+2;'@x", "=1+1|||=HYPERLINK(A1) / =2+2|||@x"},
		} {
			Equal(t, c.name, spelt(ben.Do(importTable+"?probe=true", c.table).Want(200)), c.want)
		}
		ben.Do("GET ich/eintraege", "").Has("#", "0")
	})
}

func TestARefusedImportNamesRowAndCauseAndStoresNothing(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		for table, cause := range map[string]string{
			contracts + "\nGas;;31.11.2027":              "Row 5, column “Kündigen bis”: The calendar has no day",
			contracts + "Gas;;03/11/2027":                "Row 4, column “Kündigen bis”: “03/11/2027” is ambiguous",
			contracts + "Gas;;1.3.2027;oft":              "Row 4, column “Turnus”: “oft” is not a readable repeat",
			contracts + ";;1.3.2027":                     "Row 4, column “Vertrag”: The title is missing",
			"Titel;Fällig\nGas;46418":                    "Row 2, column “Fällig”: “46418” is not a readable date",
			"Gas\t03/11/2027\nStrom\t04/11/2027":         "Row 1: “03/11/2027” is ambiguous",
			"A\t13/1/2027\nB\t1/13/2027\nC\t2/3/2027":    "Row 3: “2/3/2027” is ambiguous",
			"Gas\n" + strings.Repeat("x", 201):           "Row 2: This is too long",
			"Titel;A\nGas;" + strings.Repeat("x", 2000):  "Row 2: The other columns make a note",
			"benutzer;titel;erledigtVon\nben;a;\ncem;b;": "several accounts",
			"Titel;Fällig\n":                             "no entries",
			"":                                           "no entries",
		} {
			ben.Do(importTable, table).Want(422, cause)
		}
		ben.Do(importTable, manyRows(5001)).Want(413, "5,000 rows")
		ben.Do(importTable, strings.Repeat("x", 2<<20+1)).Want(413, "2 MB")
		ben.Do(importTable+"?probe=vielleicht", contracts).Want(422, "probe")
		ben.Do(importTable+"?gruppe=99", contracts).Want(422, "not a member")
		ben.Do("GET ich/eintraege", "").Has("#", "0")
		ben.Do("PUT ich/eintraege/import", letter).Want(201).Has("id", "import")
	})
}

func manyRows(n int) string {
	var table strings.Builder
	table.WriteString("Titel;Fällig;Wiederholung;Betrag\n")
	for i := range n {
		fmt.Fprintf(&table, "Vertrag %d;%d.%d.2027;jährlich;%d,50\n", i, 1+i%28, 1+i%12, i)
	}
	return table.String()
}

func TestAnImportAddsNothingTwice(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		shared := importTable + "?gruppe=" + w.Group("Haushalt", anna, ben).User.ID.String()
		first := anna.Do(shared, contracts+"strom;;15.1.2027").Want(201).Has("neu", "2", "vorhanden", "1")
		Equal(t, "ben's numbers", ben.Counters().Numbers, counter.Numbers{Upcoming: 1})
		Equal(t, "ben's stand", ben.Counters().Stand, 1)
		ben.Do("PATCH ich/eintraege/"+first.Get("eintraege.0.id"), tick).Has("faellig", "2028-09-30")
		ben.Do("PATCH ich/eintraege/"+first.Get("eintraege.1.id"), tick).Has("erledigt", "true")
		anna.Do(shared, contracts).Want(200).Has("neu", "0", "vorhanden", "2")
		ben.Do(importTable, contracts+"Gas;;20.1.2027").Want(201).Has("neu", "1", "eintraege.0.gruppe", "null")
		w.Sleep(24 * time.Hour)
		Equal(t, "on the next day", ben.Counters().Numbers, counter.Numbers{Upcoming: 1})
	})
}

func TestAnImportIsNoNews(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		phone := ben.Phone(`"zahlen":["neuePost","anstehend"]`)
		ben.Do(importTable, "Art;Titel;Fällig\npost;Finanzamt;13.1.2027").Want(201)
		Equal(t, "numbers", ben.Counters().Numbers, counter.Numbers{NewMail: 1, Upcoming: 1})
		phone.Says()
		ben.Do("PUT "+tax, letter).Want(201)
		w.Sleep(time.Minute)
		phone.Want(1)
	})
}

func TestTheExportImports(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, ben := w.Admin("anna"), w.User("ben")
		anna.Do("PUT "+rent, repeating("2027-01-31", 1, "monat")).Want(201)
		anna.Do("PATCH "+rent, `{"erledigt":true,"vorlauf":20,"notiz":"-950 €; \"kalt\"\nIBAN"}`).Want(200)
		anna.Do("PUT ich/eintraege/a", `{"art":"post","titel":"=1+1","erledigt":true}`).Want(201)
		anna.Do("PUT ich/eintraege/b", `{"art":"aufgabe","titel":"=1+1"}`).Want(201)
		anna.Do("PUT ich/eintraege/c", `{"art":"aufgabe","titel":"Zahnarzt morgen anrufen"}`).Want(201)
		anna.Do("PUT ich/eintraege/d", `{"art":"aufgabe","titel":"Summe"}`).Want(201)
		var export bytes.Buffer
		w.Check(w.App.Backups.ExportAll(context.Background(), "anna", &export))

		ben.Do(importTable, export.String()).Want(201).Has("neu", "5")
		want := strings.ReplaceAll(anna.Do("GET ich/eintraege", "").Body, `"anna"`, `"ben"`) // who ticked it
		Equal(t, "the entries", ben.Do("GET ich/eintraege", "").Body, want)
		ben.Do("GET ich/verlauf", "").Has("#", "1", "0.titel", "=1+1")
		ben.Do("PATCH "+rent, tick).Has("faellig", "2027-03-31")
	})
}
