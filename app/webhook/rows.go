package webhook

import (
	"fmt"

	"zaehlwerk/app/base/db"
	"zaehlwerk/app/base/field"
	"zaehlwerk/app/webhook/receiver"
)

const (
	stateColumns = `switch, approval, flight, paused_until, stays_off, due_at, last_start, failures,
		webhooks.message_id, message_body, message_stand, resend, knowledge, refresh, confirmed_id, confirmed_body,
		revive, revive_until, setup_until, trouble_since, lapse_since, new_mail, to_do, upcoming, overdue`
	columns = `webhooks.id, user_id, webhooks.name, set_up_by, origin, path_id, receiver, settings,
		device, secret_id, login_id, site, speaks, browser, key_id, ` + stateColumns
)

func (s *State) fields() []any {
	return append([]any{
		&s.Switch, &s.Approval, &s.Flight, &s.PausedUntil, &s.StaysOff, db.Time(&s.Due), db.Time(&s.LastStart),
		&s.Failures, &s.Waiting.ID, &s.Waiting.Body, &s.Waiting.Stand, &s.Resend, &s.Knowledge,
		&s.Refresh, &s.Repeat.ID, &s.Repeat.Body, &s.Revive, db.Time(&s.ReviveUntil),
		db.Time(&s.SetupUntil), db.Time(&s.TroubleSince), db.Time(&s.LapseSince),
	}, s.Confirmed.Fields()...)
}

// fields lists the targets for columns. The webhook is whole only after [Service.open].
func (w *Webhook) fields() []any {
	return append([]any{
		&w.ID, &w.UserID, &w.Name, &w.SetUpBy, &w.Origin, &w.pathID, &w.Receiver, &w.settings,
		&w.uniqueID, &w.secretID, &w.loginID, &w.site, &w.language, &w.maker.browser, &w.maker.key,
	}, w.State.fields()...)
}

// open adds the sealed part of the address, and reads the kind's settings.
func (s *Service) open(q db.Querier, w *Webhook) (err error) {
	if err := w.Open(q, s.Vault, w.pathID); err != nil {
		return fmt.Errorf("read the address of webhook %s: %w", w.ID, err)
	}
	w.kind, err = receiver.Named(w.Receiver)
	if err != nil {
		return err
	}
	return field.Load(w.kind, w.settings)
}

// loadAll returns the webhooks that meet a condition.
func (s *Service) loadAll(q db.Querier, condition string, args ...any) ([]Webhook, error) {
	webhooks, err := db.All(q, (*Webhook).fields, `SELECT `+columns+` FROM webhooks WHERE `+condition, args...)
	if err != nil {
		return nil, err
	}
	for i := range webhooks {
		if err := s.open(q, &webhooks[i]); err != nil {
			return nil, err
		}
	}
	return webhooks, nil
}

func (s *Service) load(q db.Querier, id db.ID) (Webhook, error) {
	return db.First(s.loadAll(q, `id = ?`, id))
}

func (s *Service) loadOwn(q db.Querier, owner, id db.ID) (Webhook, error) {
	return db.First(s.loadAll(q, `id = ? AND user_id = ?`, id, owner))
}

func findState(q db.Querier, id db.ID) (state State, found bool, err error) {
	return db.Find(q, (*State).fields, `SELECT `+stateColumns+` FROM webhooks WHERE id = ?`, id)
}

func saveState(tx *db.Tx, id db.ID, s State) error {
	s = s.dated(tx.Now)
	return tx.Exec(`UPDATE webhooks SET switch = ?, approval = ?, flight = ?, paused_until = ?, stays_off = ?,
		due_at = ?, last_start = ?, failures = ?, message_id = ?, message_body = ?, message_stand = ?,
		resend = ?, knowledge = ?, refresh = ?, confirmed_id = ?, confirmed_body = ?,
		revive = ?, revive_until = ?, setup_until = ?, trouble_since = ?, lapse_since = ?,
		new_mail = ?, to_do = ?, upcoming = ?, overdue = ? WHERE id = ?`,
		string(s.Switch), string(s.Approval), int64(s.Flight), string(s.PausedUntil), s.StaysOff,
		s.Due, s.LastStart, s.Failures, s.Waiting.ID, s.Waiting.Body, s.Waiting.Stand,
		s.Resend, int64(s.Knowledge), int64(s.Refresh), s.Repeat.ID, s.Repeat.Body,
		s.Revive, s.ReviveUntil, s.SetupUntil, s.TroubleSince, s.LapseSince,
		s.Confirmed.NewMail, s.Confirmed.ToDo, s.Confirmed.Upcoming, s.Confirmed.Overdue, id)
}

// apply runs a rule on the webhooks that meet a condition, and stores the states that it changed.
func apply(tx *db.Tx, rule func(State) State, condition string, args ...any) error {
	type row struct {
		id    db.ID
		state State
	}
	rows, err := db.All(tx, func(r *row) []any { return append(r.state.fields(), &r.id) },
		`SELECT `+stateColumns+`, id FROM webhooks WHERE `+condition, args...)
	if err != nil {
		return err
	}
	for _, r := range rows {
		next := rule(r.state)
		if next == r.state {
			continue
		}
		if err := saveState(tx, r.id, next); err != nil {
			return err
		}
	}
	return nil
}
