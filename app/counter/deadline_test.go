package counter_test

import (
	"errors"
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/calendar"
	"zaehlwerk/app/counter"
)

func TestANewDeadlineReplacesOnlyTheOneThatWasShown(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.User("anna")
		anna.Do("POST ich/eintraege", `{"art":"frist","titel":"Einspruch","faellig":"2031-03-01"}`).Want(201)
		set := func(shown, due calendar.Day) error {
			return w.App.Counters.SetDeadline(t.Context(), anna.User.Acting(), "e1", shown, due)
		}
		w.Check(set("2031-03-01", "2031-03-05"))
		w.Check(set("2031-03-01", "2031-03-05")) // a second tap
		Equal(t, "another date is refused", errors.Is(set("2031-03-01", "2031-03-09"), counter.ErrOvertaken), true)
		anna.Do("GET ich/verlauf", "").Has("#", "1", "0.faellig", "2031-03-05")
	})
}
