package export

// table is one pair of files.
type table struct {
	name    string
	columns []column
	// from ends the query. Its parameter is the user's id, or NULL for everyone.
	from string
	// adminOnly tables belong to no user, and their query has no parameter.
	adminOnly bool
}

type column struct {
	name, expression string
	kind             kind
}

var (
	owner = column{"benutzer", "users.name", text}
	// A source that has added nothing yet has no row of numbers.
	numbers = []column{
		{"neuePost", "coalesce(new_mail, 0)", number}, {"zuErledigen", "coalesce(to_do, 0)", number},
		{"anstehend", "coalesce(upcoming, 0)", number}, {"ueberfaellig", "coalesce(overdue, 0)", number},
	}
)

const (
	chosen = ` WHERE users.id = coalesce(?, users.id) ORDER BY users.id`
	owned  = ` JOIN users ON users.id = t.user_id` + chosen

	sourcesWithReports = `sources t LEFT JOIN reports r ON r.user_id = t.user_id AND source = CAST(t.id AS TEXT)`
	// A membership belongs to the export of its member, and to that of its group.
	memberships = `memberships JOIN users g ON g.id = group_id JOIN users m ON m.id = member_id
		WHERE coalesce(?, g.id) IN (g.id, m.id) ORDER BY g.id, m.id`
)

// tables names every column that an export holds, so that no new one gets in by
// itself. Webhooks stay out altogether: their addresses are often credentials.
var tables = []table{
	{name: "benutzer", from: `users` + chosen, columns: []column{
		{"name", "name", text}, {"email", "nullif(email, '')", text}, {"admin", "admin", flag},
		{"zeitzone", "nullif(zone, '')", text}, {"sprache", "nullif(language, '')", text}, {"angelegt", "created_at",
			instant},
		{"gruppe", "is_group", flag},
		{"tagesmail", "(SELECT nullif(time, '') FROM daily_mails WHERE user_id = users.id)", text},
		{"anbieter", "nullif(identity_issuer, '')", text}, {"anbieterKennung", "nullif(identity_subject, '')", text},
		{"anbieterName", "nullif(identity_name, '')", text},
	}},
	{name: "mitglieder", from: memberships, columns: []column{
		{"gruppe", "g.name", text}, {"benutzer", "m.name", text}, {"mitzaehlen", "counts", flag},
	}},
	{name: "eintraege", from: `entries t` + owned + `, seq`, columns: []column{
		owner, {"id", "t.id", text}, {"art", "kind", text}, {"titel", "title", text},
		{"faellig", "nullif(due, '')", day},
		{"erledigt", "done", flag}, {"erledigtVon", "nullif(done_by, '')", text},
		{"vorlauf", "lead", number}, {"alle", "nullif(every, 0)", number}, {"einheit", "nullif(unit, '')", text},
		{"ersterTermin", "nullif(first, '')", day}, {"notiz", "nullif(note, '')", text},
	}},
	{name: "erledigt", from: `deeds t` + owned + `, t.id`, columns: []column{
		owner, {"zeit", "at", instant}, {"wer", "nullif(who, '')", text}, {"aktion", "action", text},
		{"titel", "nullif(title, '')", text}, {"dokument", "iif(source = 'entries', NULL, item)", number},
		{"faellig", "nullif(due, '')", day}, {"vorher", "nullif(previous, '')", day},
	}},
	{name: "zaehler", from: `users LEFT JOIN counters ON user_id = users.id` + chosen, columns: append([]column{
		owner, {"stand", "coalesce(stand, 0)", number}, {"geaendert", "coalesce(changed_at, created_at)", instant},
	}, numbers...)},
	{name: "verlauf", from: `counter_days t` + owned + `, day`, columns: append([]column{
		owner, {"tag", "day", day},
	}, numbers...)},
	{name: "quellen", from: sourcesWithReports + owned + `, t.id`, columns: append([]column{
		owner, {"name", "t.name", text}, {"art", "kind", text}, {"einstellungen", "settings", object},
	}, numbers...)},
	{name: "alarme", from: `alerts t` + owned + `, t.id`, columns: []column{
		owner, {"name", "t.name", text}, {"zaehler", "counter", text}, {"schwelle", "threshold", number},
		{"teilen", "shared", flag},
	}},
	{name: "ordnerfreigaben", from: `private_folders t` + owned + `, t.id`, columns: []column{
		owner, {"ort", "place", text},
	}},
	{name: "freigaben", adminOnly: true, from: `approvals ORDER BY list, position`, columns: []column{
		{"liste", "iif(list = 'targets', 'ziele', 'quellen')", text}, {"ort", "place", text},
	}},
	{name: "protokoll", adminOnly: true, from: `audit_log ORDER BY id`, columns: []column{
		{"zeit", "at", instant}, {"benutzer", "actor", text}, {"aktion", "action", text},
		{"gegenstand", "subject", text},
	}},
}
