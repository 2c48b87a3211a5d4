package webhook_test

import (
	"testing"
	"time"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/household/audit"
)

func (h household) history() Response {
	return h.anna.Do("GET "+h.hook.Path+"/zustellungen", "").Want(200)
}

func (h household) rows(table string) int {
	h.T.Helper()
	n, err := db.Value[int](h.App.DB, `SELECT count(*) FROM `+table)
	h.Check(err)
	return n
}

// logAttempts adds n attempts of that age to a webhook's history.
func (h household) logAttempts(hook Hook, n int, age time.Duration) {
	h.T.Helper()
	h.Check(h.App.DB.Write(func(tx *db.Tx) error {
		return tx.Exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
			INSERT INTO attempts (webhook_id, message_id, kind, number, at, duration, status, body, reply)
			SELECT ?, i, 'zaehler.geaendert', 1, ?, 0, 200, '', '' FROM n`, n, db.ParseID(hook.ID), tx.Now.Add(-age))
	}))
}

func TestTheHistoryIsNewestFirstAndKeepsThirtyDays(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		failed := h.failOnce()
		h.state().Has("naechsterVersuch", "2027-01-12T06:31:33.000Z")
		h.history().Has("#", "2", "0.ereignis", failed.ID, "0.art", "zaehler.geaendert", "0.versuch", "1", "0.zeit",
			"2027-01-12T06:31:03.000Z",
			"0.ok", "false", "0.status", "500", "0.rumpf", failed.Body, "0.antwort", "",
			"1.ok", "true", "1.fehler", "null")
		h.patch(`{"aktiv":false}`)

		h.SetClock(Epoch.AddDate(0, 0, 30).Add(time.Second))
		h.history().Has("#", "1")
		h.Sleep(time.Hour)
		h.history().Has("#", "0")
		Equal(t, "stored: the last delivery, which explains the state", h.rows("attempts"), 1)
		h.state().Has("letzteZustellung.ereignis", failed.ID)

		h.anna.Do("DELETE "+h.hook.Path, "").Want(204)
		Equal(t, "stored after deleting", h.rows("attempts"), 0)
	})
}

func TestAnUnsetClockPrunesNothing(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		h.logAttempts(h.hook, 600, 0)
		h.SetClock(time.Unix(0, 0))
		h.Sleep(2 * time.Hour)
		Equal(t, "stored", h.rows("attempts"), 601)
		h.SetClock(Epoch.Add(3 * time.Hour))
		h.Sleep(time.Hour)
		Equal(t, "stored", h.rows("attempts"), 500)
	})
}

func TestTheSameNumbersAreNoNewsAfterARestartWithoutHistory(t *testing.T) {
	inHousehold(t, func(_ *testing.T, h household) {
		h.anna.Push(4)
		h.Sleep(time.Minute)
		h.receiver.One()
		h.Restart()
		h.Check(h.App.DB.Write(func(tx *db.Tx) error { return tx.Exec(`DELETE FROM attempts`) }))
		h.anna.Push(4)
		h.anna.Push(5)
		h.anna.Push(4)
		h.Sleep(time.Hour)
		h.receiver.Want(0)
	})
}

func TestHalfAMillionAttempts(t *testing.T) {
	inHousehold(t, func(t *testing.T, h household) {
		ben := h.User("ben")
		secrets := h.rows("secrets")
		hook := ben.Webhook(h.receiver.URL)
		h.logAttempts(hook, 490_000, 0)
		h.logAttempts(h.hook, 10_000, 0)
		ben.Do("GET "+hook.Path+"/zustellungen", "").Has("#", "500", "0.ereignis", "490000")

		plan, err := db.All(h.App.DB, func(detail *string) []any { return []any{new(int), new(int), new(int), detail} },
			`EXPLAIN QUERY PLAN SELECT * FROM attempts WHERE webhook_id = 1 ORDER BY id DESC LIMIT 500`)
		h.Check(err)
		Equal(t, "steps of the plan; a second one would sort", len(plan), 1)
		Equal(t, "plan", plan[0], "SEARCH attempts USING INDEX attempts_by_webhook (webhook_id=?)")

		h.Check(h.App.Accounts.Delete(audit.CommandLine, ben.User.ID))
		Equal(t, "attempts without the user", h.rows("attempts"), 10_001)
		Equal(t, "secrets", h.rows("secrets"), secrets)
		Equal(t, "orphans", h.rows("pragma_foreign_key_check"), 0)
		h.Sleep(time.Hour)
		h.history().Has("#", "500", "0.ereignis", "10000")
		Equal(t, "attempts after pruning", h.rows("attempts"), 500)
	})
}
