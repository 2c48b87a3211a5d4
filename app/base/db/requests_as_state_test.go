package db_test

import (
	"testing"

	. "zaehlwerk/app/apptest"
	"zaehlwerk/app/base/db"
)

// releasedRequests is format 2 with a request, or a lock, of every sort that it could hold.
var releasedRequests = []string{
	`INSERT INTO users (id, name, folded_name, email, admin, password_hash, zone, language, seen_language, created_at)
	SELECT key + 1, value, value, '', 0, '', '', '', '', 0 FROM json_each('["ben", "cleo", "Haushalt"]')`,
	`INSERT INTO approvals VALUES ('targets', 'http://ok.lan', 'null', 0), ('sources', '/srv/all', 'null', 0)`,
	`INSERT INTO private_folders (user_id, place) VALUES (2, '/srv/cleo')`,
	`INSERT INTO approval_requests (list, user_id, asked_by, place, kinds, state, changed_at) VALUES
		('targets', 1, 1, 'http://ntfy.lan', '["ntfy"]', 'waiting', 7),
		('targets', 1, 1, 'http://no.lan', 'null', 'declined', 8),
		('targets', 1, 1, 'http://deleted.lan', 'null', 'waiting', 9),
		('targets', 3, 1, 'http://left.lan', 'null', 'waiting', 9),
		('sources', 1, 1, '/srv/ben', 'null', 'waiting', 10),
		('sources', 1, 1, '/srv/deleted', 'null', 'waiting', 11),
		('sources', 2, 2, 'http://paperless.lan', 'null', 'waiting', 12)`,
	`INSERT INTO webhooks (name, user_id, origin, receiver, switch, approved, last_start, trouble_since, secret_id)
	VALUES ('runs', 1, 'http://ok.lan', 'standard', 'aktiv', 1, 1, NULL, 0),
		('waits', 1, 'http://ntfy.lan', 'ntfy', 'aktiv', 0, NULL, 1, 0),
		('other kind', 1, 'http://ntfy.lan', 'homey', 'aktiv', 0, NULL, 1, 0),
		('declined', 1, 'http://no.lan', 'standard', 'aktiv', 0, NULL, 1, 0),
		('asker left', 3, 'http://left.lan', 'standard', 'aus', 0, NULL, NULL, 0),
		('lost', 1, 'http://lost.lan', 'standard', 'aktiv', 0, 1, 1, 0),
		('locked', 1, 'http://ok.lan', 'standard', 'gesperrt', 1, 1, 1, 0)`,
	`UPDATE webhooks SET set_up_by = 1`,
	`INSERT INTO locked_places VALUES (2, 'a hash'), (2, 'another')`,
	`INSERT INTO sources (name, user_id, kind, place, read_at, settings, revision, memo)
	SELECT *, '{}', 0, '' FROM (VALUES ('pushed', 1, 'zahlen', '', 1), ('below', 1, 'ordner', '/srv/all/x', 1),
		('beside', 1, 'ordner', '/srv/all2', 1), ('private', 2, 'ordner', '/srv/cleo', 1),
		('not his', 1, 'ordner', '/srv/cleo', NULL), ('waits', 1, 'ordner', '/srv/ben', NULL))`,
}

func TestReleasedRequestsAndLocksBecomeStates(t *testing.T) {
	d := open(t)
	must(t, d.MigrateTo(13))
	for _, statement := range releasedRequests {
		must(t, d.Write(func(tx *db.Tx) error { return tx.Exec(statement) }))
	}
	must(t, d.Migrate())
	rows := func(columns, table string) string {
		return value[string](t, d, `SELECT group_concat(concat_ws(' ', `+columns+`), ', ' ORDER BY id) FROM `+table)
	}
	Equal(t, "webhooks", rows(`name, approval, asked_by, approval_at, iif(trouble_since, '!', NULL)`, "webhooks"),
		"runs approved, waits waiting 1 7, other kind unasked, declined declined 1 8, asker left unasked, "+
			"lost revoked !, locked approved !")
	Equal(t, "sources", rows(`name, approval, asked_by, approval_at`, "sources"),
		"pushed approved, below approved, beside revoked, private approved, not his unasked, waits waiting 1 10, "+
			"Paperless waiting 2 12")
	Equal(t, "locks", rows(`webhook_id, user_id, person_id, quote(origin)`, "locks"), "7 1 1 'http://ok.lan', 2 2 ''")
}
