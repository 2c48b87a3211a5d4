package feed

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/db"
)

// encode writes a calendar as RFC 5545 has it. Home Assistant refuses a whole
// feed for one flaw, so it keeps to the plainest form: an event for each day, and no rule or time zone.
func encode(owner db.ID, name string, events []event) []byte {
	const usualEvent = 600 // bytes
	var w writer
	w.out.Grow(usualEvent * (len(events) + 1))
	w.line("BEGIN:VCALENDAR")
	w.line("VERSION:2.0")
	w.line("PRODID:-//Zaehlwerk//Deadlines//EN")
	w.text("NAME", name)
	w.text("X-WR-CALNAME", name)
	w.line("REFRESH-INTERVAL;VALUE=DURATION:PT1H")
	w.line("X-PUBLISHED-TTL:PT1H")
	for _, e := range events {
		w.event(owner, e)
	}
	w.line("END:VCALENDAR")
	return w.out.Bytes()
}

type writer struct{ out bytes.Buffer }

// event has no LAST-MODIFIED, since ICSx5 ignores a change unless that has risen.
func (w *writer) event(owner db.ID, e event) {
	w.line("BEGIN:VEVENT")
	// A shared entry is in several calendars, which one phone may hold side by side.
	w.line("UID:" + e.id + "@" + owner.String() + ".zaehlwerk")
	w.line("DTSTAMP:20000101T000000Z") // required, but a true one would change the bytes
	w.day("DTSTART", e.day)
	w.day("DTEND", e.day.Add(1))
	w.line("TRANSP:TRANSPARENT")
	w.text("SUMMARY", e.title)
	w.text("DESCRIPTION", strings.TrimSpace(e.from+"\n"+e.link)) // not every app shows the URL
	if link, err := url.Parse(e.link); err == nil && link.Hostname() != "" {
		w.line("URL:" + link.String())
	}
	// Alarms count from the day's local midnight, and ring at 09:00.
	if e.rings {
		w.alarm("PT9H", e.title)
	}
	if e.lead > 0 {
		w.alarm(fmt.Sprintf("-P%dDT15H", e.lead-1), e.title)
	}
	w.line("END:VEVENT")
}

func (w *writer) alarm(trigger, title string) {
	w.line("BEGIN:VALARM")
	w.line("ACTION:DISPLAY")
	w.text("DESCRIPTION", cmp.Or(plain(title), "Zählwerk"))
	w.line("TRIGGER:" + trigger)
	w.line("END:VALARM")
}

func (w *writer) day(name string, day calendar.Day) {
	w.line(name + ";VALUE=DATE:" + strings.ReplaceAll(string(day), "-", ""))
}

var escapes = strings.NewReplacer(`\`, `\\`, ",", `\,`, ";", `\;`, "\n", `\n`)

func (w *writer) text(name, value string) { w.line(name + ":" + escapes.Replace(plain(value))) }

// plain drops the control characters, which cannot be escaped.
func plain(value string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n', r == '\u2028', r == '\u2029':
			return '\n'
		case r == '\t':
			return ' '
		case unicode.IsControl(r), r == '\ufeff':
			return -1
		}
		return r
	}, value)
}

// line folds after at most 75 bytes, and never within a character.
func (w *writer) line(text string) {
	for room := 75; len(text) > room; room = 74 { // the space that continues a line counts
		for !utf8.RuneStart(text[room]) {
			room--
		}
		w.out.WriteString(text[:room])
		w.out.WriteString("\r\n ")
		text = text[room:]
	}
	w.out.WriteString(text)
	w.out.WriteString("\r\n")
}
