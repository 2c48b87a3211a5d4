package db_test

import (
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/input"
)

func TestAReleasedNameWithTypesettingIsStillFound(t *testing.T) {
	names := []string{"anna", "soﬁe", "eva\u2011lotte o’neil", "\u202aben\u00adno\u202c", "a – b \u200e c"}
	for _, name := range names {
		d := open(t)
		must(t, d.MigrateTo(13))
		must(t, d.Write(func(tx *db.Tx) error {
			return tx.Exec(`INSERT INTO users (name, folded_name, email, admin, password_hash, zone, language,
				seen_language, created_at) VALUES (?1, ?1, '', 0, '', '', '', '', 0)`, name)
		}))
		must(t, d.Migrate())
		Equal(t, name, value[string](t, d, `SELECT folded_name FROM users`), input.Fold(name))
	}
}
