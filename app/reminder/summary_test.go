package reminder_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/config"
	"zaehlwerk/app/household/account"
)

func addDeadline(c *Client, id string, due calendar.Day, lead int) {
	c.World.T.Helper()
	body := fmt.Sprintf(`{"art":"frist","titel":"Kfz-Steuer","faellig":%q,"vorlauf":%d}`, due, lead)
	c.Do("PUT ich/eintraege/"+id, body).Want(http.StatusCreated)
}

// liveThrough has the wall clock show a time of day, and lets the minutes around it pass.
func liveThrough(w *World, day calendar.Day, at calendar.TimeOfDay, zone *time.Location) {
	w.SetClock(at.On(day, zone).Add(-time.Minute))
	w.Sleep(2 * time.Minute)
}

func TestADeadlineIsHeardWhenItComesCloseAndUntilItIsDone(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		const due calendar.Day = "2027-02-15"
		ben := w.User("ben")
		phone := ben.Phone(Suggested)
		addDeadline(ben, "tax", due, 30)
		want := map[calendar.Day]string{
			due.Add(-30): "1 Frist steht neu an. ", due.Add(-1): "1 Frist ist morgen fällig. ",
			due: "1 Frist ist heute fällig. 4", due.Add(1): "1 Frist ist überfällig. 4",
			due.Add(2): "1 Frist ist überfällig. 4",
		}
		for day := due.Add(-33); day < due.Add(6); day = day.Add(1) {
			if day == due.Add(3) {
				ben.Do("DELETE ich/eintraege/tax", "").Want(http.StatusNoContent)
			}
			liveThrough(w, day, "00:00", berlin)
			liveThrough(w, day, "07:30", berlin)
			var heard []string
			for _, message := range phone.Take() {
				heard = append(heard, message.Body, message.Header.Get("Priority"))
				Equal(t, "kind", message.Header.Get("X-DMS-Art"), "uebersicht")
			}
			Equal(t, "words and priority on "+string(day), strings.Join(heard, " "), want[day])
		}
	})
}

// The machine sleeps between the times that matter, which to the app is a jump of the clock.
func TestAYearHasOneSummaryOnEachDayWithSomethingToSay(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben, here := w.User("ben"), berlin
		phone := ben.Phone(Suggested)
		summaries, want := map[calendar.Day]int{}, map[calendar.Day]int{}
		listen := func() {
			for _, message := range phone.Take() {
				if at := calendar.TimeOf(message.At, here); at < "07:00" || at >= "22:00" {
					t.Errorf("it says %q at %s", message.Body, message.At.In(here))
				}
				if message.Header.Get("X-DMS-Art") == "uebersicht" {
					summaries[calendar.DayOf(message.At, here)]++
				}
			}
		}
		moves := map[calendar.Day]string{"2027-06-01": "America/Los_Angeles", "2027-06-20": "Europe/Berlin"}
		for n := range 365 {
			day := calendar.Day("2027-01-13").Add(n)
			w.SetClock(calendar.TimeOfDay("02:30").On(day, here))
			ben.Push(n % 5) // a letter each night, and all are filed on the fifth
			want[day] = min(n%5, 1)
			w.Sleep(time.Minute)
			switch {
			case n%31 == 1: // it is off all morning
				w.Stop()
				w.SetClock(calendar.TimeOfDay("15:00").On(day, here))
				w.Start()
			case n%37 == 2: // it boots without a clock
				w.Crash()
				w.SetClock(time.Unix(0, 0))
				w.Start()
				liveThrough(w, day, "09:00", here)
			default:
				liveThrough(w, day, "07:00", here)
				liveThrough(w, day, "07:30", here)
			}
			w.Sleep(time.Minute)
			if n%29 == 3 {
				w.Crash()
				w.Start()
			}
			if n%10 == 2 { // the clock is set back by a day, and forward again
				liveThrough(w, day.Add(-1), "07:30", here)
				liveThrough(w, day, "07:30", here)
			}
			listen()
			if name, moving := moves[day]; moving {
				w.Check(w.App.Accounts.SetProfile(ben.User.ID, account.Profile{Zone: name}))
				here = zone(name)
				w.Sleep(2 * time.Minute)
				liveThrough(w, day, "07:30", here)
				listen()
			}
		}
		for day, count := range want {
			Equal(t, "summaries on "+string(day), summaries[day], count)
		}
	}, withoutBackups(t))
}

// withoutBackups has the nightly backup fail at once. A year of them takes longer than all the rest.
func withoutBackups(t *testing.T) func(*config.Flags) {
	t.Helper()
	notAFolder := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(notAFolder, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	return func(flags *config.Flags) { flags.BackupDir = notAFolder }
}

func TestAMissedSummaryFollowsOnItsDayOrNotAtAll(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		ben.Push(1)
		phone := ben.Phone(Suggested)
		w.Stop()
		goTo(w, "2027-01-13 22:30")
		w.Start()
		phone.Says()
		liveThrough(w, "2027-01-14", "07:00", berlin)
		phone.Says()
		liveThrough(w, "2027-01-14", "07:30", berlin)
		phone.Says("1 Dokument wartet.")
	})
}

func TestAFailedSummaryIsRetriedWithThatMomentsNumbers(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		ben.Push(5)
		phone := ben.Phone(Suggested)
		phone.Answer(Status(http.StatusBadGateway))
		liveThrough(w, "2027-01-13", "07:30", berlin)
		phone.Want(2)
		ben.Push(2)
		phone.Answer(ConfirmAsNtfy)
		retry := phone.Says("2 Dokumente warten.")[0]
		Equal(t, "attempt", retry.Header.Get("X-DMS-Art")+" "+retry.Header.Get("X-DMS-Versuch"), "uebersicht 3")
		ben.Do("GET "+phone.Path, "").Has("letzteZustellung.art", "uebersicht", "fehlschlaege", "0")
		w.Sleep(time.Hour)
		phone.Says()
	})
}

func TestATimeThatHasPassedFirstCountsTomorrow(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		ben.Push(1)
		goTo(w, "2027-01-12 10:00")
		phone := ben.Phone(Suggested)
		ben.Do("GET "+phone.Path, "").Has("letzteZustellung.art", "zaehler.geaendert")
		ben.Do("PATCH "+phone.Path, `{"uebersicht":"9:00"}`).Has("uebersicht", "09:00")
		phone.Says()
		ben.Do("PATCH "+phone.Path, `{"uebersicht":"10.03"}`).Has("uebersicht", "10:03")
		phone.Says("1 Dokument wartet.")
		ben.Do("PATCH "+phone.Path, `{"uebersicht":"10:04"}`).Want(200)
		w.Sleep(time.Minute)
		phone.Says()
	})
}

func TestPushedDeadlinesAreNewOnlyWhenTheyRise(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		phone := ben.Phone(Suggested)
		for i, step := range []struct {
			upcoming int
			says     []string
		}{{2, []string{"2 Fristen stehen neu an."}}, {2, nil}, {1, nil}, {2, []string{"1 Frist steht neu an."}}} {
			ben.Do("PUT ich/zahlen/test", fmt.Sprintf(`{"anstehend":%d}`, step.upcoming)).Want(200)
			liveThrough(w, calendar.Day("2027-01-13").Add(i), "07:30", berlin)
			phone.Says(step.says...)
		}
	})
}

func TestAHolidaySilencesThePhoneAndEndsAfterTheQuietHours(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		phone := ben.Phone(Suggested)
		ben.Do("PATCH "+phone.Path, `{"pauseBis":"2027-01-14"}`).Has("zustand", "aus")
		ben.Push(2)
		liveThrough(w, "2027-01-13", "07:30", berlin)
		liveThrough(w, "2027-01-14", "00:00", berlin)
		phone.Says()
		ben.Do("GET "+phone.Path, "").Has("zustand", "aktiv", "pauseBis", "null")
		liveThrough(w, "2027-01-14", "07:00", berlin)
		phone.Says("Du hast 2 neue Dokumente.")
		liveThrough(w, "2027-01-14", "07:30", berlin)
		phone.Says("2 Dokumente warten.")
	})
}
