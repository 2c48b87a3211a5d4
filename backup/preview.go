package backup

import (
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/config"
)

// Preview is what a restore would bring back.
type Preview struct {
	Created time.Time
	// Version is that of the program that made the backup.
	Version string

	Users, Entries, Sources, Webhooks int

	// Lists say who could then get in, and where data could then go. None is empty.
	Lists []List
	// Settings are those that differ here. A restore changes no setting.
	Settings []Difference
}

// List is things of one kind that a backup holds.
type List struct {
	Title i18n.Message
	Items []string
}

// Difference is a setting that had another value when the backup was made.
type Difference struct{ Name, Then, Here string }

var listQueries = []struct{ title, query string }{
	{"backup.list.admins", `SELECT name FROM users WHERE admin ORDER BY folded_name`},
	{"backup.list.keys", `SELECT users.name || ': ' || k.name || ' (' || level || ')'
		FROM api_keys k JOIN users ON users.id = user_id ORDER BY folded_name, k.id`},
	{"backup.list.targets", `SELECT place FROM approvals WHERE list = 'targets' ORDER BY position`},
	{"backup.list.events", `SELECT DISTINCT origin FROM event_webhooks ORDER BY origin`},
	{"backup.list.places", `SELECT place FROM approvals WHERE list = 'sources' ORDER BY position`},
	{"backup.list.recipient", `SELECT value ->> 'recipient' AS recipient FROM state WHERE name = '` + planState + `' AND recipient NOT NULL`},
}

func preview(q db.Querier, manifest Manifest) (Preview, error) {
	p, err := db.One(q, func(p *Preview) []any { return []any{&p.Users, &p.Entries, &p.Sources, &p.Webhooks} },
		`SELECT (SELECT count(*) FROM users), (SELECT count(*) FROM entries), (SELECT count(*) FROM sources), (SELECT count(*) FROM webhooks)`)
	if err != nil {
		return p, err
	}
	p.Created, p.Version = manifest.Created, manifest.Version
	for _, list := range listQueries {
		items, err := db.All(q, db.Column[string], list.query)
		if err != nil {
			return p, err
		}
		if len(items) > 0 {
			p.Lists = append(p.Lists, List{i18n.M(list.title), items})
		}
	}
	return p, nil
}

func differences(then map[string]string, here config.Flags) (list []Difference) {
	for _, setting := range here.Settings() {
		if value, known := then[setting.Name]; known && !setting.Secret && value != setting.Value {
			list = append(list, Difference{Name: setting.Name, Then: value, Here: setting.Value})
		}
	}
	return list
}
