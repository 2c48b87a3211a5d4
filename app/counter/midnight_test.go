package counter_test

import (
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/counter"
	"zaehlwerk/app/household/account"
)

// days are an ordinary day in Berlin, the one of 23 hours and the one of 25, with their start in UTC.
var days = map[string]struct {
	start  time.Time
	length time.Duration
}{
	"2027-01-12": {time.Date(2027, 1, 11, 23, 0, 0, 0, time.UTC), 24 * time.Hour},
	"2027-03-28": {time.Date(2027, 3, 27, 23, 0, 0, 0, time.UTC), 23 * time.Hour},
	"2027-10-31": {time.Date(2027, 10, 30, 22, 0, 0, 0, time.UTC), 25 * time.Hour},
}

func deadline(c *Client, due string) {
	c.World.T.Helper()
	c.Do("POST ich/eintraege", `{"art":"frist","titel":"Steuer","faellig":"`+due+`"}`).Want(201)
}

// dueOn gives a user a deadline and a webhook that has reported it.
func dueOn(w *World, day string) (*Client, *Receiver) {
	anna, receiver := w.Admin("anna"), w.Receiver("http://nodered.lan")
	deadline(anna, day)
	anna.Webhook(receiver.URL)
	Equal(w.T, "numbers at first", receiver.One().Counters.Numbers, counter.Numbers{Upcoming: 1})
	return anna, receiver
}

func TestMidnightWhileRunning(t *testing.T) {
	for name, day := range days {
		t.Run(name, func(t *testing.T) {
			Run(t, func(t *testing.T, w *World) {
				w.SetClock(day.start.Add(-90 * time.Second))
				_, receiver := dueOn(w, name)
				w.Sleep(30 * time.Hour)
				got, midnight := receiver.One(), day.start.Add(day.length)
				Equal(t, "numbers", got.Counters.Numbers, counter.Numbers{Overdue: 1})
				Equal(t, "stand", got.Counters.Stand, 2)
				Equal(t, "geaendert", got.Counters.Changed, midnight.Format("2006-01-02T15:04:05.000Z"))
				Equal(t, "time", got.At, midnight.Add(3*time.Second))
			})
		})
	}
}

func TestMidnightWhileStopped(t *testing.T) {
	for name, day := range days {
		t.Run(name, func(t *testing.T) {
			Run(t, func(t *testing.T, w *World) {
				w.SetClock(day.start)
				anna, receiver := dueOn(w, name)
				w.Stop()
				w.Sleep(day.length - time.Minute)
				w.Start()
				Equal(t, "overdue a minute before", anna.Counters().Overdue, 0)
				w.Crash()
				w.Sleep(2 * time.Minute)
				w.Start()
				Equal(t, "overdue at the start", anna.Counters().Overdue, 1)
				w.Sleep(time.Hour)
				Equal(t, "numbers", receiver.One().Counters.Numbers, counter.Numbers{Overdue: 1})
			})
		})
	}
}

func TestEachUserHasTheirOwnMidnight(t *testing.T) {
	Run(t, func(t *testing.T, w *World) { // 06:30 UTC
		anna, ben := w.User("anna"), w.User("ben")
		deadline(anna, "2027-01-11")
		deadline(ben, "2027-01-11")
		deadline(ben, "2027-01-19")
		w.Check(w.App.Accounts.SetProfile(ben.User.ID, account.Profile{Zone: "America/Los_Angeles"}))
		w.Sleep(90*time.Minute - time.Second)
		Equal(t, "in Berlin", anna.Counters().Numbers, counter.Numbers{Overdue: 1})
		Equal(t, "in Los Angeles", ben.Counters().Numbers, counter.Numbers{Upcoming: 1})
		w.Sleep(time.Second)
		Equal(t, "after midnight there", ben.Counters().Numbers, counter.Numbers{Upcoming: 1, Overdue: 1})

		w.Flags.TZ = "Pacific/Honolulu"
		w.Restart()
		Equal(t, "in the instance's new zone", anna.Counters().Numbers, counter.Numbers{Upcoming: 1})
	})
}

func TestAnUnsetClockCausesNoRecount(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, receiver := dueOn(w, "2027-01-12")
		w.Stop()
		w.SetClock(time.Unix(0, 0))
		w.Start()
		w.Sleep(25 * time.Hour)
		receiver.Want(0)
		deadline(anna, "2027-01-13")
		Equal(t, "counted for the last known day", anna.Counters().Numbers, counter.Numbers{Upcoming: 2})

		w.SetClock(Epoch.AddDate(0, 0, 1))
		w.Sleep(time.Minute)
		Equal(t, "once it is set", anna.Counters().Numbers, counter.Numbers{Upcoming: 1, Overdue: 1})
	})
}

func TestARecountThatIsDueAtAStartWaitsForTheClock(t *testing.T) {
	Run(t, func(t *testing.T, w *World) { // 06:30 UTC, when it is still yesterday in Honolulu
		anna := w.User("anna")
		deadline(anna, "2027-01-11")
		w.Stop()
		w.SetClock(time.Unix(0, 0))
		w.Flags.TZ = "Pacific/Honolulu"
		w.Start()
		w.SetClock(Epoch.Add(time.Minute))
		w.Sleep(time.Minute)
		Equal(t, "in the new zone", anna.Counters().Numbers, counter.Numbers{Upcoming: 1})
	})
}

func TestAMidnightThatMovesNoDeadlineWritesNothing(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.User("anna")
		deadline(anna, "2027-03-01")
		countedFor := func() string {
			day, err := db.Value[string](w.App.DB, `SELECT day FROM counted_days`)
			w.Check(err)
			return day
		}
		w.Sleep(48 * time.Hour)
		w.Restart()
		Equal(t, "the stored day", countedFor(), "2027-01-12")
		w.SetClock(time.Date(2027, 2, 21, 22, 59, 0, 0, time.UTC))
		w.Sleep(2 * time.Minute)
		Equal(t, "a week before", anna.Counters().Numbers, counter.Numbers{Upcoming: 1})
		Equal(t, "the stored day then", countedFor(), "2027-02-22")
	})
}
