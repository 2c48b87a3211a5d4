package calendar_test

import (
	"strings"
	"testing"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/fault"
)

// dates maps what is typed to its day, or to words of its refusal.
var dates = map[string]string{
	"2026-11-03": "2026-11-03", " 2026-11-3\r\n": "2026-11-03", "2026/11/03": "2026-11-03", "2026.11.03": "2026-11-03",
	"3.11.2026": "2026-11-03", "03. 11. 2026": "2026-11-03", "„3.11.2026“": "2026-11-03", "29.2.2028": "2028-02-29",
	"31/01/2027": "2027-01-31", "1/31/2027": "2027-01-31", "31-1-2027": "2027-01-31", "05/05/2027": "2027-05-05",
	"31/11/2026": "no day", "13/13/2027": "no day", "31.11.2026": "no day", "31/01/27": "four-digit year",
	"03/11/2026": "ambiguous", "3-11-26": "four-digit year", "3.11.26": "four-digit year", "3.11.": "four-digit year",
	"2026-11-03T23:00:00Z": "holds a time", "3.11.2026 0:00": "holds a time",
	"29.2.2027": "no day", "2026-13-01": "no day", "0026-11-03": "year in full", "morgen": "not a readable date",
	"46329": "not a readable date",
}

func TestDatesAsPeopleTypeThem(t *testing.T) {
	for typed, want := range dates {
		day, err := calendar.ParseDay("faellig", typed)
		if string(day) != want && (err == nil || !strings.Contains(fault.Of(err).Error(), want)) {
			t.Errorf("%q: got %q and %v, want %q", typed, day, err, want)
		}
	}
}

func FuzzParseDay(f *testing.F) {
	for typed := range dates {
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		day, err := calendar.ParseDay("faellig", typed)
		if err != nil && fault.Of(err).Field != "faellig" {
			t.Fatalf("the refusal names no field: %v", err)
		}
		if day == "" {
			return
		}
		for _, layout := range []string{time.DateOnly, "2.1.2006"} {
			if again, err := calendar.ParseDay("", day.Time().Format(layout)); again != day {
				t.Errorf("%s reads back as %q: %v", day, again, err)
			}
		}
	})
}

func TestEveryDayStartsWhereTheLastOneEnds(t *testing.T) {
	// The last four change their clocks at midnight.
	for _, name := range []string{
		"Europe/Berlin", "Australia/Lord_Howe", "America/Santiago", "America/Havana", "Asia/Beirut", "Atlantic/Azores",
	} {
		zone, err := calendar.ParseZone("TZ", name)
		if err != nil {
			t.Fatal(err)
		}
		for day := calendar.Day("2027-01-01"); day < "2028-01-01"; day = day.Add(1) {
			start := day.Start(zone)
			if calendar.DayOf(start, zone) != day || calendar.DayOf(start.Add(-1), zone) != day.Add(-1) {
				t.Errorf("%s in %s does not start at %v", day, name, start)
			}
		}
	}
}

func TestAZoneHasOneSpelling(t *testing.T) {
	for _, name := range []string{"Europe//Berlin", "Europe/./Berlin", "./Europe/Berlin"} {
		if _, err := calendar.ParseZone("zeitzone", name); err == nil {
			t.Errorf("%s was taken", name)
		}
	}
}
