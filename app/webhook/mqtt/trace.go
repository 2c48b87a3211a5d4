package mqtt

import (
	"encoding/json"
	"errors"
	"slices"
	"time"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/transport/broker"
)

// trace is where a webhook has published. It has its own copy of the login,
// since clearing may come after the webhook is gone.
type trace struct {
	id      db.ID
	origin  string
	topics  Topics
	loginID db.ID
	// abandoned is when it was first found without its webhook.
	abandoned time.Time
}

const selectTraces = `SELECT id, origin, prefix, discovery, device, login_id, abandoned_at FROM mqtt_traces`

func (t *trace) fields() []any {
	return []any{
		&t.id, &t.origin, &t.topics.Prefix, &t.topics.Discovery, &t.topics.Device, &t.loginID, db.Time(&t.abandoned),
	}
}

func (t trace) isOf(s Setup) bool { return t.origin == s.Broker.String() && t.topics == s.Topics }

// saveTrace writes nothing if the trace is there already.
func (b *Brokers) saveTrace(s Setup) error {
	return b.DB.Write(func(tx *db.Tx) error {
		old, found, err := db.Find(tx, (*trace).fields,
			selectTraces+` WHERE origin = ? AND prefix = ? AND discovery = ? AND device = ?`,
			s.Broker.String(), s.Topics.Prefix, s.Topics.Discovery, s.Topics.Device)
		if err != nil {
			return err
		}
		if found && old.abandoned.IsZero() {
			login, err := b.loginOf(tx, old)
			if err == nil && login == s.Login {
				return nil
			}
		}
		if err := deleteTrace(tx, old.id); err != nil {
			return err
		}
		login, _ := json.Marshal(s.Login) //nolint:gosec // strings always marshal, and the text is sealed next
		loginID, err := b.Vault.Seal(tx, string(login))
		if err != nil {
			return err
		}
		return tx.Exec(`INSERT INTO mqtt_traces (origin, prefix, discovery, device, login_id) VALUES (?, ?, ?, ?, ?)`,
			s.Broker.String(), s.Topics.Prefix, s.Topics.Discovery, s.Topics.Device, loginID)
	})
}

func deleteTrace(tx *db.Tx, id db.ID) error {
	return tx.Exec(`DELETE FROM mqtt_traces WHERE id = ?`, id)
}

func deleteTraceWithTwin(tx *db.Tx, id db.ID) error {
	return tx.Exec(`DELETE FROM mqtt_traces AS t WHERE id = ?
		AND EXISTS (SELECT 1 FROM mqtt_traces WHERE id > t.id AND prefix = t.prefix)`, id)
}

func (b *Brokers) loginOf(q db.Querier, t trace) (broker.Login, error) {
	var login broker.Login
	text, err := b.Vault.Open(q, t.loginID)
	if err != nil || text == "" {
		return login, err
	}
	err = json.Unmarshal([]byte(text), &login)
	return login, err
}

// renewTraces follows a start or a restore. It saves the traces of the webhooks that ran
// before, which a restored database may lack, and gives the others' their present login.
func (b *Brokers) renewTraces(before map[db.ID]Setup) error {
	publishers, err := b.Publishers(0)
	traces, tracesErr := db.All(b.DB, (*trace).fields, selectTraces)
	for _, s := range before {
		if s.Mode == Kept {
			err = errors.Join(err, b.saveTrace(s))
		}
	}
	for _, p := range publishers {
		hasTrace := slices.ContainsFunc(traces, func(t trace) bool { return t.isOf(p.Setup) })
		if hasTrace && (p.Mode == OnDemand || p.Mode == Kept) {
			err = errors.Join(err, b.saveTrace(p.Setup))
		}
	}
	return errors.Join(err, tracesErr)
}
