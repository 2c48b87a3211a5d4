package db_test

import (
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
)

func TestAReleasedTickBecomesADeedThatCanBeFound(t *testing.T) {
	d := open(t)
	must(t, d.MigrateTo(13))
	must(t, d.Write(func(tx *db.Tx) error {
		must(t, tx.Exec(`INSERT INTO users (id, name, folded_name, email, admin, password_hash, zone, language,
			seen_language, created_at) VALUES (1, 'anna', 'anna', '', 0, '', '', '', '', 0)`))
		return tx.Exec(`INSERT INTO entries (user_id, id, kind, title, due, done, done_at, done_by) VALUES
			(1, 'a', 'post', 'TÜV', '', 1, 77, 1), (1, 'b', 'post', 'École', '', 1, NULL, NULL),
			(1, 'c', 'post', 'Maß', '', 0, NULL, NULL)`)
	}))
	must(t, d.Migrate())
	Equal(t, "deeds", value[string](t, d,
		`SELECT group_concat(concat_ws('|', item, at, who, title, words), ' ' ORDER BY id) FROM deeds`),
		"2||École|école 1|77|anna|TÜV|tuev")
	Equal(t, "entries", value[string](t, d,
		`SELECT group_concat(done_by || '|' || words, ' ' ORDER BY seq) FROM entries`),
		"anna|tuev |école |mass")
}
