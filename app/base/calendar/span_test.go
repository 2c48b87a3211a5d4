package calendar_test

import (
	"testing"
	"time"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/fault"
)

func TestTimesAsPeopleTypeThem(t *testing.T) {
	for typed, want := range map[string]calendar.TimeOfDay{
		"07:30": "07:30", "7:30": "07:30", "07.30": "07:30", " 7.30 Uhr\r\n": "07:30", "07:30:00": "07:30",
		"7": "07:00", "24:00": "00:00", "": "",
	} {
		if got, err := calendar.ParseTimeOfDay("zeit", typed); got != want || err != nil {
			t.Errorf("%q: got %q and %v, want %q", typed, got, err, want)
		}
	}
	for _, typed := range []string{"7:3", "7.5", "24:01", "7:60", "730", "7:30 pm", "früh"} {
		if got, err := calendar.ParseTimeOfDay("zeit", typed); !fault.Is(err, fault.Invalid) {
			t.Errorf("%q: got %q and %v, want a refusal", typed, got, err)
		}
	}
}

func TestASpanNeedsTwoDifferentEnds(t *testing.T) {
	for ends, want := range map[[2]string]string{
		{"22:00", ""}: "time.span_half", {"", "7"}: "time.span_half", {"7", "07.00"}: "time.span_same",
	} {
		_, err := calendar.ParseSpan("ruhezeit", ends[0], ends[1])
		if got := fault.Of(err).Message.Key; got != want {
			t.Errorf("%q: got %s, want %s", ends, got, want)
		}
	}
}

func TestTheWallClockAcrossItsChanges(t *testing.T) {
	berlin, err := calendar.ParseZone("", "Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	const layout = "2006-01-02 15:04 MST"
	night := calendar.Span{From: "22:00", Until: "07:00"}
	early := calendar.Span{From: "01:00", Until: "02:30"}
	for want, got := range map[string]time.Time{
		"2027-03-28 03:00 CEST": calendar.TimeOfDay("02:30").On("2027-03-28", berlin),
		"2027-10-31 02:30 CEST": calendar.TimeOfDay("02:30").On("2027-10-31", berlin),
		"2027-10-31 07:30 CET":  calendar.TimeOfDay("07:30").On("2027-10-31", berlin),
		"2027-10-31 00:00 CEST": calendar.TimeOfDay("00:00").On("2027-10-31", berlin),
		"2027-03-28 07:00 CEST": night.End(time.Date(2027, 3, 27, 22, 0, 0, 0, berlin), berlin),
		"2027-03-27 21:59 CET":  night.End(time.Date(2027, 3, 27, 21, 59, 0, 0, berlin), berlin),
		"2027-10-31 02:30 CET":  early.End(time.Date(2027, 10, 31, 1, 10, 0, 0, time.UTC), berlin),
		"2041-01-01 07:00 CET":  night.End(time.Date(2040, 12, 31, 23, 0, 0, 0, berlin), berlin),
	} {
		if got := got.In(berlin).Format(layout); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}

	from := time.Date(2027, 10, 30, 21, 0, 0, 0, berlin)
	until := time.Date(2027, 11, 1, 8, 0, 0, 0, berlin)
	for span, want := range map[calendar.Span]time.Duration{night: 17 * time.Hour, {}: 36 * time.Hour} {
		if got := span.Outside(from, until, berlin); got != want {
			t.Errorf("outside %v: got %v, want %v", span, got, want)
		}
	}
}
