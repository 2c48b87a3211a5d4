package entry

import (
	"errors"
	"flag"
	"testing"

	"pgregory.net/rapid"

	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/base/when"
)

// Whatever else happens to a repeat between its ticks, each tick keeps the promises.
func TestATickNeverMovesADateBackwardsOrDropsAMonthlyStep(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		if err := errors.Join(flag.Set("rapid.seed", "20270112"), flag.Set("rapid.nofailfile", "true")); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		today := calendar.Day("2027-01-01").Add(rapid.IntRange(0, 800).Draw(t, "today"))
		someDay := func() calendar.Day { return today.Add(rapid.IntRange(-70, 100).Draw(t, "days off")) }
		someRepeat := func() *Repeat {
			return &Repeat{rapid.IntRange(1, 13).Draw(t, "every"), rapid.SampledFrom(Units).Draw(t, "unit")}
		}
		e := Entry{Kind: Task, Title: "x"}
		edit := func(d Draft) {
			var err error
			if e, err = d.over(e, today); err != nil {
				t.Fatal(err)
			}
		}
		edit(Draft{Due: new(string(someDay())), Repeat: someRepeat()})
		t.Repeat(map[string]func(*rapid.T){
			"time passes":     func(t *rapid.T) { today = today.Add(rapid.IntRange(1, 60).Draw(t, "days")) },
			"postpone":        func(*rapid.T) { e, _ = e.postponed(someDay()) }, // a refusal leaves it as it is
			"change the date": func(*rapid.T) { edit(Draft{Due: new(string(someDay()))}) },
			"change interval": func(*rapid.T) { edit(Draft{Repeat: someRepeat()}) },
			"tick": func(t *rapid.T) {
				before := e
				e = e.tickedOff(today)
				if e.Done || e.Due < before.Due || e.step <= before.step || e.step != nextStep(before, today) {
					t.Fatalf("on %s, a tick took %+v to %+v", today, before, e)
				}
			},
		})
	})
}

// nextStep walks through the calendar day by day.
func nextStep(e Entry, today calendar.Day) calendar.Day {
	months := 0
	for day := e.step.Add(1); ; day = day.Add(1) {
		if day.Time().Day() == 1 {
			months++
		}
		if !e.Repeat.owed() {
			if day > today && day > e.Due && day.Since(e.step)%e.Repeat.days() == 0 {
				return day
			}
		} else if months == e.Repeat.months() &&
			(day.Time().Day() == e.first.Time().Day() || day.Add(1).Time().Day() == 1) {
			return day
		}
	}
}

func TestTheLongestLeadTimeIsOneDayLessThanTheShortestStep(t *testing.T) {
	for months := 1; months <= 13; months++ {
		shortest := 1000
		for day := calendar.Day("2025-01-01"); day < "2027-01-01"; day = day.Add(1) {
			shortest = min(shortest, day.AddMonths(months).Since(day))
		}
		if got := (Repeat{months, when.Month}).actingLead(1000); got != shortest-1 {
			t.Errorf("every %d months: %d days, want %d", months, got, shortest-1)
		}
	}
}
