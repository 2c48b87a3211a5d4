package reminder_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/reminder"
)

func zone(name string) *time.Location {
	loaded, err := time.LoadLocation(name)
	if err != nil {
		panic(err)
	}
	return loaded
}

var berlin = zone("Europe/Berlin")

// inBerlin reads a time such as "2027-01-13 07:30".
func inBerlin(text string) time.Time {
	t, err := time.ParseInLocation("2006-01-02 15:04", text, berlin)
	if err != nil {
		panic(err)
	}
	return t
}

// goTo makes the wall clock jump to a time in Berlin.
func goTo(w *World, text string) { w.SetClock(inBerlin(text)) }

func mailChange(before, after int64) counter.Change {
	change := counter.Change{Before: counter.Numbers{NewMail: before}, After: counter.Numbers{NewMail: after}}
	change.Arrivals = []counter.Arrival{{In: change.After.Over(change.Before)}}
	return change
}

func TestNewsIsWhatRoseAndCanStillBeThere(t *testing.T) {
	wishes, noon := reminder.Wishes{Numbers: counter.Names}, inBerlin("2027-01-12 12:00")
	for _, c := range []struct {
		counts []int64
		news   int64
	}{
		{[]int64{15, 12, 14}, 2}, {[]int64{15, 17, 14}, 2}, {[]int64{15, 12}, 0},
		{[]int64{0, 3, 0}, 0}, {[]int64{0, 3, 1}, 1}, {[]int64{5, 8, 0, 1}, 1},
	} {
		var marks reminder.Marks
		last := c.counts[0]
		for _, count := range c.counts[1:] {
			marks, last = wishes.Changed(marks, mailChange(last, count)), count
		}
		_, speech := wishes.Fired(marks, false, noon, reminder.Facts{Numbers: counter.Numbers{NewMail: last}})
		Equal(t, fmt.Sprint("news of ", c.counts), speech.News.NewMail, c.news)
	}
}

func TestASuccessClearsOnlyWhatWasSent(t *testing.T) {
	wishes, noon := reminder.Wishes{Numbers: counter.Names}, inBerlin("2027-01-12 12:00")
	facts := reminder.Facts{Numbers: counter.Numbers{NewMail: 9}}
	marks, sent := wishes.Fired(wishes.Changed(reminder.Marks{}, mailChange(0, 2)), false, noon, facts)
	marks = wishes.Changed(marks, mailChange(2, 3)) // in flight

	_, retry := wishes.Fired(marks, false, noon, facts)
	Equal(t, "news after a failure", retry.News.NewMail, 3)
	_, next := wishes.Fired(marks.Heard(sent), false, noon, facts)
	Equal(t, "news after a success", next.News.NewMail, 1)
}

func TestAFloodOfArrivalsIsCountedButNotListed(t *testing.T) {
	wishes, marks := reminder.Wishes{Numbers: counter.Names}, reminder.Marks{}
	facts := reminder.Facts{Numbers: counter.Numbers{NewMail: 1000}, Items: map[counter.Key]counter.Numbers{}}
	for i := range int64(1000) {
		arrival := counter.Arrival{Key: counter.Key(fmt.Sprint(i)), In: counter.Numbers{NewMail: 1}}
		change := mailChange(i, i+1)
		change.Arrivals, facts.Items[arrival.Key] = []counter.Arrival{arrival}, arrival.In
		marks = wishes.Changed(marks, change)
	}
	marks, speech := wishes.Fired(marks, false, inBerlin("2027-01-12 12:00"), facts)
	Equal(t, "news", speech.News.NewMail, 1000)
	Equal(t, "items in the marks", len(marks.Tried.Items), 100)
}

func TestWhenASummaryIsNext(t *testing.T) {
	sent := func(days ...calendar.Day) reminder.SummaryLog { return reminder.SummaryLog{Sent: days} }
	for _, c := range []struct {
		what      string
		log       reminder.SummaryLog
		at        calendar.TimeOfDay
		now, want string
	}{
		{"before its time", sent(), "07:30", "2027-01-12 07:00", "12 07:30"},
		{"missed", sent("2027-01-09"), "07:30", "2027-01-12 15:00", "12 15:00"},
		{"sent", sent("2027-01-12"), "07:30", "2027-01-12 15:00", "13 07:30"},
		{"after a clock that was far ahead", sent("2031-05-05"), "07:30", "2027-01-12 07:00", "12 07:30"},
		{"after a jump back", sent("2027-01-11", "2027-01-12"), "07:30", "2027-01-11 09:00", "13 07:30"},
		{"in the hour that summer time skips", sent(), "02:30", "2027-03-28 01:00", "28 03:00"},
	} {
		Equal(t, c.what, c.log.Next(c.at, inBerlin(c.now)).In(berlin).Format("02 15:04"), c.want)
	}
	Equal(t, "with an unset clock", sent().Next("07:30", inBerlin("1970-01-01 09:00")), time.Time{})
}

// The phone sleeps until Next, as the dispatcher has it do, and some messages fail.
func TestAnyWishesGiveOneSummaryADayAndQuietNights(t *testing.T) {
	zones := []*time.Location{berlin, zone("America/Santiago"), zone("Australia/Lord_Howe"), zone("Asia/Kathmandu")}
	facts := reminder.Facts{Numbers: counter.Numbers{NewMail: 1}}
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		hour := func(from, count int) calendar.TimeOfDay {
			return calendar.TimeOfDay(fmt.Sprintf("%02d:30", (from+random.IntN(count))%24))
		}
		wishes := reminder.Wishes{Numbers: counter.Names, Summary: hour(0, 20)}
		if seed%2 == 0 {
			wishes.Quiet, wishes.Summary = calendar.Span{From: hour(21, 4), Until: hour(2, 5)}, hour(7, 10)
		}
		var marks reminder.Marks
		summaries := map[calendar.Day]int{}
		now := time.Date(2027, 1, 1, 0, 0, 0, 0, zones[random.IntN(len(zones))])
		for now.Year() == 2027 {
			if random.IntN(3) == 0 {
				marks = wishes.Changed(marks, mailChange(0, 1))
			}
			var speech reminder.Speech
			marks, speech = wishes.Fired(marks, false, now, facts)
			if !speech.IsSilent() && wishes.IsQuiet(now) {
				t.Fatalf("seed %d: it speaks at %s", seed, now)
			}
			if !speech.IsSilent() && random.IntN(5) > 0 {
				marks = marks.Heard(speech)
				summaries[calendar.DayOf(now, now.Location())] += int(speech.Summary.NewMail)
			}
			marks = stored(t, marks)
			wakes := wishes.Next(marks, false, now.Add(time.Minute)).In(now.Location())
			now = now.Add(min(wakes.Sub(now), time.Duration(1+random.IntN(20))*time.Hour))
		}
		for day := calendar.Day("2027-01-01"); day < "2028"; day = day.Add(1) {
			Equal(t, fmt.Sprintf("seed %d: summaries on %s", seed, day), summaries[day], 1)
		}
	}
}

func stored(t *testing.T, marks reminder.Marks) (loaded reminder.Marks) {
	text, err := json.Marshal(marks)
	if err == nil {
		err = json.Unmarshal(text, &loaded)
	}
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}
