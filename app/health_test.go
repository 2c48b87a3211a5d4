package app_test

import (
	"os"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
)

func TestHealthTellsThatDeliveryStandsStill(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		const pageSize = 4096
		anna, _, _ := w.MoveIn()
		page, err := db.Value[int64](w.App.DB, `SELECT rootpage FROM sqlite_schema WHERE name = 'attempts'`)
		w.Check(err)
		path := w.App.DB.Path()
		w.Stop()
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		w.Check(err)
		_, err = file.WriteAt(make([]byte, pageSize), (page-1)*pageSize) // a bad sector that most writes never meet
		w.Check(err)
		w.Check(file.Close())
		w.Start()
		anna.Push(1)
		w.Sleep(time.Minute)
		anna.Push(2)
		w.Anonymous().Do("GET /api/gesundheit", "").Want(503).Has("zustand", "zustellung_steht")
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
