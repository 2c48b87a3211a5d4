package entry

import (
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/transport/dispatch"
)

// midnight is the queue of lists whose day ends. Its work is all done in the
// claim, so it has no attempts.
type midnight struct{ *Service }

// Recover counts again for users without a zone of their own, since the
// instance's may have been changed. Claim catches up on a missed midnight.
func (m midnight) Recover(tx *db.Tx) error {
	return m.recount(tx, `user_id IN (SELECT id FROM users WHERE zone = '')`)
}

// Shift has nothing to move: midnight goes by the wall clock.
func (midnight) Shift(*db.Tx, time.Duration) error { return nil }

func (m midnight) Claim(tx *db.Tx, _ int) ([]dispatch.Attempt, time.Time, error) {
	if err := m.recount(tx, `?1 < day_start OR ?1 >= day_end`, tx.Now); err != nil {
		return nil, time.Time{}, err
	}
	next, err := db.Value[time.Time](tx, `SELECT min(day_end) FROM entry_lists WHERE day_end > ?`, tx.Now)
	return nil, next, err
}
