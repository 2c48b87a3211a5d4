package app_test

import (
	"database/sql"
	"errors"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
)

func TestHealthTellsThatDeliveryStandsStill(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, _, _ := w.MoveIn()
		anna.Push(1)
		w.Check(w.App.DB.Freeze(errors.New("refused"), func() error {
			w.Sleep(time.Minute)
			w.Anonymous().Do("GET /api/gesundheit", "").Want(503).Has("zustand", "zustellung_steht")
			return nil
		}))
	})
}

func TestALockThatAnotherProcessHoldsAsksForAnotherTry(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna := w.Admin("anna")
		browser := anna.Browser()
		other, err := sql.Open("sqlite", w.App.DB.Path())
		w.Check(err)
		other.SetMaxOpenConns(1)
		// The requests are to meet the lock without the wait.
		w.Check(w.App.DB.Write(func(tx *db.Tx) error {
			_, err := db.Value[int](tx, `PRAGMA busy_timeout = 1`)
			return err
		}))
		_, err = other.ExecContext(t.Context(), `BEGIN IMMEDIATE`)
		w.Check(err)
		for _, reply := range []Response{
			anna.Do("PUT ich/zahlen/skript", `{"neuePost":1}`, "Accept-Language", "en"),
			browser.Post("/werkbank/wartung/modus", "aktiv", "1"),
		} {
			reply.Want(503, "Another program has locked the database")
			Equal(t, "Retry-After", reply.Header.Get("Retry-After"), "60")
		}
		w.Anonymous().Do("GET /api/gesundheit", "").Want(503).Has("zustand", "datenbank_gesperrt")

		w.Check(other.Close())
		w.Sleep(time.Minute)
		w.Anonymous().Do("GET /api/gesundheit", "").Want(200)
		anna.Push(1)
	})
}

func TestWorkThatFailsToStartAgainIsReportedAndTriedAgain(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		anna, receiver, _ := w.MoveIn()
		rename := func(from, to string) error {
			return w.App.DB.Write(func(tx *db.Tx) error { return tx.Exec(`ALTER TABLE ` + from + ` RENAME TO ` + to) })
		}
		w.Check(w.App.Suspend(func() error { return rename("sources", "away") })) // as a restore does
		w.Sleep(time.Minute)
		w.Anonymous().Do("GET /api/gesundheit", "").Want(503).Has("zustand", "zustellung_steht")

		w.Check(rename("away", "sources"))
		anna.Push(1)
		w.Sleep(time.Minute)
		w.Anonymous().Do("GET /api/gesundheit", "").Want(200)
		Equal(t, "neuePost", receiver.One().Counters.NewMail, 1)
	})
}
