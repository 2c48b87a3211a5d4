package audit_test

import (
	"fmt"
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/household/account"
	"zaehlwerk/app/household/audit"
)

func TestNobodyFloodsTheLog(t *testing.T) {
	Run(t, func(_ *testing.T, w *World) {
		anna, carla := w.Admin("anna"), w.Admin("carla")
		leaked := anna.WithLevel("werkbank")
		path := "PATCH werkbank/gruppen/" + w.Group("Haushalt").User.ID.String()
		renames := 0
		rename := func(c *Client) Response {
			renames++
			return c.Do(path, fmt.Sprintf(`{"name":"Gruppe %d"}`, renames))
		}
		flood := func(c *Client) {
			for range 500 {
				rename(c).Want(200)
			}
			rename(c).Want(429, "at most 500 changes")
		}
		flood(leaked)
		anna.Do("GET werkbank/gruppen", "").Has("0.name", "Gruppe 500")
		anna.Push(1)
		rename(carla).Want(200)

		keys, err := w.App.Accounts.Keys(anna.User.ID)
		w.Check(err)
		w.Check(w.App.Accounts.RevokeKey(anna.User.Acting(), keys[1].ID))
		flood(anna)
		w.Sleep(time.Hour)
		rename(anna).Want(200)
	})
}

func TestNoUserPassesForTheProgram(t *testing.T) {
	Run(t, func(t *testing.T, w *World) {
		for _, name := range []string{"Zählwerk", " ZA\u0308HLWERK", "kommandozeile", "Command  line"} {
			_, err := w.App.Accounts.Invite(audit.CommandLine, account.Draft{Name: name})
			if err == nil {
				t.Errorf("%q was taken as a name", name)
			}
		}
	})
}
