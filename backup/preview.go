package backup

import (
	"slices"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/i18n"
	"zaehlwerk/app/config"
	"zaehlwerk/app/household/maintenance"
)

// Preview is what a restore would bring back.
type Preview struct {
	Created time.Time
	// Version is that of the program that made the backup.
	Version string
	// Foreign says that it holds the data of another instance, which may still be running.
	Foreign bool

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
	// Surprising marks what differs from this instance.
	Surprising bool
}

// Difference is a setting that had another value when the backup was made.
type Difference struct{ Name, Then, Here string }

// holdings is what is read of a backup's database while it is open.
type holdings struct {
	accounts []heldAccount
	keys     []apiKey
	// places are the lists that follow those of accounts and keys.
	places []List
	// poked names the sources that another system calls a poke address of.
	poked []string
	// origins are those that the instance sends to or reads from.
	origins []string
}

type heldAccount struct {
	id      db.ID
	created int64
	name    string
	admin   bool
}

func accountsIn(q db.Querier) ([]heldAccount, error) {
	return db.All(q, func(a *heldAccount) []any { return []any{&a.id, &a.created, &a.name, &a.admin} },
		`SELECT id, created_at, name, admin FROM users ORDER BY folded_name`)
}

// namesMissingFrom lists those of the accounts that are not among others. A namesake is another account.
func namesMissingFrom(others, accounts []heldAccount) (names []string) {
	for _, a := range accounts {
		if !slices.ContainsFunc(others, func(o heldAccount) bool { return o.id == a.id && o.created == a.created }) {
			names = append(names, a.name)
		}
	}
	return names
}

var placeQueries = []struct{ title, query string }{
	{"group.many", `SELECT g.name || ': ' || coalesce(group_concat(m.name, ', ' ORDER BY m.folded_name), '')
		FROM users g LEFT JOIN memberships ON group_id = g.id LEFT JOIN users m ON m.id = member_id
		WHERE g.is_group GROUP BY g.id ORDER BY g.folded_name`},
	{"backup.list.targets", `SELECT place FROM approvals WHERE list = 'targets' ORDER BY position`},
	{"backup.list.events", `SELECT DISTINCT origin FROM event_webhooks ORDER BY origin`},
	{"backup.list.places", `SELECT place FROM approvals WHERE list = 'sources' ORDER BY position`},
	{"approvals.private", `SELECT name || ': ' || place FROM private_folders JOIN users ON users.id = user_id
		ORDER BY folded_name, place`},
	{"backup.list.recipient", `SELECT value ->> 'recipient' AS recipient FROM state
		WHERE name = '` + planState + `' AND recipient NOT NULL`},
}

// read fills in the preview from the backup's database.
func (u *Unpacked) read(q db.Querier) (err error) {
	counts := func(p *Preview) []any { return []any{&p.Users, &p.Entries, &p.Sources, &p.Webhooks} }
	u.Preview, err = db.One(q, counts, `SELECT (SELECT count(*) FROM users WHERE NOT is_group),
		(SELECT count(*) FROM entries), (SELECT count(*) FROM sources), (SELECT count(*) FROM webhooks)`)
	if err != nil {
		return err
	}
	u.Foreign, err = maintenance.IsDrill(q) // what a drill copy backs up is still the other instance's
	if err != nil {
		return err
	}
	u.accounts, err = accountsIn(q)
	if err != nil {
		return err
	}
	u.keys, err = apiKeys(q)
	if err != nil {
		return err
	}
	for _, list := range placeQueries {
		items, err := db.All(q, db.Column[string], list.query)
		if err != nil {
			return err
		}
		u.places = append(u.places, List{Title: i18n.M(list.title), Items: items})
	}
	u.setLists(nil, nil, nil)
	return u.readCallers(q)
}

// Compare marks in the preview what differs from the database that would be
// replaced: accounts that would vanish or return, and keys that stay revoked.
func (u *Unpacked) Compare(here db.Querier) error {
	present, err := accountsIn(here)
	if err != nil {
		return err
	}
	var returning, revoked []string
	if len(present) > 0 {
		returning = namesMissingFrom(present, u.accounts)
	}
	var valid []apiKey
	for _, key := range u.keys {
		isRevoked, err := key.revokedIn(here)
		switch {
		case err != nil:
			return err
		case isRevoked:
			revoked = append(revoked, key.String())
		default:
			valid = append(valid, key)
		}
	}
	u.keys = valid
	u.setLists(namesMissingFrom(u.accounts, present), returning, revoked)
	return nil
}

func (u *Unpacked) setLists(vanishing, returning, revoked []string) {
	var admins []string
	for _, a := range u.accounts {
		if a.admin {
			admins = append(admins, a.name)
		}
	}
	u.Lists = withItems(append([]List{
		{Title: i18n.M("backup.list.vanishing"), Items: vanishing, Surprising: true},
		{Title: i18n.M("backup.list.returning"), Items: returning, Surprising: true},
		{Title: i18n.M("backup.list.admins"), Items: admins},
		{Title: i18n.M("backup.list.keys"), Items: u.keyNames()},
		{Title: i18n.M("backup.list.revoked"), Items: revoked},
	}, u.places...))
}

func (h holdings) keyNames() (names []string) {
	for _, key := range h.keys {
		names = append(names, key.String())
	}
	return names
}

func withItems(lists []List) []List {
	return slices.DeleteFunc(lists, func(l List) bool { return len(l.Items) == 0 })
}

func differences(then map[string]string, here config.Flags) (list []Difference) {
	for _, setting := range here.Settings() {
		value, known := then[setting.Name]
		if known && !setting.Secret && value != setting.Value {
			list = append(list, Difference{Name: setting.Name, Then: value, Here: setting.Value})
		}
	}
	return list
}
