package when_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/input"
	"zaehlwerk/app/base/when"
)

const saturday calendar.Day = "2027-01-02"

// rows splits a table into lines, and those at " | ".
func rows(table string) (rows [][]string) {
	for line := range strings.Lines(strings.TrimSpace(table)) {
		rows = append(rows, strings.Split(strings.TrimSpace(line), " | "))
	}
	return rows
}

func spelt(line when.Line) string {
	text := line.Title + " | " + string(line.Day)
	if line.Repeat != (when.Period{}) {
		text += fmt.Sprintf(" | %d %s", line.Repeat.Count, line.Repeat.Unit)
	}
	return text
}

const datedLines = `
Kfz-Steuer 31.1. jährlich | Kfz-Steuer | 2027-01-31 | 1 jahr
morgen Zählerstand melden | Zählerstand melden | 2027-01-03
Gelbe Tonne Dienstag alle 2 Wochen | Gelbe Tonne | 2027-01-05 | 2 woche
TÜV 03/2028 | TÜV | 2028-03-31
Hausrat kündigen 3 Monate vor 31.12. | Hausrat kündigen | 2027-09-30
dentist in 2 weeks | dentist | 2027-01-16
Übermorgen: Paket abholen | Paket abholen | 2027-01-04
Oma morgen anrufen | Oma anrufen | 2027-01-03
Müll heute Abend rausstellen | Müll rausstellen | 2027-01-02
heute morgen Tabletten | Tabletten | 2027-01-02
Montag morgen Bäcker | Bäcker | 2027-01-04
Bericht nächsten Freitag | Bericht | 2027-01-08
Bericht NAECHSTEN FREITAG | Bericht | 2027-01-08
Bericht übernächsten Freitag | Bericht | 2027-01-15
Markt Samstag | Markt | 2027-01-09
Markt diesen Samstag | Markt | 2027-01-02
Bericht Mittwoch nächster Woche | Bericht | 2027-01-06
Bericht Freitag in einer Woche | Bericht | 2027-01-15
Bericht bis Fr. | Bericht | 2027-01-08
Steuer Ende März | Steuer | 2027-03-31
Steuer bis Mitte Februar abgeben | Steuer abgeben | 2027-02-15
Steuer Anfang Mai 2028 | Steuer | 2028-05-01
Steuer Anfang Januar | Steuer | 2027-01-02
Steuer Ende des Monats | Steuer | 2027-01-31
Steuer Ende nächsten Monats | Steuer | 2027-02-28
Steuer zum Quartalsende | Steuer | 2027-03-31
Steuer bis Jahresende | Steuer | 2027-12-31
Steuer Ende 2028 | Steuer | 2028-12-31
Reifen im April wechseln | Reifen wechseln | 2027-04-30
Antrag bis Mai | Antrag | 2027-05-31
Antrag bis zum 15.1.27 | Antrag | 2027-01-15
Antrag bis spätestens 15. Januar | Antrag | 2027-01-15
Antrag, fällig am 15.01.2027 | Antrag | 2027-01-15
Antrag (15.1.) abgeben | Antrag abgeben | 2027-01-15
Antrag Frist:15.1. | Antrag | 2027-01-15
Antrag – 15. 1. 2027 | Antrag | 2027-01-15
Antrag am 15.1 | Antrag | 2027-01-15
Antrag Fr, 15.1. | Antrag | 2027-01-15
Antrag Freitag, den 15. Jan. 2027 | Antrag | 2027-01-15
2027-01-15 Antrag | Antrag | 2027-01-15
Antrag 15/01/2027 | Antrag | 2027-01-15
Antrag 1.1. | Antrag | 2028-01-01
Antrag 2.1. | Antrag | 2027-01-02
Antrag 29.2. | Antrag | 2028-02-29
Antrag 15.1.2026 | Antrag | 2026-01-15
Antrag KW 12 | Antrag | 2027-03-22
Antrag nächste Woche | Antrag | 2027-01-04
Antrag diese Woche | Antrag | 2027-01-03
Antrag in 14 Tagen | Antrag | 2027-01-16
Antrag in einem halben Jahr | Antrag | 2027-07-02
Antrag innerhalb von drei Wochen | Antrag | 2027-01-23
Keller am Wochenende | Keller | 2027-01-02
Pass März 2031 | Pass | 2031-03-31
Miete am 3. überweisen | Miete überweisen | 2027-01-03
Abo 6 Wochen vor dem 1.7.2027 kündigen | Abo kündigen | 2027-05-20
Abo kündigen 3 Monate vor 31.1. | Abo kündigen | 2027-10-31
Abo kündigen einen Monat vor Jahresende | Abo kündigen | 2027-11-30
Zahnarzt 15.1. 14:30 | Zahnarzt 14:30 | 2027-01-15
Zahnarzt 15.1. 18 Uhr | Zahnarzt 18 Uhr | 2027-01-15
Zahnarzt morgen um 9.10 Uhr | Zahnarzt um 9.10 Uhr | 2027-01-03
Rate 15.1. 2000 € | Rate 2000 € | 2027-01-15
Rechnung 15.1. | Rechnung | 2027-01-15
Rechnung vom 3.1. zahlen bis 15.1. | Rechnung vom 3.1. zahlen | 2027-01-15
Rechnung vom 3.1. bis 15.1. zahlen | Rechnung vom 3.1. zahlen | 2027-01-15
morgen Tisch für Freitag reservieren | Tisch für Freitag reservieren | 2027-01-03
Frau Freitag am Montag anrufen | Frau Freitag anrufen | 2027-01-04
Mai morgen anrufen | Mai anrufen | 2027-01-03
Geschenk für Mai bis Freitag | Geschenk für Mai | 2027-01-08
Miete monatlich | Miete | 2027-01-02 | 1 monat
Miete am 1. jeden Monats | Miete | 2027-02-01 | 1 monat
Miete jeden Monat am 3. | Miete | 2027-01-03 | 1 monat
Miete jeden 15. | Miete | 2027-01-15 | 1 monat
Miete monatlich zum Ersten | Miete | 2027-02-01 | 1 monat
GEZ vierteljährlich ab 15.2. | GEZ | 2027-02-15 | 3 monat
Müll jeden Dienstag | Müll | 2027-01-05 | 1 woche
Müll samstags | Müll | 2027-01-02 | 1 woche
Müll jeden zweiten Dienstag | Müll | 2027-01-05 | 2 woche
Müll alle zwei Wochen mittwochs | Müll | 2027-01-06 | 2 woche
Müll jeden Dienstag ab 12.1. | Müll | 2027-01-12 | 1 woche
Müll 14-tägig ab Montag | Müll | 2027-01-04 | 14 tag
Kurs jeden Montag bis 30.6. | Kurs bis 30.6. | 2027-01-04 | 1 woche
Blumen jede 2. Woche | Blumen | 2027-01-02 | 2 woche
Tabletten jeden Morgen | Tabletten | 2027-01-02 | 1 tag
Filter einmal im Jahr | Filter | 2027-01-02 | 1 jahr
TÜV 03/2028 alle 2 Jahre | TÜV | 2028-03-31 | 2 jahr
Geburtstag Oma 3.5.1950 jährlich | Geburtstag Oma | 2027-05-03 | 1 jahr
Zahnarzt Di 14:30 | Zahnarzt 14:30 | 2027-01-05
Montagabend Chor | Chor | 2027-01-04
TÜV 3/28 | TÜV | 2028-03-31
Karte gültig bis 05/31 | Karte gültig | 2031-05-31
Dach nächstes Jahr im März | Dach | 2028-03-31
Miete Ende jeden Monats | Miete | 2027-01-31 | 1 monat
call Bob tomorrow at 5 pm | call Bob at 5 pm | 2027-01-03
taxes the day after tomorrow | taxes | 2027-01-04
taxes due April 15th | taxes | 2027-04-15
taxes by Jan 31, 2028 | taxes | 2028-01-31
taxes Jan 31 | taxes | 2027-01-31
taxes on the 3rd of May | taxes | 2027-05-03
taxes 1/31/2027 | taxes | 2027-01-31
taxes by the end of March | taxes | 2027-03-31
taxes mid-February | taxes | 2027-02-15
taxes end of the month | taxes | 2027-01-31
taxes a week from today | taxes | 2027-01-09
taxes in a fortnight | taxes | 2027-01-16
call April on Friday | call April | 2027-01-08
weekly report next Monday | weekly report | 2027-01-04
rent on the 1st of every month | rent | 2027-02-01 | 1 monat
rent monthly on the 5th | rent | 2027-01-05 | 1 monat
bins every other Tuesday | bins | 2027-01-05 | 2 woche
bins on Mondays | bins | 2027-01-04 | 1 woche
boiler every 6 months starting March 1 | boiler | 2027-03-01 | 6 monat
`

func TestALineGivesTitleDayAndRepeat(t *testing.T) {
	for _, row := range rows(datedLines) {
		want := strings.Join(row[1:], " | ")
		for _, typed := range []string{row[0], "\ufeff " + strings.ReplaceAll(row[0], " ", "\u00a0 ") + "\r\n"} {
			if got := spelt(when.ReadLine(typed, saturday)); got != want {
				t.Errorf("%q\n got %s\nwant %s", typed, got, want)
			}
		}
	}
}

const undatedLines = `
Rechnung 12.50 € an Müller
Rechnung 12.10 € an Müller
bis 12.10 Uhr abholen
Brötchen bis 10.11 abholen
Python 3.11 installieren
Update auf 2.1.27
Version 1.2.30 testen
Treiber 1.2.10 laden
Router 10.1.27.5 neu starten
Raum 3.12. streichen
Kapitel 2.3. lesen
Rechnung 03/2028 prüfen
Rechnung Nr. 12/2027
Rechnung RE-2027-01-15
Lohnzettel Dezember 2026 abheften
Rechnung vom 15.1. prüfen
Windows 11.1. installieren
nächsten Schritt planen
pay tax 1/31
Mai anrufen
April zum Essen einladen
Jan 2 Bücher bringen
Jan 15 € geben
warten bis Jan kommt
Herrn Freitag anrufen
Brief an Dr. Sonntag
Welt am Sonntag kündigen
Black Friday Angebote
Guten Morgen sagen
am Morgen lüften
Morgenpost kündigen
Montags-Kurs buchen
Geschenk zum 18. Geburtstag
Kerzen am 3. Advent
Fenster im 2. Stock
Urlaub 3.7. bis 17.7.
Urlaub vom 3. bis 17. Juli
Urlaub 3.7.-17.7.
Montag oder Dienstag anrufen
Sport jeden Montag und Donnerstag
Stammtisch jeden ersten Montag im Monat
Tropfen 3x täglich
Antrag 31.2.
Antrag am 31. Februar
Antrag 29.2.2027
Antrag 03/04/2027
Steuererklärung 2026
1/2 Liter Milch
2 Wochen Urlaub planen
so geht das
do the dishes
buy sun cream
cancel the Daily Mail
call May 5 pm
read the 3rd chapter
march with the band
Weihnachten planen
https://example.org/2027/01/15/morgen
`

func TestWhatIsNotClearlyADateStaysInTheTitle(t *testing.T) {
	for _, row := range rows(undatedLines) {
		if got := when.ReadLine(row[0], saturday); got != (when.Line{Title: row[0]}) {
			t.Errorf("%q gave %s", row[0], spelt(got))
		}
	}
}

func TestAFieldReadsADateOrNamesTheCause(t *testing.T) {
	for _, row := range rows(`
		morgen | 2027-01-03
		„Morgen“ | 2027-01-03
		gestern | 2027-01-01
		15.1. | 2027-01-15
		15.1 | 2027-01-15
		15. | 2027-01-15
		15.1.27 | 2027-01-15
		15.1.2026 | 2026-01-15
		１５.１.２０２７ | 2027-01-15
		03/2028 | 2028-03-31
		Mai | 2027-05-31
		Mi | 2027-01-06
		2 Wochen | 2027-01-16
		bis Ende März. | 2027-03-31
		Fr., 15.01.2027 | 2027-01-15
		31.2. | date.impossible
		29.2.27 | date.impossible
		03/04/2027 | date.ambiguous
		03/04/27 | date.ambiguous
		15.1.2027 14:30 | date.with_time
		morgen vielleicht | date.unreadable
		jeden Montag | date.unreadable`) {
		day, err := when.ReadField("faellig", row[0], saturday)
		got := string(day)
		if refusal, ok := errors.AsType[*fault.Error](err); ok {
			got = refusal.Message.Key
		}
		if got != row[1] {
			t.Errorf("%q gave %s, want %s", row[0], got, row[1])
		}
	}
}

func TestADayWithoutAYearIsNeverPast(t *testing.T) {
	for today := saturday; today < "2029-01-02"; today = today.Add(5) {
		for _, typed := range []string{
			"Freitag", "diesen Montag", "Ende der Woche", "Anfang der Woche", "Wochenende", "31.", "29.2.", "KW 1",
			"Mitte des Monats", "Anfang Januar", "Monatsanfang", "Quartalsende", "3 Monate vor 31.12.", "Mai",
		} {
			if day, err := when.ReadField("faellig", typed, today); err != nil || day < today {
				t.Errorf("%q on %s gave %s, %v", typed, today, day, err)
			}
		}
	}
}

func FuzzReadLine(f *testing.F) {
	for _, row := range rows(datedLines + undatedLines) {
		f.Add(row[0], uint16(0))
	}
	f.Fuzz(func(t *testing.T, text string, daysLater uint16) {
		today := saturday.Add(int(daysLater))
		line := when.ReadLine(text, today)
		field, _ := when.ReadField("faellig", text, today)
		for _, day := range []calendar.Day{line.Day, field} {
			if _, err := time.Parse(time.DateOnly, string(day)); day != "" && err != nil {
				t.Errorf("%q is no day", day)
			}
		}
		if line.Repeat != (when.Period{}) && (line.Day == "" || line.Repeat.Count < 1 || line.Repeat.Count > 999) {
			t.Errorf("no entry can hold %s", spelt(line))
		}
		if line.Day == "" && strings.Join(strings.Fields(line.Title), "") !=
			strings.Join(strings.Fields(input.Trim(text)), "") {
			t.Errorf("without a date, the title is only %q", line.Title)
		}
		if utf8.ValidString(text) && !utf8.ValidString(line.Title) {
			t.Errorf("the title %q is cut within a character", line.Title)
		}
	})
}
