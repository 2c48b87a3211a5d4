package webhook

import (
	"fmt"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/fault"
)

const (
	stateColumns = `switch, approved, flight, due_at, last_start, failures, webhooks.message_id, message_body, message_stand,
		resend, knowledge, new_mail, to_do, upcoming, overdue`
	columns = `webhooks.id, user_id, webhooks.name, path_id, origin, receiver, prefix, counter, secret_id, login_id, ` + stateColumns
)

func (s *State) fields() []any {
	return append([]any{
		&s.Switch, &s.Approved, &s.Flight, db.Time(&s.Due), db.Time(&s.LastStart), &s.Failures,
		&s.Waiting.ID, &s.Waiting.Body, &s.Waiting.Stand, &s.Resend, &s.Knowledge,
	}, s.Confirmed.Fields()...)
}

func (w *Webhook) fields() []any {
	return append([]any{
		&w.ID, &w.UserID, &w.Name, &w.pathID, &w.Origin, &w.Receiver, &w.Prefix, &w.Counter, &w.secretID, &w.loginID,
	}, w.State.fields()...)
}

func (s *Service) load(q db.Querier, id db.ID) (Webhook, error) {
	w, err := db.One(q, (*Webhook).fields, `SELECT `+columns+` FROM webhooks WHERE id = ?`, id)
	if err != nil {
		return w, err
	}
	err = s.open(q, &w)
	return w, err
}

func (s *Service) loadOwn(q db.Querier, owner, id db.ID) (Webhook, error) {
	w, err := s.load(q, id)
	if err == nil && w.UserID != owner {
		return Webhook{}, fault.ErrNotFound
	}
	return w, err
}

// open adds what the row keeps sealed.
func (s *Service) open(q db.Querier, w *Webhook) error {
	if err := w.Open(q, s.Vault, w.pathID); err != nil {
		return fmt.Errorf("read the address of webhook %s: %w", w.ID, err)
	}
	return nil
}

func saveState(tx *db.Tx, id db.ID, s State) error {
	return tx.Exec(`UPDATE webhooks SET switch = ?, approved = ?, flight = ?, due_at = ?, last_start = ?, failures = ?,
		message_id = ?, message_body = ?, message_stand = ?, resend = ?, knowledge = ?,
		new_mail = ?, to_do = ?, upcoming = ?, overdue = ? WHERE id = ?`,
		string(s.Switch), s.Approved, int64(s.Flight), s.Due, s.LastStart, s.Failures,
		s.Waiting.ID, s.Waiting.Body, s.Waiting.Stand, s.Resend, int64(s.Knowledge),
		s.Confirmed.NewMail, s.Confirmed.ToDo, s.Confirmed.Upcoming, s.Confirmed.Overdue, id)
}

// saveChange is saveState for the steps that every message takes. It writes
// only the columns that these change, which makes a rush a good deal cheaper.
func saveChange(tx *db.Tx, id db.ID, before, s State) error {
	if before == s {
		return nil
	}
	if before.Due = s.Due; before == s {
		return tx.Exec(`UPDATE webhooks SET due_at = ? WHERE id = ?`, s.Due, id)
	}
	if before.Flight, before.LastStart, before.Waiting, before.Knowledge = s.Flight, s.LastStart, s.Waiting, s.Knowledge; before == s {
		return tx.Exec(`UPDATE webhooks SET due_at = ?, flight = ?, last_start = ?, message_id = ?, message_body = ?, message_stand = ?,
			knowledge = ? WHERE id = ?`, s.Due, int64(s.Flight), s.LastStart, s.Waiting.ID, s.Waiting.Body, s.Waiting.Stand, int64(s.Knowledge), id)
	}
	return saveState(tx, id, s)
}

// apply runs a rule on the webhooks that meet a condition, and stores the states that it changed.
func apply(tx *db.Tx, rule func(State) State, condition string, args ...any) error {
	type row struct {
		id    db.ID
		state State
	}
	rows, err := db.All(tx, func(r *row) []any { return append(r.state.fields(), &r.id) },
		`SELECT `+stateColumns+`, id FROM webhooks WHERE `+condition, args...)
	for _, r := range rows {
		if err == nil {
			err = saveChange(tx, r.id, r.state, rule(r.state))
		}
	}
	return err
}
