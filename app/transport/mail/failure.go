package mail

import (
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
	"zaehlwerk/app/base/i18n"
)

// Failure is why a person's mail does not go out.
type Failure struct {
	UserID  db.ID
	Address string
	Cause   i18n.Message
	Since   time.Time
	// Retrying is false once the outbox has given up.
	Retrying bool
}

// Failures returns a failure for each person whose last mail was not taken, oldest
// first. One at an address that they no longer have is left out.
func Failures(q db.Querier) ([]Failure, error) {
	fields := func(f *Failure) []any {
		return []any{&f.UserID, &f.Address, db.JSON(&f.Cause), db.Time(&f.Since), &f.Retrying}
	}
	return db.All(q, fields, `SELECT user_id, address, cause, since,
		EXISTS (SELECT 1 FROM outbox WHERE outbox.user_id = f.user_id AND failures > 0)
		FROM mail_failures f JOIN users ON users.id = user_id AND email = address ORDER BY since`)
}

// remember keeps how the mail with an id fared, while it is still in the outbox.
func remember(tx *db.Tx, id db.ID, failure error) error {
	if failure == nil {
		return tx.Exec(`DELETE FROM mail_failures WHERE user_id = (SELECT user_id FROM outbox WHERE id = ?)`, id)
	}
	return tx.Exec(`INSERT INTO mail_failures (user_id, address, cause, since)
		SELECT user_id, address, ?, ? FROM outbox WHERE id = ?
		ON CONFLICT DO UPDATE SET address = excluded.address, cause = excluded.cause`,
		db.JSON(&fault.Of(failure).Message), tx.Now, id)
}
