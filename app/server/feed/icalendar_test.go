package feed

import (
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// refusals are the flaws for which Home Assistant's parser refuses a whole feed, or
// ical.js an event. Each looks at the unfolded lines of one event.
var refusals = map[string]func(event string) bool{
	"a control character or a raw line break": func(event string) bool {
		return strings.ContainsFunc(strings.ReplaceAll(event, "\r\n", ""), func(r rune) bool {
			return unicode.IsControl(r) || r == '\u2028' || r == '\u2029'
		})
	},
	"a line that is no property": func(event string) bool {
		return count(event, `[A-Z-]+(;VALUE=DATE)?:.*`) != strings.Count(event, "\r\n")
	},
	"an alarm without a description": func(event string) bool {
		return count(event, `ACTION:DISPLAY\r\nDESCRIPTION:.+`) != count(event, `BEGIN:VALARM`)
	},
	"a malformed duration": func(event string) bool {
		return count(event, `TRIGGER:-?P(\d+D)?T\d+H`) != count(event, `TRIGGER.*`)
	},
	"a malformed URL": func(event string) bool { return count(event, `URL:https?://[!-~]+`) != count(event, `URL.*`) },
	"a date mixed with a time, without VALUE=DATE, or with five digits for its year": func(event string) bool {
		return count(event, `DTSTART;VALUE=DATE:\d{8}`) != 1 || count(event, `DTEND;VALUE=DATE:\d{8}`) != 1
	},
	"an end and a duration": func(event string) bool { return count(event, `DURATION.*`) > 0 },
	"two summaries":         func(event string) bool { return count(event, `SUMMARY.*`) != 1 },
	"a status":              func(event string) bool { return count(event, `STATUS.*`) > 0 },
	"a time zone":           func(event string) bool { return count(event, `[^:]*TZID.*`) > 0 },
}

func count(text, line string) int {
	return len(regexp.MustCompile(`(?m)^`+line+`\r$`).FindAllString(text, -1))
}

// CheckForReaders fails the test for anything that a reader refuses, and returns the events unfolded.
func CheckForReaders(t *testing.T, feed string) (events []string) {
	t.Helper()
	if !strings.HasPrefix(feed, "BEGIN:VCALENDAR\r\n") || !strings.HasSuffix(feed, "END:VCALENDAR\r\n") {
		t.Fatalf("a byte order mark or something else stands around the calendar: %q", feed)
	}
	for line := range strings.SplitSeq(feed, "\r\n") {
		if len(line) > 75 || !utf8.ValidString(line) {
			t.Errorf("folded wrongly: %q", line)
		}
	}
	events = strings.Split(strings.ReplaceAll(feed, "\r\n ", ""), "\r\nBEGIN:VEVENT\r\n")[1:]
	for i := range events {
		events[i] = strings.TrimSuffix(events[i], "\r\n") + "\r\n"
	}
	for _, event := range events[:min(len(events), 5)] {
		for flaw, has := range refusals {
			if has(event) {
				t.Errorf("%s in %q", flaw, event)
			}
		}
	}
	return events
}

func FuzzNoTextBreaksTheCalendar(f *testing.F) {
	for _, text := range []string{
		"Müller, Söhne; \\ & Co", "zwei\nZeilen\r\nund\rmehr",
		"\ufeff\x00\x07\x1b\x7f\u0085\u2028Steuer\t1", "\xff\xfe",
		"x\r\nSUMMARY:zwei\r\nSTATUS:COMPLETED\r\nEND:VEVENT", strings.Repeat("ä€😀", 60), "\x01", "",
	} {
		f.Add(text, uint8(1))
	}
	f.Fuzz(func(t *testing.T, text string, lead uint8) {
		e := event{"e1", "2027-12-31", text, text, "http://nas.lan/", true, int(lead)}
		if events := CheckForReaders(t, string(encode(1, text, []event{e}))); len(events) != 1 {
			t.Errorf("%d events", len(events))
		}
	})
}

func TestALinkThatIsNoAddressIsLeftOut(t *testing.T) {
	for _, link := range []string{"http:///posten/e1", "http://[::1/posten/e1", "http://nas:port/"} {
		feed := string(encode(1, "Anna", []event{{id: "e1", day: "2027-01-31", title: "Steuer", link: link}}))
		if count(feed, `URL.*`) > 0 {
			t.Errorf("%s is in %s", link, feed)
		}
	}
}
