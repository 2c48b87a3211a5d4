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
