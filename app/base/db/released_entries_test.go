package db_test

import (
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
)

func TestAReleasedRepeatKeepsItsLeadTimeButCountsByAShorterOne(t *testing.T) {
	d := open(t)
	must(t, d.MigrateTo(13))
	must(t, d.Write(func(tx *db.Tx) error {
		for _, statement := range []string{
			`INSERT INTO users (id, name, folded_name, email, admin, password_hash, zone, language, seen_language,
				created_at) VALUES (1, 'anna', 'anna', '', 0, '', '', '', '', 0)`,
			`INSERT INTO entries (user_id, id, kind, title, due, done, lead, every, unit, first, step) VALUES
				(1, 'bins', 'aufgabe', 'x', '2027-01-19', 0, 7, 1, 'woche', '2027-01-05', '2027-01-19'),
				(1, 'gas', 'frist', 'x', '2027-01-31', 0, 90, 3, 'monat', '2027-01-31', '2027-01-31'),
				(1, '41fee3cd-4f0e-4d30-8021-7573d043b0de', 'frist', 'x', '2027-03-01', 0, 7, 0, '', '', '')`,
			`INSERT INTO items (user_id, source, id, mail, to_do, due, lead, repeats)
				SELECT 1, 'entries', seq, 0, 0, due, lead, every > 0 FROM entries`,
		} {
			must(t, tx.Exec(statement))
		}
		return nil
	}))
	must(t, d.Migrate())
	Equal(t, "lead, acting lead, given, sent date and namer", value[string](t, d, `
		SELECT group_concat(concat_ws(' ', e.lead, i.lead, lead_given, sent_due, named_by), ', ' ORDER BY seq)
		FROM entries e JOIN items i ON i.id = seq`), "7 6 1 2027-01-05 1, 90 88 1 2027-01-31 1, 7 7 0 2027-03-01")
}
