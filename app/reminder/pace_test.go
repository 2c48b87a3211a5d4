package reminder_test

import (
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
)

// flap has a number go from 4 to 5 every few minutes, for a while.
func flap(c *Client, every, duration time.Duration) {
	for range duration / every {
		c.Push(4)
		c.World.Sleep(time.Minute)
		c.Push(5)
		c.World.Sleep(every - time.Minute)
	}
}

func TestNewsIsMergedAfterFiveMessagesInAnHourUntilAnHourIsCalm(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		ben.Push(5)
		phone := ben.Phone("")
		flap(ben, 4*time.Minute, time.Hour)
		w.Restart()
		flap(ben, 4*time.Minute, time.Hour)
		rung := phone.Want(5 + 3)
		for i := 5; i < len(rung); i++ {
			if gap := rung[i].At.Sub(rung[i-1].At); gap < 30*time.Minute || gap > 32*time.Minute {
				t.Errorf("message %d came after %s", i+1, gap)
			}
		}
		w.Sleep(30 * time.Minute)
		phone.Want(1) // nothing that waited is lost

		w.Sleep(time.Hour)
		flap(ben, 4*time.Minute, 12*time.Minute)
		phone.Want(3)
	})
}

func TestPastFortyMessagesNewsWaitsForTheMorningButNothingElseDoes(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		ben := w.User("ben")
		ben.Push(5)
		phone := ben.Phone(`"uebersicht":"21:00"`)
		ben.Do("POST ich/alarme", `{"zaehler":"neuePost","schwelle":9}`).Want(201)
		flap(ben, 16*time.Minute, 13*time.Hour) // too slow to be merged
		phone.Want(40)
		w.Sleep(time.Hour)
		Equal(t, "kind", phone.One().Header.Get("X-DMS-Art"), "uebersicht")
		ben.Push(9)
		w.Sleep(time.Minute)
		Equal(t, "kind", phone.One().Header.Get("X-DMS-Art"), "hinweis")

		ben.Push(11)
		w.Sleep(inBerlin("2027-01-13 06:59").Sub(w.Now()))
		phone.Want(0)
		phone.Says("2 neue Dokumente – insgesamt hast du 11 Dokumente im Eingang.")
		ben.Push(12)
		phone.Says("1 neues Dokument – insgesamt hast du 12 Dokumente im Eingang.")
	})
}

func TestAClockThatWasAheadHoldsNoNewsBack(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		ben := w.User("ben")
		ben.Push(5)
		phone := ben.Phone("")
		goTo(w, "2028-01-12 12:00")
		flap(ben, 4*time.Minute, 20*time.Minute)
		phone.Want(5)
		goTo(w, "2027-01-12 12:00")
		flap(ben, 4*time.Minute, 4*time.Minute)
		phone.Want(1)
	})
}
