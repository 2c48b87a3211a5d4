package reminder_test

import (
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/notice"
	"zaehlwerk/app/reminder"
)

func TestWhatALockScreenShows(t *testing.T) {
	type numbers = counter.Numbers
	alert := notice.Brief{Kind: notice.AlertReached, Path: "/?zahl=ueberfaellig", About: 1}
	otherAlert := notice.Brief{Kind: notice.AlertReached, Path: "/?zahl=neuePost", About: 2}
	backup := notice.Brief{Kind: notice.BackupFailed, Path: "/werkbank/wartung"}
	for _, c := range []struct {
		speech                reminder.Speech
		german, english, path string
	}{
		{reminder.Speech{First: true}, "Bei dir ist nichts offen.", "You have nothing open.", "/"},
		{
			reminder.Speech{First: true, Totals: numbers{NewMail: 4, Overdue: 1}},
			"Du hast 4 neue Dokumente und 1 überfällige Frist.", "You have 4 new documents and 1 overdue deadline.",
			"/",
		},
		{
			reminder.Speech{News: numbers{NewMail: 1}, Totals: numbers{NewMail: 1}},
			"1 neues Dokument.", "1 new document.", "/?zahl=neuePost",
		},
		{
			reminder.Speech{News: numbers{NewMail: 2}, Totals: numbers{NewMail: 14, ToDo: 3, Upcoming: 1}},
			"2 neue Dokumente – insgesamt hast du 14 Dokumente im Eingang, 3 offene Aufgaben und 1 anstehende Frist.",
			"2 new documents – in all, you have 14 documents in your inbox, 3 open to-dos and 1 upcoming deadline.",
			"/?zahl=neuePost",
		},
		{
			reminder.Speech{News: numbers{ToDo: 1, Overdue: 1}, Totals: numbers{NewMail: 1, ToDo: 1, Overdue: 2}},
			"1 neue Aufgabe und 1 neue überfällige Frist – " +
				"insgesamt hast du 1 Dokument im Eingang, 1 offene Aufgabe und 2 überfällige Fristen.",
			"1 new to-do and 1 newly overdue deadline – " +
				"in all, you have 1 document in your inbox, 1 open to-do and 2 overdue deadlines.",
			"/?zahl=zuErledigen",
		},
		{
			reminder.Speech{Summary: reminder.Summary{
				Outlook: counter.Outlook{Overdue: 1, Today: 2, Tomorrow: 1, NewlyUpcoming: 3}, NewMail: 1,
			}},
			"1 Frist ist überfällig, 2 sind heute fällig, 1 ist morgen fällig, 3 stehen neu an und 1 Dokument wartet.",
			"1 deadline is overdue, 2 are due today, 1 is due tomorrow, " +
				"3 are newly upcoming and 1 document is waiting.",
			"/",
		},
		{
			reminder.Speech{Summary: reminder.Summary{Outlook: counter.Outlook{Tomorrow: 2}, Stale: true}},
			"2 Fristen sind morgen fällig, aber die Zahlen sind vielleicht veraltet.",
			"2 deadlines are due tomorrow, but the numbers may be out of date.", "/",
		},
		{
			reminder.Speech{Summary: reminder.Summary{Stale: true}},
			"Deine Zahlen sind vielleicht veraltet, weil eine Quelle gestört ist.",
			"Your numbers may be out of date, because a source is failing.", "/",
		},
		{
			reminder.Speech{
				News: numbers{NewMail: 2}, Summary: reminder.Summary{Outlook: counter.Outlook{Today: 1}, NewMail: 5},
			},
			"2 neue Dokumente – 1 Frist ist heute fällig und 5 Dokumente warten.",
			"2 new documents – 1 deadline is due today and 5 documents are waiting.", "/",
		},
		{
			reminder.Speech{Notices: []notice.Brief{backup}, Totals: numbers{NewMail: 4}},
			"Die tägliche Sicherung ist fehlgeschlagen.", "The daily backup has failed.", "/werkbank/wartung",
		},
		{
			reminder.Speech{Notices: []notice.Brief{alert, otherAlert}, Totals: numbers{Overdue: 2}},
			"Ein Alarm hat seine Schwelle erreicht. Du hast 2 überfällige Fristen.",
			"An alert has reached its threshold. You have 2 overdue deadlines.", "/?zahl=ueberfaellig",
		},
	} {
		Equal(t, "German", c.speech.In(i18n.German), c.german)
		Equal(t, "English", c.speech.In(i18n.English), c.english)
		Equal(t, "the page of "+c.english, c.speech.Path(), c.path)
	}
}
